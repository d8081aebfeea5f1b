"""Accuracy against cost, for every source and method. It needs Debian's diamond-aligner.

quick   the quick config's proteins, which are few enough for kernel learning
yeast   the whole proteome, without the slowest methods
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
RUNS = {
    "quick": ("quick", 3, [*KERNEL_METHODS, *LEARNING_METHODS], ["needleman_wunsch"]),
    "yeast": ("config", 10, ["kernel_logistic"], []),
}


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
    parser = run_parser(__doc__)
    parser.add_argument("run", choices=RUNS)
    args = parser.parse_args()
    name, repeats, methods, aligners = RUNS[args.run]
    dataset = proteomes.yeast(name)
    hits = search(dataset, args.work / f"search_{args.run}")
    dataset["sources"] = ["smith_waterman", *aligners, hits, proteomes.esm("8M")]
    config = {"datasets": [dataset], "methods": [*DEFAULT_METHODS, *methods, "ensemble"]}
    results = run_workflow(args, config | {"evaluation": {"repeats": repeats}})
    table = read_table(results, "summary").set_index(["source", "features", "method"])
    table["seconds"] = [seconds_a_split(results, variant) for variant in table.index]
    print_frame(table[["auc_mean", "auc_sd", "seconds"]])
    print_frame(job_costs(results))


if __name__ == "__main__":
    main()
