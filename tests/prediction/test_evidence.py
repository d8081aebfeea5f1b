"""Predictions against the definitions in docs/prediction.md, worked out again without signpair."""

import re

import numpy as np
import pytest
from Bio import Align
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from signpair.prediction.evidence import predict
from signpair.prediction.queries import comparer
from trained import ALIGNED_MEMBERS, AMINO_ACIDS, KERNEL_MEMBER, train

WITNESS = re.compile(
    r"(\S+) \((positive|negative), score=(\S+), evalue=(\S+), contribution=(\S+)\)"
)


@pytest.fixture(scope="module")
def scores(dataset):
    aligner = Align.PairwiseAligner(mode="local", open_gap_score=-12, extend_gap_score=-1)
    aligner.substitution_matrix = Align.substitution_matrices.load("BLOSUM62")
    sequences = dataset.proteins.sequences
    return np.array([[aligner.score(a, b) for b in sequences] for a in sequences])


@pytest.fixture(scope="module")
def annotate(tmp_path_factory):
    """With every kind of member, and with sharing between the categories."""
    model = train(tmp_path_factory.mktemp("all"), [*ALIGNED_MEMBERS, KERNEL_MEMBER], True).model
    compare = comparer(model, "auto")
    return lambda sequence: [
        found
        for panel, blocks in zip(model.panels, compare(sequence), strict=True)
        for found in predict(model, "query", panel, blocks)
    ]


def centred(values, protein, train):
    rows = values[:, train] - values[np.ix_(train, train)].mean(axis=0)
    rows -= rows.mean(axis=1, keepdims=True)
    return rows[protein], rows[train]


def features(scores, protein, train):
    log, _ = centred(np.log1p(scores), protein, train)
    roots = np.sqrt(scores.diagonal())
    cosine, training = centred(scores / np.outer(roots, roots), protein, train)
    return log / np.linalg.norm(log), cosine / np.sqrt((training**2).sum(axis=1).mean())


def vote(scores, sizes, labels):
    weights = np.maximum(0, 0.267 * scores - np.log(0.041 * sizes) - 2)
    prior = labels.mean()
    share = (weights @ labels + 5 * prior) / (weights.sum() + 5)
    pulls = weights * (labels - prior)
    gain = logit(share) - logit(prior)
    return logit(prior), gain * pulls / pulls.sum() if weights.any() else pulls


def expected(dataset, scores, row):
    """The threshold, the baseline, and each training protein's label, score, E-value and part."""
    protein = dataset.proteins.ids.index(row["protein"])
    number = [category.key for category in dataset.categories].index(row["category"])
    panel, output = dataset.model.panels[number // 2], number % 2
    train = np.flatnonzero(dataset.categories[number].labelled)
    labels = dataset.categories[number].positive[train]
    lengths = np.array([len(sequence) for sequence in dataset.proteins.sequences])
    own, ensemble, weights = scores[protein, train], panel.ensemble, panel.ensemble.weights[output]
    constant, votes = vote(own, lengths[protein] * lengths[train], labels)
    svms = zip(panel.members[:2], features(scores, protein, train), strict=True)
    parts = weights @ [*(member.scorer.weights[output] * x for member, x in svms), votes]
    evalues = 0.041 * lengths[protein] * lengths[train].sum() * np.exp(-0.267 * own)
    facts = zip(labels, own, evalues, parts, strict=True)
    baseline = ensemble.intercepts[output] + weights[2] * constant
    by_id = dict(zip((f"P{i}" for i in train), facts, strict=True))
    return ensemble.thresholds[output], baseline, by_id


def test_probability_call_and_homologue_follow_their_definitions(dataset, scores, rows):
    for row in rows:
        threshold, baseline, facts = expected(dataset, scores, row)
        _, _, evalues, parts = zip(*facts.values(), strict=True)
        probability = expit(baseline + sum(parts))
        assert float(row["probability"]) == pytest.approx(probability, abs=1e-5)
        assert float(row["baseline"]) == pytest.approx(baseline, abs=1e-5)
        homologue = min(evalues) <= 1e-3
        called = probability >= threshold and (homologue or probability >= 0.9)
        assert (row["call"], row["homologue"]) == (str(called).lower(), str(homologue).lower())
    assert {row["call"] for row in rows} == {"true", "false"}


def test_evidence_names_the_largest_contributions(dataset, scores, rows):
    for row in rows:
        _, _, facts = expected(dataset, scores, row)
        sizes = {name: abs(part) for name, (*_, part) in facts.items() if part}
        listed = WITNESS.findall(row["evidence"])
        assert [name for name, *_ in listed] == sorted(sizes, key=sizes.get, reverse=True)[:5]
        for name, label, *numbers in listed:
            positive, score, evalue, part = facts[name]
            assert label == ("positive" if positive else "negative")
            assert list(map(float, numbers)) == [
                score,
                pytest.approx(evalue, rel=0.05, abs=0),
                pytest.approx(part, abs=1e-5),
            ]


def test_the_printed_numbers_add_up(rows):
    for row in rows:
        listed = sum(float(part) for *_, part in WITNESS.findall(row["evidence"]))
        total = float(row["baseline"]) + listed + float(row["others"])
        assert total == pytest.approx(float(row["log_odds"]), abs=1e-4)


@given(
    junk=st.text([*AMINO_ACIDS, "X", "B"], min_size=1, max_size=80),
    relatives=st.lists(st.integers(0, 63), max_size=3),
)
def test_contributions_add_up_for_any_protein(dataset, annotate, junk, relatives):
    sequence = junk + "".join(dataset.proteins.sequences[i] for i in relatives)
    for found in annotate(sequence):
        listed = sum(witness.contribution for witness in found.evidence)
        assert found.baseline + listed + found.others == pytest.approx(found.log_odds, abs=1e-9)
        assert expit(found.log_odds) == pytest.approx(found.probability)


def test_shuffled_proteins_have_no_homologue(dataset, annotate):
    random = np.random.default_rng(0)
    shuffled = ["".join(random.permutation(list(s))) for s in dataset.proteins.sequences]
    found = [p for s in shuffled for p in annotate(s)]
    assert not any(prediction.homologue for prediction in found)
