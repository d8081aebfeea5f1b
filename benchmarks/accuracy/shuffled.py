"""How often a finished run's model calls shuffled proteins, beside its real unlabelled ones."""

import argparse
import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.shared import YEAST_PROTEINS
from benchmarks.shared.runs import SIGNPAIR
from benchmarks.shared.sequences import read_sequences

PROTEINS = 1000


def shuffled_fasta(sequences: list[str]) -> str:
    random = np.random.default_rng(0)
    picked = random.choice(len(sequences), min(PROTEINS, len(sequences)), replace=False)
    return "".join(f">{i}\n{''.join(random.permutation(list(sequences[i])))}\n" for i in picked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="such as results/yeast")
    parser.add_argument("--fasta", type=Path, default=YEAST_PROTEINS, help="the run's sequences")
    args = parser.parse_args()
    results, fasta = args.results, shuffled_fasta(read_sequences(args.fasta))
    command = [SIGNPAIR, "predict", results / "model.signpair"]
    text = subprocess.check_output([*command, "-"], input=fasta, text=True)
    for name, file in {"Shuffled": io.StringIO(text), "Real": results / "predictions.tsv"}.items():
        rows = pd.read_csv(file, sep="\t")
        proteins = rows.groupby("protein")[["call", "homologue"]].any()
        print(f"{name}: {rows.call.sum()} calls in {len(rows)} rows; of {len(proteins)} proteins,")
        print(f"  {proteins.call.sum()} have a call and {proteins.homologue.sum()} a homologue")


if __name__ == "__main__":
    main()
