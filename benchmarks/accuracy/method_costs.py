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

from benchmarks.shared import ROOT, proteomes
from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import read_table, run_parser, run_workflow
from benchmarks.shared.work_files import fit_seconds, similarity_seconds

PAIRWISE_METHODS = ["conventional", "sign_constrained"]
DEFAULT_METHODS = [*PAIRWISE_METHODS, "vote", "best_hit"]
KERNEL_METHODS = ["denoise", "flip", "shift", "kernel_ridge", "kernel_logistic"]
LEARNING_METHODS = ["eskl", "emkl", "rekl"]
KEYS = ["source", "features", "method"]
DIAMOND = [
    "diamond makedb --in p.fasta -d db",
    "diamond blastp -q p.fasta -d db --more-sensitive -k 0 -e 10 --threads 1 -o diamond.tsv",
]


def search(dataset: dict, folder: Path) -> dict:
    """Run DIAMOND unless the folder has its hits, and return them as a source."""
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
    """Return each trial's methods, and the sources that it adds to Smith-Waterman."""
    regressions = ["kernel_ridge", "kernel_logistic"]
    repairs, learning = (KERNEL_METHODS, LEARNING_METHODS) if small else ((), ())
    return {
        "alone": ([], [*DEFAULT_METHODS, *KERNEL_METHODS]),
        "ESM-2 8M": ([proteomes.esm("8M")], [*PAIRWISE_METHODS, *regressions, *learning]),
        "DIAMOND": ([hits], [*DEFAULT_METHODS]),
        "Needleman-Wunsch": (["needleman_wunsch"], [*PAIRWISE_METHODS, *repairs]),
    }


def costs(results: Path) -> pd.DataFrame:
    """Return each method's AUC and seconds a split. The ensemble costs what its members do."""
    members = read_table(results, "model").query("method != 'ensemble'")[KEYS].drop_duplicates()
    table = read_table(results, "summary").set_index(KEYS)[["auc_mean", "auc_sd"]]
    seconds = []
    for key in table.index:
        fits = members.to_numpy() if key[-1] == "ensemble" else [key]
        seconds.append(sum(fit_seconds(results, ".".join(fit)) for fit in fits))
    return table.assign(seconds=seconds)


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("dataset", choices=["yeast", "quick"])
    args = parser.parse_args()
    small = args.dataset == "quick"
    dataset = proteomes.yeast("quick" if small else "config")
    hits = search(dataset, args.work / f"search_{args.dataset}")
    results = args.work / "results" / dataset["name"]
    targets = ["tables", f"results/{dataset['name']}/tables/model.tsv"]
    for name, (others, methods) in trials(hits, small).items():
        config = {
            "datasets": [dataset | {"sources": ["smith_waterman", *others]}],
            "methods": [*methods, "ensemble"],
            "evaluation": {"repeats": 5 if small else 10},
        }
        before = similarity_seconds(results)
        run_workflow(args, config, *targets)
        added = similarity_seconds(results) - before
        print(f"Smith-Waterman, {name}: new similarities took {added:.0f} s\n", flush=True)
        print_frame(costs(results))


if __name__ == "__main__":
    main()
