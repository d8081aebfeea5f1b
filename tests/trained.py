"""Small made-up datasets, trained by the steps that the workflow's jobs take."""

import csv
import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from signpair.align.scoring import Scoring
from signpair.align.statistics import KarlinAltschul
from signpair.api.model import Model
from signpair.chosen.splits import draw_splits
from signpair.chosen.steps import assemble, fit_member
from signpair.cli import main
from signpair.data.labels import Term
from signpair.data.ontology import Ontology
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.inputs.labels.categories import Category, as_labels
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import stream_fasta
from signpair.methods import MethodKey
from signpair.methods.options import Options
from signpair.model.predict import predict, predict_unlabelled
from signpair.model.request import Request
from signpair.outputs import tsv
from signpair.settings import SolverSettings, SplitSettings
from signpair.sources.alignment import Alignment
from signpair.sources.matrix import Matrix

AMINO_ACIDS = list("ARNDCQEGHILKMFPSTWYV")
FORMAT_1 = Path(__file__).parent / "prediction" / "format_1"
NUMBER = re.compile(r"([+-]?\d+(?:\.\d+)?(?:e[+-]\d+)?)")
ALIGNED_MEMBERS = (
    MethodKey("smith_waterman", "log", "sign_constrained"),
    MethodKey("smith_waterman", "cosine", "sign_constrained"),
    MethodKey("smith_waterman", "none", "vote"),
)
KERNEL_MEMBER = MethodKey("smith_waterman", "none", "kernel_logistic")
READY_MEMBER = MethodKey("mine", "identity", "sign_constrained")
PRECISION = 0.8


@dataclass(frozen=True)
class Trained:
    proteins: Proteins
    categories: list[Category]
    found: dict[str, Similarities]
    model: Model

    def rows(self, queries=(), threads=1, **options):
        """As in the workflow's predictions.tsv."""
        results, log = predict_unlabelled(self.model, self.found), InputLog()
        if queries:
            records = (record for file in queries for record in stream_fasta(file, log, **options))
            results = chain(results, predict(self.model, records, threads, Request()))
        return read_rows("".join(tsv.lines(results, self.model, Request(), log)))


def made_up_proteins(families=8, size=8):
    """Protein i is a relative of ancestor i % families, near or far."""
    random = np.random.default_rng(0)
    ancestors = [random.choice(AMINO_ACIDS, random.integers(60, 120)) for _ in range(families)]
    sequences = []
    for ancestor in ancestors * size:
        mutated = random.random(len(ancestor)) < random.uniform(0.2, 0.7)
        changes = random.choice(AMINO_ACIDS, len(ancestor))
        sequences.append("".join(np.where(mutated, changes, ancestor)))
    numbers = range(len(sequences))
    descriptions = (f"Protein {i} OS=Made up GN=gen{i}" for i in numbers)
    return Proteins.of(sequences, (f"P{i}" for i in numbers), descriptions)


def made_up_categories():
    """Two groups, which overlap. The last category cuts across the families."""
    number = np.arange(64)
    early, late = number < 48, (number >= 8) & (number < 56)

    def term(identifier, name):
        return Term(identifier, name, identifier)

    return [
        Category(term("GO:0007049", "cell cycle"), early, early & (number % 8 < 2)),
        Category(term("GO:0006412", "translation"), early, early & np.isin(number % 8, [1, 2, 3])),
        Category(Term("protein fate", "=protein fate"), late, late & (number % 8 > 5)),
        Category(term("GO:0006950", "response to stress"), late, late & (number // 8 % 3 == 0)),
    ]


def train(members=ALIGNED_MEMBERS, share=False):
    proteins, categories = made_up_proteins(), made_up_categories()
    sources, found = _sources(proteins, list(dict.fromkeys(key.source for key in members)))
    evaluation = SplitSettings(repeats=1, folds=3)
    splits = draw_splits(as_labels(categories, Ontology({}, {}, {})), evaluation, InputLog())
    trained = [
        fit_member(key, Options(key.method, key.features, _grid(key)), found[key.source], splits)
        for key in members
    ]
    model = assemble(trained, splits, sources, found, None, share, SolverSettings(), evaluation)
    return Trained(proteins, categories, found, model.with_precision(PRECISION))


def assert_kept_predictions(folder, scratch, atol, precision):
    """The folder stands for the models that users keep. Never write it again.

    Its E-values and calls came from rules that were since corrected, and all else must stay.
    """
    files = [str(folder / name) for name in ("model.signpair", "queries.fasta")]
    output = scratch / "out.tsv"
    assert main(["predict", *files, "-o", str(output)]) == 0
    found, expected = (read_rows(path.read_text()) for path in (output, folder / "expected.tsv"))
    assert list(found[0])[: len(expected[0])] == list(expected[0])
    kept = [column for column in expected[0] if column not in ("call", "note")]
    for row, old in zip(found, expected, strict=True):
        now, then = (NUMBER.split(_without_evalues(each, kept)) for each in (row, old))
        assert now[::2] == then[::2]
        np.testing.assert_allclose(np.double(now[1::2]), np.double(then[1::2]), 2e-5, atol)
        called = not row["note"] and float(row["probability"]) >= precision
        assert row["call"] == str(called).lower()
        assert row["note"].startswith(old["note"])


def assert_same_predictions(folder, scratch, *options, atol=1e-3):
    """The folder stands for the models that users keep. Never write it again."""
    files = [str(folder / name) for name in ("model.signpair", "queries.fasta")]
    output = scratch / "out.tsv"
    assert main(["predict", *files, *options, "-o", str(output)]) == 0
    assert_same_table(output, folder / "expected.tsv", atol)


def assert_same_table(path, kept, atol):
    """The table may have gained columns, and its numbers may be rounded differently."""
    found, expected = read_rows(path.read_text()), read_rows(kept.read_text())
    for row, old in zip(found, expected, strict=True):
        now, then = (NUMBER.split("\t".join(each[column] for column in old)) for each in (row, old))
        assert now[::2] == then[::2]
        np.testing.assert_allclose(np.double(now[1::2]), np.double(then[1::2]), 1e-4, atol)


def read_rows(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def write_fasta(path, sequences):
    path.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items()))
    return path


def _without_evalues(row, columns):
    return re.sub(r"evalue=\S+", "", "\t".join(row[column] for column in columns))


def _grid(key):
    return () if key.method == "vote" else (1.0,)


def _sources(proteins, names):
    alignment = Alignment("smith_waterman", proteins, Scoring(), KarlinAltschul(0.267, 0.041))
    aligned = alignment.search(proteins)
    if "smith_waterman" not in names:
        proteins = Proteins.of([""] * len(proteins), proteins.ids)
    scores = np.log(aligned.scores / 40).astype(np.float32)
    ready = Similarities(scores, proteins, proteins, scores.diagonal(), scores.diagonal())
    sources = {"smith_waterman": alignment, "mine": Matrix("matrix", proteins, "mine", [])}
    found = {"smith_waterman": aligned, "mine": ready}
    return {name: sources[name] for name in names}, {name: found[name] for name in names}
