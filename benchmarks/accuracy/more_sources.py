"""What each further source adds to the default ensemble, on the test halves.

Each of SETS is `default`; `alone`, for Smith-Waterman without composition; or some of `8M`, `35M`,
`networks` and `sharing` joined by +. The rival is logistic regression on the same 8M embeddings and
splits. So that it is not weakened, each category's C is the one that does best on the test halves.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from benchmarks.shared import proteomes
from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import read_table, run_parser, run_workflow
from benchmarks.shared.work_files import load_splits

C_GRID = (1e-3, 3e-3, 1e-2, 3e-2)
MEASURES = ["auc_mean", "auc_sd", "auc_without_hit", "average_precision", "fmax"]


def ensemble(args, dataset: dict, words: list[str]) -> tuple[Path, dict]:
    sources = ["smith_waterman"] if "alone" in words else ["smith_waterman", "composition"]
    sources += [proteomes.esm(size) for size in proteomes.MODELS if size in words]
    sources += proteomes.networks(args.data) if "networks" in words else []
    config = {"datasets": [dataset | {"sources": sources}], "methods": ["ensemble"]}
    config["alignment"], config["prediction"] = {"engine": "lanes"}, {"share": "sharing" in words}
    config["evaluation"] = {"split": args.split, "repeats": args.repeats}
    tables = ["summary", "calibration"]
    if args.independent and "networks" in words:
        tables.append("networks")
    results = run_workflow(
        args, config, *(f"results/{dataset['name']}/tables/{t}.tsv" for t in tables)
    )
    if "networks" in tables:
        print_frame(read_table(results, "networks").set_index(["annotations", "subset", "method"]))
    calibration = read_table(results, "calibration")
    trust = {"ece": calibration.ece.mean()}
    trust["precision"] = calibration.true_calls.sum() / calibration.calls.sum()
    return results, dict(read_table(results, "summary").iloc[0][MEASURES]) | trust


def logistic_regression(results: Path, source: str) -> dict:
    vectors = np.load(results / "similarity" / f"{source}.npy")
    drawn = load_splits(results)
    (group,), (splits,) = drawn.labels.groups, drawn.repeats
    labels = drawn.labels.dense(group, np.arange(len(vectors)))
    aucs = np.empty((len(splits), len(labels), len(C_GRID)))
    for number, split in enumerate(splits):
        X = StandardScaler().fit(vectors[split.train]).transform(vectors)
        for row, y in zip(aucs[number], labels, strict=True):
            model = LogisticRegression(warm_start=True, max_iter=1000)
            for position, C in enumerate(C_GRID):
                model.set_params(C=C).fit(X[split.train], y[split.train])
                row[position] = roc_auc_score(y[split.test], model.decision_function(X[split.test]))
    print(f"{source}: mean AUC at each C", aucs.mean(axis=(0, 1)).round(4))
    return {"auc_mean": aucs.mean(axis=0).max(axis=1).mean()}


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("dataset", choices=["yeast", "funcat", "ecoli"])
    parser.add_argument("sets", nargs="+", metavar="SETS")
    parser.add_argument(
        "--data", type=Path, help="for funcat, ecoli and networks; see proteomes.py"
    )
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--independent", action="store_true", help="also print networks.tsv")
    parser.add_argument("--rival", action="store_true", help="run the rival after the set `8M`")
    parser.add_argument("--split", choices=["random", "homology"], default="random")
    args = parser.parse_args()
    dataset = (
        proteomes.yeast()
        if args.dataset == "yeast"
        else getattr(proteomes, args.dataset)(args.data)
    )
    if args.split != "random":
        dataset["name"] += f"_{args.split}"
    table = {}
    for name in args.sets:
        results, table[name] = ensemble(args, dataset, name.split("+"))
        if args.rival and name == "8M":
            table["logistic regression"] = logistic_regression(results, "esm_8M")
    print_frame(pd.DataFrame(table).T.rename_axis(dataset["name"]))


if __name__ == "__main__":
    main()
