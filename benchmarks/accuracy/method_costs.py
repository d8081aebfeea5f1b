"""Accuracy against cost, for every source and method. It needs Debian's diamond-aligner.

  yeast   the bundled proteome, on ten splits
  quick   the quick config's proteins, on five. They are few enough for kernel learning

It runs Smith-Waterman alone, and then with each other source beside it.
"""

import gzip
import subprocess
import time
from pathlib import Path

import pandas as pd

from benchmarks.shared import proteomes
from benchmarks.shared.runs import print_frame, read_table, run_parser, run_workflow, work_file
from signpair.bundle import ROOT
from signpair.jobs.plan import Plan, read_json
from signpair.methods import ENSEMBLE, METHODS, MethodKey

DEFAULT_METHODS = [name for name, method in METHODS.items() if method.by_default]
PAIRWISE_METHODS = [name for name, method in METHODS.items() if method.has_features]
LEARNING_METHODS = [name for name, method in METHODS.items() if method.learns_kernel]
KERNEL_METHODS = [
    n for n, method in METHODS.items() if method.matrices and not method.learns_kernel
]
DIAMOND = [
    "diamond makedb --in p.fasta -d db",
    "diamond blastp -q p.fasta -d db --more-sensitive -k 0 -e 10 --threads 1 -o diamond.tsv",
]


def search(dataset: dict, folder: Path) -> dict:
    """Once for each folder."""
    if not (hits := folder / "diamond.tsv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        fasta = gzip.decompress((ROOT / dataset["sequences"]).read_bytes())
        (folder / "p.fasta").write_bytes(fasta)
        start = time.perf_counter()
        for command in DIAMOND:
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        print(f"DIAMOND took {time.perf_counter() - start:.0f} s")
    return {"name": "diamond", "hits": str(hits.resolve())}


def trials(hits: dict, small: bool) -> dict[str, tuple[list, list[str]]]:
    """The sources beside Smith-Waterman, and the methods."""
    regressions = ["kernel_ridge", "kernel_logistic"]
    repairs, learning = (KERNEL_METHODS, LEARNING_METHODS) if small else ((), ())
    return {
        "alone": ([], [*DEFAULT_METHODS, *KERNEL_METHODS]),
        "ESM-2 8M": ([proteomes.esm("8M")], [*PAIRWISE_METHODS, *regressions, *learning]),
        "DIAMOND": ([hits], [*DEFAULT_METHODS]),
        "Needleman-Wunsch": (["needleman_wunsch"], [*PAIRWISE_METHODS, *repairs]),
    }


def job_seconds(folder: Path, pattern: str) -> pd.Series:
    paths = folder.glob(f"{pattern}.benchmark.tsv")
    return pd.Series([pd.read_csv(path, sep="\t").s[0] for path in paths], dtype=float)


def costs(results: Path) -> pd.DataFrame:
    """The ensemble costs what its members do. It also prints the cost of each source."""
    plan = read_json(Plan, work_file(results, "plan/plan", "plan.json"))
    for source in (source for source in plan.sources if source.parts):
        seconds = job_seconds(results.parent, f".*/{source.key}/logs/*").sum()
        print(f"{source.offer.name}: {seconds:.0f} s")
    print()

    def seconds_a_split(key: MethodKey) -> float:
        if key == ENSEMBLE:
            return sum(map(seconds_a_split, plan.members))
        return job_seconds(results, f"logs/fit/{'.'.join(key)}.[1-9]*").mean()

    table = read_table(results, "summary").set_index(list(MethodKey._fields))
    return table[["auc_mean", "auc_sd"]].assign(seconds=list(map(seconds_a_split, table.index)))


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("dataset", choices=["yeast", "quick"])
    args = parser.parse_args()
    small = args.dataset == "quick"
    dataset = proteomes.yeast("quick" if small else "config")
    hits = search(dataset, args.work / f"search_{args.dataset}")
    for name, (others, methods) in trials(hits, small).items():
        config = {
            "datasets": [dataset | {"sources": ["smith_waterman", *others]}],
            "methods": [*methods, "ensemble"],
            "evaluation": {"repeats": 5 if small else 10},
        }
        results = run_workflow(args, config)
        print(f"Smith-Waterman, {name}\n", flush=True)
        print_frame(costs(results))


if __name__ == "__main__":
    main()
