"""The search and all of `signpair predict`, beside DIAMOND and MMseqs2 in the same run.

  cafa3     CAFA3's targets against its training proteins: the search's time and recall
  enzymes   the same for CARE's enzymes under 30% identity, against the model's other proteins
  predict   all of `predict` with the model, beside DIAMOND's search of the model's proteins
  threads   the same with two threads
  tenth     the same for a tenth of the queries
  one       one protein, beside any --earlier version, which must be able to open the model
  hard      near-copies, low complexity, titin and peptides, under a cap on memory

Every command is a process of its own. Ours includes start-up and reading, whereas `diamond makedb`
is not counted against DIAMOND. Recall is the share that a search lists of each query's best
significant hits, by corrected E-value, in exhaustive Smith-Waterman. The peers are Debian's
diamond-aligner and mmseqs2.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.shared.measure import markdown_table
from benchmarks.shared.processor import AVX2, processor_name
from benchmarks.shared.sequences import read_sequences, sample, write_fasta
from benchmarks.shared.usage import Usage, usage
from signpair import load_model
from signpair.align.evalues import significant_hits
from signpair.align.scores import score_pairs
from signpair.align.scoring import Scoring
from signpair.align.statistics import karlin_altschul
from signpair.align.vectors import WIDTH
from signpair.data.proteins import Proteins
from signpair.data.residues import clean_sequence
from signpair.digests import digest

DEPTHS = 10, 100
CAP_GB = 3
BASELINE = "DIAMOND --more-sensitive"
DIAMOND = "diamond blastp -q {queries} -d {database} -o {hits} -p 1 --more-sensitive"
MMSEQS = "mmseqs easy-search {queries} {reference} {hits} {work} --threads 1"
# DIAMOND lists 25 hits by default. For recall, the peers may list as many and as weak as we do.
PEERS = {
    BASELINE: DIAMOND,
    "DIAMOND --more-sensitive -k 200 -e 10": f"{DIAMOND} -k 200 -e 10",
    "MMseqs2 -s 7.5 -e 10": f"{MMSEQS} -s 7.5 -e 10",
}
SIGNPAIR = sys.executable, "-c", "import sys; from signpair.cli import main; sys.exit(main())"

Pairs = set[tuple[int, int]]  # of a query's and a reference protein's positions


class Searches:
    """Some queries and a reference, as files that each program can search."""

    def __init__(self, queries: list[str], reference: list[str], folder: Path) -> None:
        names = "queries", "reference", "database", "hits", "work"
        self._paths = {name: folder / name for name in names}
        write_fasta(queries, self._paths["queries"])
        write_fasta(reference, self._paths["reference"])

    def peer(self, command: str) -> tuple[Usage, Pairs]:
        usage("diamond", "makedb", "--in", self._paths["reference"], "-d", self._paths["database"])
        used = usage(*(word.format_map(self._paths) for word in command.split()))
        pairs = np.loadtxt(self._paths["hits"], int, usecols=(0, 1), ndmin=2)
        return used, set(map(tuple, pairs.tolist()))

    def ours(self, settings: dict[str, str] | None = None, cap_gb: int = 0) -> tuple[Usage, Pairs]:
        job = sys.executable, "-m", "benchmarks.shared.search_job"
        hits = self._paths["hits"].with_suffix(".npy")
        warm_up = write_fasta(["ACDEFGHIKLMNPQRSTVWY" * 5] * 500, hits.with_name("warm_up"))
        usage(*job, warm_up, warm_up, hits, settings=settings)  # numba compiles here
        files = self._paths["queries"], self._paths["reference"]
        used = usage(*job, *files, hits, settings=settings, cap_gb=cap_gb)
        return used, {(row, column) for (row, _), column in np.ndenumerate(np.load(hits))}


def true_hits(queries: list[str], reference: list[str], cache: Path) -> list[Pairs]:
    """Return each query's best significant hits, at each of DEPTHS."""
    sides, scoring = (Proteins.of(queries), Proteins.of(reference)), Scoring()
    path = cache / f"{digest([side.checksum() for side in sides])}.npy"
    if not path.exists():
        scores = score_pairs(*sides, scoring)
        np.save(path, significant_hits(*sides, scores, scoring, karlin_altschul(scoring))[:2])
    pairs = np.load(path)
    ranks = np.arange(pairs.shape[1]) - np.searchsorted(pairs[0], pairs[0])
    return [set(map(tuple, pairs.T[ranks < depth].tolist())) for depth in DEPTHS]


class Benchmark:
    """Each part is a method that returns its table."""

    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self._arguments, self._data, self._folder = arguments, arguments.data, folder

    def cafa3(self) -> str:
        queries = sample(read_sequences(self._data / "cafa3/test.fasta.gz"), None)
        return self._recall(queries, read_sequences(self._data / "cafa3/train.fasta.gz"), 300)

    def enzymes(self) -> str:
        enzymes = pd.read_csv(self._data / "enzymes/care30.tsv.gz", sep="\t")
        queries = [clean_sequence(sequence)[0] for sequence in enzymes["sequence"]]
        held_out = set(enzymes["accession"])  # an id may be an accession, or sp|accession|name
        ids = self._reference.ids
        others = [n for n, name in enumerate(ids) if held_out.isdisjoint(name.split("|"))]
        return self._recall(queries, self._reference.take(others).sequences, len(queries))

    def predict(self) -> str:
        peer, _ = Searches(self._queries, self._reference.sequences, self._folder).peer(DIAMOND)
        title = f"{len(self._queries):,} proteins against {len(self._reference):,}"
        return _compared(title, {BASELINE: peer, "signpair predict": self._whole})

    def threads(self) -> str:
        runs = {"One": self._whole, "Two": self._predict(self._queries, "--threads", 2)}
        speed_up = runs["One"].wall_seconds / runs["Two"].wall_seconds
        return f"{_compared('Threads', runs)}\n\nTwo threads are {speed_up:.2f} times as fast."

    def tenth(self) -> str:
        some = self._queries[: len(self._queries) // 10]
        runs = {f"{len(some):,}": self._predict(some), f"{len(self._queries):,}": self._whole}
        return _compared("Proteins", runs)

    def one(self) -> str:
        earlier = self._arguments.earlier
        versions = {"Earlier": {"PYTHONPATH": str(earlier)}} if earlier else {}
        versions["This version"] = {}
        runs = {
            label: min(self._predict(self._queries[:1], settings=settings) for _ in range(3))
            for label, settings in versions.items()
        }
        return _compared("One protein", runs)

    def hard(self) -> str:
        reference = read_sequences(self._data / "cafa3/train.fasta.gz")
        titin, typical = max(reference, key=len), sample(reference, 100)
        copies = _near_copies(next(protein for protein in typical if len(protein) > 400), 5000)
        simple = ["Q" * 500, "GPP" * 300, "SR" * 200, "PTTTS" * 400]
        peptides = [protein[10:15] for protein in typical]
        cases = {
            "5,000 near-copies, against themselves": (copies, copies),
            "4 proteins of low complexity": (simple, simple + reference),
            f"Titin, of {len(titin):,} residues": ([titin], [titin, *reference]),
            "100 peptides of 5 residues": (peptides, peptides + reference),
        }
        rows = []
        for label, (queries, targets) in cases.items():
            used, pairs = Searches(queries, targets, self._folder).ours(cap_gb=CAP_GB)
            copies_found = sum((row, row) in pairs for row in range(len(queries)))
            rows.append((label, used.seconds, used.peak_gb, f"{copies_found:,}"))
        return markdown_table(["Queries", "CPU seconds", "Peak GB", "Find their own copy"], rows)

    def _recall(self, queries: list[str], reference: list[str], judged: int) -> str:
        truths = true_hits(queries[:judged], reference, self._arguments.cache or self._folder)
        searches = Searches(queries, reference, self._folder)
        runs = {"signpair": searches.ours()}
        if WIDTH == 64:
            runs["signpair with AVX2 alone"] = searches.ours(AVX2)
        peers = [BASELINE] if self._arguments.one_peer else PEERS
        runs |= {label: searches.peer(PEERS[label]) for label in peers}
        rows = []
        for label, (used, pairs) in runs.items():
            recalls = [f"{len(pairs & truth) / len(truth):.1%}" for truth in truths]
            ratio = used.seconds / runs[BASELINE][0].seconds
            rows.append((label, used.seconds, ratio, used.peak_gb, *recalls))
        title = f"{len(queries):,} proteins against {len(reference):,}"
        recall_headers = [f"Recall of the best {depth}" for depth in DEPTHS]
        header = [title, "CPU seconds", "Times DIAMOND's", "Peak GB", *recall_headers]
        return f"{markdown_table(header, rows)}\n\nRecall is of {judged} queries."

    def _predict(
        self, queries: list[str], *options: object, settings: dict[str, str] | None = None
    ) -> Usage:
        fasta, model = write_fasta(queries, self._folder / "predicted.fasta"), self._arguments.model
        output = self._folder / "predictions.tsv"
        return usage(*SIGNPAIR, "predict", model, fasta, "-o", output, *options, settings=settings)

    @cached_property
    def _whole(self) -> Usage:
        self._predict(self._queries[:20])  # numba compiles here
        return self._predict(self._queries)

    @cached_property
    def _queries(self) -> list[str]:
        fasta = self._arguments.fasta or self._data / "ecoli/UP000000625_83333.fasta"
        return sample(read_sequences(fasta), self._arguments.queries)

    @cached_property
    def _reference(self) -> Proteins:
        return load_model(self._arguments.model).reference


def _near_copies(protein: str, count: int) -> list[str]:
    """Change about one residue in twenty of each copy."""
    random, letters = np.random.default_rng(0), np.array(list(protein))
    changed = random.random((count, len(letters))) < 0.05
    return [
        "".join(row) for row in np.where(changed, random.choice(letters, changed.shape), letters)
    ]


def _compared(title: str, runs: dict[str, Usage]) -> str:
    first = next(iter(runs.values()))
    rows = [
        (label, used.seconds, used.seconds / first.seconds, used.wall_seconds, used.peak_gb)
        for label, used in runs.items()
    ]
    return markdown_table(
        [title, "CPU seconds", "Times the first", "Wall seconds", "Peak GB"], rows
    )


PARTS: dict[str, Callable[[Benchmark], str]] = {
    "cafa3": Benchmark.cafa3,
    "enzymes": Benchmark.enzymes,
    "predict": Benchmark.predict,
    "threads": Benchmark.threads,
    "tenth": Benchmark.tenth,
    "one": Benchmark.one,
    "hard": Benchmark.hard,
}


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    add = parser.add_argument
    add("data", type=Path, help="has cafa3/, ecoli/ and enzymes/; see proteomes.py")
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="default: all")
    add("--model", type=Path, help="such as one of Swiss-Prot; all but cafa3 and hard need it")
    add("--fasta", type=Path, help="the queries of `predict`; default: E. coli's proteome")
    add("--queries", type=int, help="a random sample of those")
    add("--earlier", type=Path, help="the src/ of another version of signpair")
    add("--cache", type=Path, help="a folder that keeps the exhaustive searches, which are slow")
    add("--one-peer", action="store_true", help="only DIAMOND with its defaults")
    arguments = parser.parse_args()
    if not arguments.model and set(arguments.parts) - {"cafa3", "hard"}:
        parser.error("these parts need --model")
    print(f"On {processor_name()}.")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments, Path(folder))
        for part in arguments.parts:
            print(f"\n{PARTS[part](benchmark)}", flush=True)


if __name__ == "__main__":
    main()
