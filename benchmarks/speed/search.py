"""CAFA3's targets against its training set on one core: the search, DIAMOND and MMseqs2.

The peers are Debian's diamond-aligner and mmseqs2. Every search is a process of its own, timed in
CPU seconds. Ours includes start-up, reading and preparing the reference; `diamond makedb` is not
counted against DIAMOND. Recall is the share that a search lists of each query's best significant
hits, by corrected E-value, in exhaustive Smith-Waterman.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.shared.measure import markdown_table
from benchmarks.shared.processor import AVX2, cpu_seconds, processor_name
from benchmarks.shared.sequences import read_sequences, sample, write_fasta
from signpair.align.evalues import significant_hits
from signpair.align.scores import score_pairs
from signpair.align.scoring import Scoring
from signpair.align.statistics import karlin_altschul
from signpair.align.vectors import WIDTH
from signpair.data.proteins import Proteins

HITS, DEPTHS = 200, (10, 100)
BASELINE = "DIAMOND --more-sensitive"
DIAMOND = "diamond blastp -q {queries} -d {database} -o {hits} -p 1 --more-sensitive"
PEERS = {
    BASELINE: DIAMOND,
    "MMseqs2 -s 7.5": "mmseqs easy-search {queries} {reference} {hits} {work} --threads 1 -s 7.5",
}
JOB = f"""
import sys, numpy
from signpair.align.scoring import Scoring
from signpair.align.search import best_hits
from signpair.data.proteins import Proteins
*files, engine, hits = sys.argv[1:]
queries, reference = (Proteins.of(open(fasta).read().split()[1::2]) for fasta in files)
numpy.save(hits, best_hits(queries, reference, Scoring(), {HITS}, engine=engine).columns)
"""
Pairs = set[tuple[int, int]]


def best_pairs(queries: list[str], reference: list[str]) -> list[Pairs]:
    """The truth at each of DEPTHS."""
    sides, scoring = (Proteins.of(queries), Proteins.of(reference)), Scoring()
    scores = score_pairs(*sides, scoring)
    rows, columns, _ = significant_hits(*sides, scores, scoring, karlin_altschul(scoring))
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    return [set(zip(rows[ranks < n], columns[ranks < n], strict=True)) for n in DEPTHS]


def run_peer(command: str, paths: dict[str, Path]) -> tuple[float, Pairs]:
    seconds = cpu_seconds(*(word.format(**paths) for word in command.split()))
    found = np.loadtxt(paths["hits"], int, usecols=(0, 1), ndmin=2)
    return seconds, set(map(tuple, found.tolist()))


def run_ours(engine: str, settings: dict[str, str], paths: dict[str, Path]) -> tuple[float, Pairs]:
    hits = paths["hits"].with_suffix(".npy")
    small = write_fasta(["WCH" * 30] * 100, hits.with_name("small"))  # compiles every kernel
    for files in (small, small), (paths["queries"], paths["reference"]):
        seconds = cpu_seconds(sys.executable, "-c", JOB, *files, engine, hits, settings=settings)
    return seconds, {(row, column) for (row, _), column in np.ndenumerate(np.load(hits))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has cafa3/test.fasta.gz and train.fasta.gz")
    parser.add_argument("--queries", type=int, help="a random sample; that works against the peers")
    parser.add_argument("--recall", type=int, default=300, help="queries to align exhaustively")
    parser.add_argument("--avx2", action="store_true", help="also search as compiled for AVX2")
    parser.add_argument("--no-mmseqs", action="store_true", help="leave out the slowest peer")
    arguments = parser.parse_args()
    queries = sample(read_sequences(arguments.data / "cafa3/test.fasta.gz"), arguments.queries)
    reference = read_sequences(arguments.data / "cafa3/train.fasta.gz")
    truths = best_pairs(queries[: arguments.recall], reference)
    ours = {"engine: seeds": ("seeds", {}), "engine: diamond": ("diamond", {})}
    if arguments.avx2 and WIDTH == 64:
        ours["engine: seeds, AVX2"] = ("seeds", AVX2)
    peers = {k: v for k, v in PEERS.items() if not (arguments.no_mmseqs and "mmseqs" in v)}
    with tempfile.TemporaryDirectory() as folder:
        names = "queries", "reference", "database", "hits", "work"
        paths = {name: Path(folder, name) for name in names}
        write_fasta(queries, paths["queries"])
        write_fasta(reference, paths["reference"])
        cpu_seconds("diamond", "makedb", "--in", paths["reference"], "-d", paths["database"])
        runs = {label: run_ours(*how, paths) for label, how in ours.items()}
        runs |= {label: run_peer(command, paths) for label, command in peers.items()}
    table = [
        (label, s, s / runs[BASELINE][0], *(f"{len(found & t) / len(t):.1%}" for t in truths))
        for label, (s, found) in runs.items()
    ]
    header = ["Search", "Seconds", "Times DIAMOND's", *(f"Recall of the best {n}" for n in DEPTHS)]
    print(f"{len(queries):,} against {len(reference):,} on one core of {processor_name()}.\n")
    print(markdown_table(header, table))
    print(f"\nRecall is of {min(arguments.recall, len(queries))} queries.")


if __name__ == "__main__":
    main()
