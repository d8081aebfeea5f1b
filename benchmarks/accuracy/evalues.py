"""Significant hits by plain E-values, by corrected ones and by blastp's, which must be installed.

Each file of queries is searched against the reference, as are shuffled reference proteins.
"""

import argparse
import hashlib
import math
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.shared.sequences import read_proteins
from signpair import smith_waterman
from signpair.align.complexity import no_call_reason
from signpair.align.evalues import SIGNIFICANT, significant_hits
from signpair.align.scoring import Scoring
from signpair.align.statistics import karlin_altschul
from signpair.data.proteins import Proteins

SCORING = Scoring()
STATISTICS = karlin_altschul(SCORING)


def sample(proteins: Proteins, size: int) -> Proteins:
    return proteins.take(np.sort(np.random.default_rng(0).permutation(len(proteins))[:size]))


def shuffled(proteins: Proteins) -> Proteins:
    random = np.random.default_rng(0)
    return Proteins.of(["".join(random.permutation(list(s))) for s in proteins.sequences])


def search(queries: Proteins, reference: Proteins, work: Path) -> tuple[np.ndarray, pd.Series]:
    """Return the Smith-Waterman scores and blastp's log10 E, and keep both in `work`."""
    texts = [
        "".join(f">{i}\n{s}\n" for i, s in enumerate(p.sequences)) for p in (queries, reference)
    ]
    folder = work / hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
    if not (folder / "scores.npy").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in zip(["queries", "reference"], texts, strict=True):
            (folder / name).write_text(text)
        for command in (
            "makeblastdb -in reference -dbtype prot",
            "blastp -query queries -db reference -evalue 1 -outfmt 6 -out blastp.tsv",
        ):
            subprocess.run(command.split(), cwd=folder, check=True, stdout=subprocess.DEVNULL)
        np.save(folder / "scores.npy", smith_waterman(queries.sequences, reference.sequences))
    table = pd.read_csv(folder / "blastp.tsv", sep="\t", names=range(12))
    return np.load(folder / "scores.npy"), np.log10(table.groupby([0, 1])[10].min() + 1e-200)


def hits(queries: Proteins, reference: Proteins, work: Path) -> pd.DataFrame:
    """Return each method's log10 E for the pairs of different proteins that any method finds."""
    scores, blastp = search(queries, reference, work)
    chances = STATISTICS.k * queries.lengths * len(reference.residues)
    plain = (np.log(chances)[:, None] - STATISTICS.lam * scores) / math.log(10)
    pairs = np.nonzero(plain <= math.log10(SIGNIFICANT))
    rows, columns, logs = significant_hits(queries, reference, scores, SCORING, STATISTICS)
    methods = {
        "plain": pd.Series(plain[pairs], list(pairs)),
        "corrected": pd.Series(logs / math.log(10), [rows, columns]),
        "blastp": blastp,
    }
    table = pd.concat({m: s.rename_axis(["row", "column"]) for m, s in methods.items()}, axis=1)
    table = table.reset_index().astype({"row": int, "column": int})
    return table[np.array(queries.ids)[table.row] != np.array(reference.ids)[table.column]]


def report(name: str, queries: Proteins, table: pd.DataFrame) -> None:
    print(f"{name}: {len(queries)} queries")
    for method in ("plain", "corrected", "blastp"):
        significant = table[table[method] <= math.log10(SIGNIFICANT)]
        kinds = significant.kind.value_counts().to_dict() if "kind" in significant else ""
        print(
            f"  {method}: {significant.row.nunique()} with a hit, {len(significant)} pairs {kinds}"
        )
    both = table[(table[["corrected", "blastp"]].max(axis=1) <= -3) & (table.blastp > -30)]
    if len(both):
        spread = (both.corrected - both.blastp).quantile([0.05, 0.25, 0.5, 0.75, 0.95])
        print(f"  log10(E / blastp's), {len(both)} pairs above 1e-30: {spread.round(2).to_dict()}")


def scop_kinds(queries: Proteins, reference: Proteins, table: pd.DataFrame) -> np.ndarray:
    """ASTRAL's descriptions start with class.fold.superfamily.family."""
    first, second = (
        np.array([text.split()[0].split(".")[:3] for text in proteins.descriptions])[positions]
        for proteins, positions in [(queries, table.row), (reference, table.column)]
    )
    same = first == second
    return np.select([same.all(1), same[:, :2].all(1)], ["superfamily", "fold"], "false")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="a FASTA file")
    parser.add_argument("queries", type=Path, nargs="*", help="FASTA files")
    parser.add_argument("--sample", type=int, default=1400, help="the most queries from each file")
    parser.add_argument("--shuffled", type=int, default=1000, help="how many proteins to shuffle")
    parser.add_argument("--scop", action="store_true", help="the files are ASTRAL's: judge hits")
    parser.add_argument("--work", type=Path, help="a folder that keeps the searches between runs")
    options = parser.parse_args()
    reference = read_proteins(options.reference)
    with tempfile.TemporaryDirectory() as temporary:
        work = options.work or Path(temporary)
        queries = shuffled(sample(reference, options.shuffled))
        report("Shuffled", queries, hits(queries, reference, work))
        for path in options.queries:
            queries = sample(read_proteins(path), options.sample)
            table = hits(queries, reference, work)
            if options.scop:
                table = table.assign(kind=scop_kinds(queries, reference, table))
            report(path.name, queries, table)
    for path in dict.fromkeys([options.reference, *options.queries]):
        proteins = read_proteins(path)
        for note, ids in pd.Series(proteins.ids).groupby(
            np.array(
                [str(no_call_reason(sequence, False) or "") for sequence in proteins.sequences]
            )
        ):
            if note:
                print(f"{path.name}, were there no hits: {len(ids)} x {note}: {' '.join(ids)}")


if __name__ == "__main__":
    main()
