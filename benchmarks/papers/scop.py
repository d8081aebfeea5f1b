"""Remote homology on the SCOP 1.53 benchmark of Liao and Noble (2003), with its own splits.

The folder holds scop/scop.1.53.1e-25.fasta and scop/all_seq_fam_membership.txt.
"""

from pathlib import Path

from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import read_table, run_parser, run_workflow


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    dataset = {
        "name": "scop",
        "sequences": str(args.data.resolve() / "scop/scop.1.53.1e-25.fasta"),
        "annotations": str(args.data.resolve() / "scop/all_seq_fam_membership.txt"),
    }
    results = run_workflow(args, {"datasets": [dataset]})
    print(f"{read_table(results, 'roc').category.nunique()} families")
    summary = read_table(results, "summary").set_index(["features", "method"])
    print_frame(summary[["auc_mean", "roc50"]])


if __name__ == "__main__":
    main()
