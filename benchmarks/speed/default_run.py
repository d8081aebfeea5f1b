"""The default run, with both its datasets: its jobs' summed time as a multiple of its alignment.

Give it an empty folder, one core and a quiet machine, since Snakemake records wall time. The
kernels are compiled once for each installation, so run `make quick` first to leave that out.
"""

import yaml

from benchmarks.shared import ROOT
from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import run_parser, run_workflow
from benchmarks.shared.work_files import all_job_costs


def main() -> None:
    args = run_parser(__doc__).parse_args()
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    costs = all_job_costs(run_workflow(args, config, "all").parent)
    print_frame(costs)
    seconds, aligning = costs.seconds.sum(), costs.seconds[".alignments"].sum()
    print(f"The jobs took {seconds:.0f} s, which is {seconds / aligning:.2f} times the alignment.")


if __name__ == "__main__":
    main()
