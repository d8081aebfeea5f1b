"""The whole workflow on the bundled yeast data: its results, and what each stage costs.

  default    the dataset `yeast` of config/config.yaml, from an empty folder
  homology   the same with `split: homology`
  many       the 200 biological processes nearest to 100 positives, on one split

The other two reuse the default run's alignment when they are given the same folder.
"""

import time

import numpy as np
import yaml

from benchmarks.shared.runs import job_costs, print_frame, read_table, run_parser, run_workflow
from signpair.bundle import ROOT
from signpair.inputs.dataset import DatasetReader
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.settings import ReferenceSettings


def many_terms(dataset: dict, count: int = 200) -> list[str]:
    files = {key: str(ROOT / dataset[key]) for key in ("sequences", "annotations", "ontology")}
    settings, locate, log = ReferenceSettings(name="yeast", **files), Locator(ROOT), InputLog()
    reader = DatasetReader(settings, locate, log)
    _, labels = reader.labelled(reader.proteins([]), 30)
    nearest = np.argsort(abs(labels.positive.sum(axis=0) - 100), kind="stable")
    terms = (labels.terms[position] for position in nearest)
    return [term.key for term in terms if term.aspect == "biological_process"][:count]


def alignment_stage(results) -> float:
    """Seconds from the start of the first block to the end of the last."""
    files = list(results.parent.glob(".alignments/*/logs/*.benchmark.tsv"))
    ends = [file.stat().st_mtime for file in files]
    seconds = [float(file.read_text().split("\n")[1].split()[0]) for file in files]
    return max(ends) - min(end - s for end, s in zip(ends, seconds, strict=True))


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
    print(f"This run took {seconds:.0f} s, and the alignment {alignment_stage(results):.0f} s\n")
    print_frame(job_costs(results))
    print_frame(read_table(results, "summary").set_index(["source", "features", "method"]))
    print_frame(read_table(results, "reliability").set_index("bin_start"))
    calibration = read_table(results, "calibration")
    print_frame(calibration.set_index("category"))
    print(calibration[["ece", "brier", "brier_prior"]].agg(["mean", "max"]))
    print(f"{calibration.true_calls.sum()} of {calibration.calls.sum()} held-out calls were right")


if __name__ == "__main__":
    main()
