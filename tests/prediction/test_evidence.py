"""Predictions against the definitions in docs/method.md, worked out again without signpair."""

import re

import numpy as np
import pytest
from Bio import Align
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from signpair.data.record import Record
from signpair.model.predict import predict
from signpair.model.request import Request
from trained import ALIGNED_MEMBERS, AMINO_ACIDS, KERNEL_MEMBER, PRECISION, train

EVIDENCE = re.compile(
    r"(\S+) \((positive|negative), score=(\S+), evalue=(\S+), contribution=(\S+)\)"
)


@pytest.fixture(scope="module")
def aligner():
    aligner = Align.PairwiseAligner(mode="local", open_gap_score=-12, extend_gap_score=-1)
    aligner.substitution_matrix = Align.substitution_matrices.load("BLOSUM62")
    return aligner


@pytest.fixture(scope="module")
def scores(dataset, aligner):
    sequences = dataset.proteins.sequences
    return np.array([[aligner.score(a, b) for b in sequences] for a in sequences])


@pytest.fixture(scope="module")
def annotate():
    """With every kind of member, and with sharing between the categories."""
    model = train([*ALIGNED_MEMBERS, KERNEL_MEMBER], share=True).model

    def annotate(sequence, detail="contributions"):
        records = [Record("query", "", sequence, 1)]
        return next(predict(model, records, 1, Request(detail=detail))).predictions

    return annotate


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
    """The baseline, and each training protein's label, score and part."""
    protein = dataset.proteins.ids.index(row["protein"])
    number = [category.term.key for category in dataset.categories].index(row["category"])
    (group, output), classifier = divmod(number, 2), dataset.model.classifier
    train = np.flatnonzero(dataset.categories[number].labelled)
    labels, lengths = dataset.categories[number].positive[train], dataset.proteins.lengths
    own, ensemble = scores[protein, train], classifier.ensembles[group]
    constant, votes = vote(own, lengths[protein] * lengths[train], labels)
    svms = zip(classifier.members[:2], features(scores, protein, train), strict=True)
    weights, curve = ensemble.weights[output], ensemble.calibration
    parts = weights @ [*(member.predictors[group].weights[output] * x for member, x in svms), votes]
    start = ensemble.intercepts[output] + weights[2] * constant
    bent = np.arcsinh((np.array([start, start + parts.sum()]) - curve.centres[output]) / 1.5)
    baseline, log_odds = curve.slopes[output] * bent + curve.intercepts[output]
    parts *= (log_odds - baseline) / (parts.sum() or 1)
    return baseline, {f"P{i}": facts for i, *facts in zip(train, labels, own, parts, strict=True)}


def test_probability_and_call_follow_their_definitions(dataset, scores, rows):
    for row in rows:
        baseline, facts = expected(dataset, scores, row)
        probability = expit(baseline + sum(part for *_, part in facts.values()))
        assert float(row["probability"]) == pytest.approx(probability, abs=1e-5)
        assert float(row["baseline"]) == pytest.approx(baseline, abs=1e-5)
        assert row["call"] == str(probability >= PRECISION).lower()
    assert {row["call"] for row in rows} == {"true", "false"}


def test_evidence_names_the_largest_contributions(dataset, scores, rows):
    for row in rows:
        _, facts = expected(dataset, scores, row)
        sizes = {name: abs(part) for name, (*_, part) in facts.items() if part}
        listed = EVIDENCE.findall(row["evidence"])
        assert [name for name, *_ in listed] == sorted(sizes, key=sizes.get, reverse=True)[:5]
        for name, label, score, _, contribution in listed:
            assert label == ("positive" if facts[name][0] else "negative")
            assert [float(score), float(contribution)] == pytest.approx(facts[name][1:], abs=1e-5)


def test_the_best_hit_is_a_relative_that_has_the_category(dataset, scores, rows, aligner):
    sequences = dict(zip(dataset.proteins.ids, dataset.proteins.sequences, strict=True))
    for row in rows:
        _, facts = expected(dataset, scores, row)
        if not (hit := row["best_hit"]):
            assert max(score for positive, score, _ in facts.values() if positive) < 70
            assert row["identity"] == row["coverage"] == row["evalue"] == ""
            continue
        assert facts[hit][0]
        assert int(hit[1:]) % 8 == int(row["protein"][1:]) % 8
        assert (row["best_hit_name"], row["homologue"]) == (
            f"gen{hit[1:]} Protein {hit[1:]}",
            "true",
        )
        listed = EVIDENCE.findall(row["evidence"])
        rivals = [float(evalue) for _, label, _, evalue, _ in listed if label == "positive"]
        assert float(row["evalue"]) <= min([1e-3, *rivals])
        alignments = aligner.align(query := sequences[row["protein"]], sequences[hit])
        shares = [
            [each.counts().identities / each.length, np.ptp(each.coordinates[0]) / len(query)]
            for each in alignments
        ]
        assert pytest.approx([float(row["identity"]), float(row["coverage"])], abs=6e-4) in shares
    assert 20 < sum(bool(row["best_hit"]) for row in rows) < len(rows)


def test_the_printed_numbers_add_up(rows):
    for row in rows:
        listed = sum(float(part) for *_, part in EVIDENCE.findall(row["evidence"]))
        total = float(row["baseline"]) + listed + float(row["others"])
        assert total == pytest.approx(float(row["log_odds"]), abs=1e-4)


@given(
    junk=st.text([*AMINO_ACIDS, "X", "B"], min_size=1, max_size=80),
    relatives=st.lists(st.integers(0, 63), max_size=3),
    detail=st.sampled_from(["contributions", "alignments"]),
)
def test_contributions_add_up_for_any_protein(dataset, annotate, junk, relatives, detail):
    sequence = junk + "".join(dataset.proteins.sequences[i] for i in relatives)
    for found in annotate(sequence, detail):
        reasons = found.reasons
        total = reasons.baseline + sum(e.contribution for e in reasons.evidence) + reasons.others
        assert total == pytest.approx(found.log_odds, abs=1e-7)
        assert expit(found.log_odds) == pytest.approx(found.probability)


def test_shuffled_proteins_have_no_homologue(dataset, annotate):
    random = np.random.default_rng(0)
    shuffled = ["".join(random.permutation(list(s))) for s in dataset.proteins.sequences]
    found = [p for s in shuffled for p in annotate(s)]
    assert not any(prediction.homologue for prediction in found)
