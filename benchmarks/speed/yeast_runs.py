"""The whole workflow on the bundled yeast data: its results, and what each stage costs.

  default    the dataset `yeast` of config/config.yaml, from an empty folder
  homology   the same with `split: homology`
  many       the 200 biological processes nearest to 100 positives, on one split

The other two reuse the default run's alignment when they are given the same folder.
"""

import time

import numpy as np
import yaml

from benchmarks.shared import ROOT, proteomes
from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import read_table, run_parser, run_workflow
from benchmarks.shared.work_files import alignment_wall_seconds, job_costs


def many_terms(dataset: dict, count: int = 200) -> list[str]:
    files = {key: str(ROOT / dataset[key]) for key in ("sequences", "annotations", "ontology")}
    _, labels = proteomes.read_labelled({"name": "yeast"} | files, min_positives=30)
    nearest = np.argsort(abs(labels.positive.sum(axis=0) - 100), kind="stable")
    terms = (labels.terms[position] for position in nearest)
    return [term.key for term in terms if term.aspect == "biological_process"][:count]


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("run", choices=["default", "homology", "many"])
    parser.add_argument("--engine", default="auto", help="of the alignment, such as lanes")
    parser.add_argument("--sources", nargs="+", help="in place of the config's")
    parser.add_argument("--methods", nargs="+", help="in place of the defaults")
    args = parser.parse_args()
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    (dataset,) = config["datasets"] = config["datasets"][:1]
    dataset["name"] = "yeast" if args.run == "default" else args.run
    dataset["sources"] = args.sources or dataset["sources"]
    config["alignment"]["engine"], config["methods"] = args.engine, args.methods
    if args.run == "homology":
        config["evaluation"]["split"] = "homology"
    if args.run == "many":
        dataset["categories"], config["evaluation"]["repeats"] = many_terms(dataset), 1
    start = time.perf_counter()
    results = run_workflow(args, config, "tables" if args.run == "homology" else "all")
    seconds = time.perf_counter() - start
    aligning = alignment_wall_seconds(results)
    print(f"This run took {seconds:.0f} s, and the alignment {aligning:.0f} s\n")
    print_frame(job_costs(results))
    print_frame(read_table(results, "summary").set_index(["source", "features", "method"]))
    print_frame(read_table(results, "reliability").set_index("bin_start"))
    calibration = read_table(results, "calibration")
    print_frame(calibration.set_index("category"))
    print(calibration[["ece", "brier", "brier_prior"]].agg(["mean", "max"]))
    print(f"{calibration.true_calls.sum()} of {calibration.calls.sum()} held-out calls were right")


if __name__ == "__main__":
    main()
