"""All pairs of a proteome on one core: each engine against `parasail_aligner` and pyopal.

parasail_aligner is in Debian's parasail. Every aligner is a process of its own, timed in CPU
seconds with its start-up, reading and writing. The peer runs with the proteins as given and sorted
as we sort them, and its better time counts. With AVX-512, `lanes` also runs as compiled
for AVX2.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.shared import YEAST_PROTEINS
from benchmarks.shared.measure import markdown_table
from benchmarks.shared.processor import AVX2, processor_name
from benchmarks.shared.sequences import read_sequences, sample, write_fasta
from benchmarks.shared.usage import usage
from signpair.align.vectors import WIDTH

KERNEL = "sw_striped_profile_sat"  # its fastest exact one
TARGETS = {64: "4 on Zen 4 or later, else 1.8", 32: "1.8", 16: ""}


def time_peer(sequences: list[str], folder: Path) -> float:
    options = ["-x", "-t", 1, "-a", KERNEL, "-o", 12, "-e", 1]
    options += ["-f", write_fasta(sequences, folder / "peer.fasta"), "-g", folder / "peer.csv"]
    # It takes any standard input for a second FASTA file, so that has to be closed.
    return usage("sh", "-c", 'exec "$@" <&-', "sh", "parasail_aligner", *options).seconds


def time_engine(sequences: list[str], engine: str, settings: dict[str, str], folder: Path) -> float:
    job = [sys.executable, "-m", "benchmarks.shared.align_job"]
    warm_up = ["W" * 3000, *["W" * 30] * 100]  # These make numba compile every kernel.
    for proteins in warm_up, sequences:
        fasta = write_fasta(proteins, folder / "ours.fasta")
        seconds = usage(*job, fasta, engine, folder / "block.npy", settings=settings).seconds
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    yeast = YEAST_PROTEINS.parent
    parser.add_argument("data", type=Path, nargs="?", default=yeast, help="has proteins.fasta.gz")
    parser.add_argument("--proteins", type=int, help="a random sample of this many, not all")
    arguments = parser.parse_args()
    proteins = sample(read_sequences(arguments.data / "proteins.fasta.gz"), arguments.proteins)
    ranked = sorted(proteins, key=len, reverse=True)
    runs = {"pyopal": ("pyopal", {}, ""), "parasail": ("parasail", {}, "")}
    runs["lanes"] = ("lanes", {}, TARGETS[WIDTH])
    if WIDTH == 64:
        runs["lanes, AVX2"] = ("lanes", AVX2, TARGETS[32])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peer = min(time_peer(proteins, folder), time_peer(ranked, folder))
        pairs = np.loadtxt(folder / "peer.csv", np.int32, delimiter=",", usecols=(0, 1, 4))
        rows, columns, scores = pairs.T
        seconds = [("parasail_aligner", peer, "")]
        for label, (engine, settings, target) in runs.items():
            seconds.append((label, time_engine(ranked, engine, settings, folder), target))
            assert (np.load(folder / "block.npy")[rows, columns] == scores).all()
    cells, best_peer = sum(map(len, proteins)) ** 2 / 2, min(peer, seconds[1][1])
    table = [(label, s, cells / s / 1e9, best_peer / s, target) for label, s, target in seconds]
    header = ["Aligner", "Seconds", "Billion cells a second", "Against the faster peer", "Target"]
    print(f"{len(proteins):,} proteins on one core of {processor_name()}.\n")
    print(markdown_table(header, table))
    print(f"\nAll {len(scores):,} of parasail_aligner's scores equal ours.")


if __name__ == "__main__":
    main()
