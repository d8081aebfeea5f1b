"""The default run, with both its datasets: its jobs' summed time as a multiple of its alignment.

Give it an empty folder, one core and a quiet machine, since Snakemake records wall time. The
kernels are compiled once for each installation, so a small run does that first, and is not counted.
"""

from argparse import Namespace

import yaml

from benchmarks.shared import ROOT
from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import run_parser, run_workflow
from benchmarks.shared.work_files import all_job_costs


def compile_kernels(args: Namespace, config: dict) -> None:
    (quick,) = yaml.safe_load((ROOT / "config/quick.yaml").read_text())["datasets"]
    datasets = [quick, quick | {"name": "quick_go", "categories": "all", "sources": None}]
    small = config | {"datasets": datasets, "evaluation": {"repeats": 1}}
    run_workflow(Namespace(work=args.work / "compiling", cores=args.cores), small, "all")


def main() -> None:
    args = run_parser(__doc__).parse_args()
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    compile_kernels(args, config)
    costs = all_job_costs(run_workflow(args, config, "all").parent)
    print_frame(costs)
    seconds, aligning = costs.seconds.sum(), costs.seconds[".alignments"].sum()
    print(f"The jobs took {seconds:.0f} s, which is {seconds / aligning:.2f} times the alignment.")


if __name__ == "__main__":
    main()
