"""Accuracy against cost, for every source and method. It needs Debian's diamond-aligner.

It takes the quick config's proteins, which are few enough for kernel learning.
"""

import gzip
import subprocess
import time

import pandas as pd

import proteomes
from runs import job_costs, print_frame, read_table, run_parser, run_workflow
from signpair.bundle import ROOT
from signpair.variants import DEFAULT_METHODS, KERNEL_METHODS, LEARNING_METHODS

DIAMOND = [
    "diamond makedb --in p.fasta -d db",
    "diamond blastp -q p.fasta -d db --more-sensitive -k 0 -e 10 --threads 1 -o diamond.tsv",
]
METHODS = [*DEFAULT_METHODS, *KERNEL_METHODS, *LEARNING_METHODS, "ensemble"]
EVALUATION = {"repeats": 2, "folds": 2}


def search(dataset: dict, folder) -> dict:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "p.fasta").write_bytes(gzip.decompress((ROOT / dataset["sequences"]).read_bytes()))
    start = time.perf_counter()
    for command in DIAMOND:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    print(f"DIAMOND took {time.perf_counter() - start:.0f} s")
    return {"name": "diamond", "hits": str(folder.resolve() / "diamond.tsv")}


def seconds_a_split(results, variant) -> float:
    pattern = f"logs/fit/{'.'.join(variant)}.[1-9]*.benchmark.tsv"
    return pd.Series([pd.read_csv(path, sep="\t").s[0] for path in results.glob(pattern)]).mean()


def main() -> None:
    args, dataset = run_parser(__doc__).parse_args(), proteomes.yeast("quick")
    hits = search(dataset, args.work / "search")
    dataset["sources"] = ["smith_waterman", "needleman_wunsch", hits, proteomes.esm("8M")]
    config = {"datasets": [dataset], "methods": METHODS, "evaluation": EVALUATION}
    results = run_workflow(args, config)
    table = read_table(results, "summary").set_index(["source", "features", "method"])
    table["seconds"] = [seconds_a_split(results, variant) for variant in table.index]
    print_frame(table[["auc_mean", "auc_sd", "seconds"]])
    print_frame(job_costs(results))


if __name__ == "__main__":
    main()
