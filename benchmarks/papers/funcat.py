"""The experiment of Tajima et al. (2021), with its lambda grid, on MIPS FunCat 2.1.

proteomes.py names the files in the folder.
"""

from pathlib import Path

from benchmarks.shared import proteomes
from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import read_table, run_parser, run_workflow

PAPER_GRID = [1e-6, 1e-4, 1e-2, 1, 100]


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    dataset = proteomes.funcat(args.data) | {"published": "tajima2021"}
    results = run_workflow(args, {"datasets": [dataset], "evaluation": {"lambda_n": PAPER_GRID}})

    variant = ["features", "method"]
    roc, path = read_table(results, "roc"), read_table(results, "roc_by_lambda")
    print_frame(roc.pivot_table("auc_mean", "category", variant, sort=False, margins=True))
    print_frame(path.pivot_table("auc_mean", variant, "lambda_n").rename(columns=str))
    tests = read_table(results, "ttest").query("baseline == 'conventional' and source != 'all'")
    wins = tests.filter(regex="^p").lt(0.05).assign(ahead=True).mul(tests.difference > 0, axis=0)
    print_frame(wins.groupby(tests.features).sum())
    print(f"Largest gap: {path.gap.max():.2g}; settings that missed: {(~path.converged).sum()}")


if __name__ == "__main__":
    main()
