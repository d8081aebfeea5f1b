"""All pairs of a proteome on one core: each engine against `parasail_aligner` and pyopal.

parasail_aligner is in Debian's parasail. Every aligner is a process of its own, timed in CPU
seconds with its start-up, reading and writing. The peer runs with the proteins as given and sorted
as we sort them, and its better time counts. With AVX-512, `lanes` also runs as compiled
for AVX2.
"""

import argparse
import gzip
import os
import platform
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from Bio import SeqIO

from benchmarks.shared.measure import markdown_table
from signpair.align.vectors import WIDTH
from signpair.data.residues import clean_sequence
from signpair.jit import processor

KERNEL = "sw_striped_profile_sat"  # its fastest exact one
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+ssse3"}
TARGETS = {64: "4 on Zen 4 or later, else 1.8", 32: "1.8", 16: ""}
JOB = """
import sys, numpy
from signpair.align.blocks import align_block
from signpair.align.scoring import Scoring
fasta, engine, block = sys.argv[1:]
sequences = open(fasta).read().split()[1::2]
numpy.save(block, align_block(sequences, 0, len(sequences), Scoring(), engine))
"""


def read_sequences(path: Path) -> list[str]:
    with gzip.open(path, "rt") as stream:
        return [clean_sequence(str(record.seq))[0] for record in SeqIO.parse(stream, "fasta")]


def write_fasta(sequences: list[str], path: Path) -> Path:
    path.write_text("".join(f">{i}\n{sequence}\n" for i, sequence in enumerate(sequences)))
    return path


def sample(sequences: list[str], count: int | None) -> list[str]:
    return [sequences[i] for i in np.random.default_rng(0).permutation(len(sequences))[:count]]


def processor_name() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.processor())} ({processor()[1]}, {8 * WIDTH}-bit vectors)"


def cpu_seconds(*command: object, settings: dict[str, str] | None = None) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | (settings or {})
    subprocess.run(list(map(str, command)), check=True, capture_output=True, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_peer(sequences: list[str], folder: Path) -> float:
    options = ["-x", "-t", 1, "-a", KERNEL, "-o", 12, "-e", 1]
    options += ["-f", write_fasta(sequences, folder / "peer.fasta"), "-g", folder / "peer.csv"]
    # It takes any standard input for a second FASTA file, so that has to be closed.
    return cpu_seconds("sh", "-c", 'exec "$@" <&-', "sh", "parasail_aligner", *options)


def time_engine(sequences: list[str], engine: str, settings: dict[str, str], folder: Path) -> float:
    for some in ["W" * 3000, *["W" * 30] * 100], sequences:  # the first run compiles every kernel
        job = "-c", JOB, write_fasta(some, folder / "ours.fasta"), engine, folder / "block.npy"
        seconds = cpu_seconds(sys.executable, *job, settings=settings)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    yeast = Path(__file__).parents[2] / "resources/yeast"
    parser.add_argument("data", type=Path, nargs="?", default=yeast, help="has proteins.fasta.gz")
    parser.add_argument("--proteins", type=int, help="a random sample of this many, not all")
    arguments = parser.parse_args()
    given = sample(read_sequences(arguments.data / "proteins.fasta.gz"), arguments.proteins)
    ranked = sorted(given, key=len, reverse=True)
    runs = {"pyopal": ("pyopal", {}, ""), "parasail": ("parasail", {}, "")}
    runs["lanes"] = ("lanes", {}, TARGETS[WIDTH])
    if WIDTH == 64:
        runs["lanes, AVX2"] = ("lanes", AVX2, TARGETS[32])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peer = min(time_peer(given, folder), time_peer(ranked, folder))
        found = np.loadtxt(folder / "peer.csv", np.int32, delimiter=",", usecols=(0, 1, 4))
        rows, columns, scores = found.T
        seconds = [("parasail_aligner", peer, "")]
        for label, (engine, settings, target) in runs.items():
            seconds.append((label, time_engine(ranked, engine, settings, folder), target))
            assert (np.load(folder / "block.npy")[rows, columns] == scores).all()
    cells, best_peer = sum(map(len, given)) ** 2 / 2, min(peer, seconds[1][1])
    table = [(label, s, cells / s / 1e9, best_peer / s, target) for label, s, target in seconds]
    header = ["Aligner", "Seconds", "Billion cells a second", "Against the faster peer", "Target"]
    print(f"{len(given):,} proteins on one core of {processor_name()}.\n")
    print(markdown_table(header, table))
    print(f"\nAll {len(scores):,} of parasail_aligner's scores equal ours.")


if __name__ == "__main__":
    main()
