"""DIAMOND and BLAST+ (Debian's diamond-aligner and ncbi-blast+) on the splits of a finished run.

A test protein gets the bit-score share of positives among its best 25 training hits with an E-value
of at most 0.001, or the class prior if it has none. Each tool searches all labelled proteins once,
with no cap on hits, and E-values are scaled to the size of each training half.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import read_table
from benchmarks.shared.work_files import load_proteins, load_splits
from signpair.evaluation.measures import fmax

TOP, EVALUE = 25, 1e-3
COLUMNS = "6 qseqid sseqid bitscore evalue"
SEARCHES = {
    "DIAMOND": [
        "diamond makedb --in p.fasta -d db",
        f"diamond blastp -q p.fasta -d db --more-sensitive -k 0 -e 0.01 -o hits -f {COLUMNS}",
    ],
    "BLAST+": [
        "makeblastdb -in p.fasta -dbtype prot -out db",
        f"blastp -query p.fasta -db db -evalue 0.01 -max_target_seqs 10000 -out hits"
        f" -num_threads 2 -mt_mode 1 -outfmt '{COLUMNS}'",
    ],
}


def search(commands: list[str], fasta: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.fasta").write_text(fasta)
        for command in commands:
            subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
        hits = pd.read_csv(Path(folder, "hits"), sep="\t", names=["query", "hit", "bits", "e"])
    return hits.sort_values("bits", ascending=False).drop_duplicates(["query", "hit"])


def evaluate(hits: pd.DataFrame, labels, split, lengths: np.ndarray) -> dict[str, float]:
    (group,) = labels.groups
    shrink = lengths[split.train].sum() / lengths[group.labelled].sum()
    hits = hits[hits.hit.isin(split.train) & (hits.e * shrink <= EVALUE)].groupby("query").head(TOP)
    totals = np.bincount(hits["query"], hits.bits, len(lengths))[split.test]
    truth, scores = labels.dense(group, split.test), []
    for positive in labels.dense(group, np.arange(len(lengths))):
        votes = np.bincount(hits["query"], hits.bits * positive[hits.hit], len(lengths))
        prior = np.full(len(totals), positive[split.train].mean())
        scores.append(np.divide(votes[split.test], totals, out=prior, where=totals > 0))
    return {
        "auc_mean": np.mean(list(map(roc_auc_score, truth, scores))),
        "average_precision": np.mean(list(map(average_precision_score, truth, scores))),
        "fmax": fmax(truth, np.array(scores)),
        "share_with_hit": np.mean(totals > 0),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="such as results/yeast")
    results = parser.parse_args().results
    proteins, splits = load_proteins(results), load_splits(results)
    fasta = "".join(f">{i}\n{proteins.sequence(i)}\n" for i in splits.labels.labelled())
    table = {}
    for tool, commands in SEARCHES.items():
        hits = search(commands, fasta)
        rows = (evaluate(hits, splits.labels, s, proteins.lengths) for s in splits.repeats[0])
        table[tool] = pd.DataFrame(rows).mean()
    table["ensemble"] = read_table(results, "summary").set_index("method").loc["ensemble"]
    print_frame(pd.DataFrame(table).T[table["DIAMOND"].index].astype(float))


if __name__ == "__main__":
    main()
