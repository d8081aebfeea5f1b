from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler, scale

from families import labelled_families
from signpair import PairwiseClassifier, archive, smith_waterman
from signpair.align.scoring import Scoring
from signpair.align.statistics import karlin_altschul
from signpair.chosen.ensemble import Ensemble, fit_ensembles
from signpair.chosen.evaluate.held_out import held_out_rows
from signpair.chosen.evaluate.hits import have_hits_by_split
from signpair.chosen.evaluate.protocol import evaluate_ensemble, evaluate_method
from signpair.chosen.splits import draw_splits
from signpair.data.labels import Term
from signpair.data.ontology import Ontology
from signpair.data.proteins import Proteins
from signpair.data.vectors import Vectors
from signpair.errors import InputError
from signpair.evaluation.auc import auc
from signpair.evaluation.families import find_families
from signpair.evaluation.split import draw_split
from signpair.inputs.labels.categories import Category, as_labels
from signpair.inputs.log import InputLog
from signpair.methods.options import Options
from signpair.reference.examples import large_enough
from signpair.settings import SolverSettings, SplitSettings
from signpair.sources.alignment import Alignment

SEQUENCES, CLASSES = labelled_families(classes=3, families=6, members=8)
PROTEINS, EVERYONE = Proteins.of(SEQUENCES), np.arange(len(SEQUENCES))
LABELS = np.array(CLASSES) == np.arange(3)[:, None]
EVALUATION = SplitSettings(repeats=3, folds=3)
SPLIT = draw_split(EVERYONE, EVERYONE, 0.5, folds=3, seed=0, repeat=1)
METHODS = [("sign_constrained", "log"), ("conventional", "cosine"), ("vote", "none")]
METHODS += [("kernel_logistic", "none"), ("capped_logistic", "none"), ("flip", "none")]


@pytest.fixture(scope="module")
def source():
    alignment = Alignment("smith_waterman", PROTEINS, Scoring(), karlin_altschul(Scoring()))
    return alignment.search(PROTEINS)


def run(source, labels, method, features, split=SPLIT, solver="frank_wolfe", tol=1e-3):
    grid = () if method in ("vote", "best_hit") else (10, 1, 0.1)
    options = Options(method, features, grid, SolverSettings(name=solver, tol=tol, max_iter=200))
    return evaluate_method(options, source.against, split, labels[:, split.train])


def combined(members, labels, split=SPLIT, share=False):
    fits = [member.fit for member in members]
    networks = np.zeros(len(fits), bool)
    ensembles = fit_ensembles(fits, networks, labels[:, split.train], share, SolverSettings())
    return evaluate_ensemble(ensembles, members, networks)


def category(key, positive, labelled=None, test=None):
    return Category(Term(key, key), EVERYONE >= 0 if labelled is None else labelled, positive, test)


def labels_of(*categories):
    return as_labels(categories, Ontology({}, {}, {}))


def splits_of(rows):
    categories = (category(str(number), row) for number, row in enumerate(rows))
    return draw_splits(labels_of(*categories), EVALUATION, InputLog())


def test_changing_test_labels_changes_no_model(source, tmp_path):
    def stored(tested):
        archive.save(tested, tmp_path / "tested")
        return (tmp_path / "tested").read_bytes()

    def fit_all(labels):
        ((_, split, training),) = splits_of(labels).in_repeat(1)
        np.testing.assert_array_equal(training, labels[:, split.train])
        members = [run(source, labels, *method, split) for method in METHODS]
        return [*map(stored, members), stored(combined(members, labels, split, share=True))]

    def flipped(proteins):
        return LABELS ^ np.isin(EVERYONE, proteins)

    original = fit_all(LABELS)
    assert fit_all(flipped(SPLIT.test)) == original
    assert all(a != b for a, b in zip(fit_all(flipped(SPLIT.train[:1])), original, strict=True))


def test_a_proteins_out_of_fold_score_ignores_its_own_fold(source):
    options = Options("sign_constrained", "log", (1,))
    labels, held = LABELS[:, SPLIT.train], SPLIT.fold == 0
    first, second = (
        evaluate_method(options, source.against, SPLIT, y).fit.out_of_fold
        for y in (labels, labels ^ held)
    )
    np.testing.assert_array_equal(first[:, held], second[:, held])
    assert (first[:, ~held] != second[:, ~held]).all()


def test_real_labels_are_learnt_and_shuffled_ones_are_not(source):
    shuffled = np.random.default_rng(0).permuted(np.tile(LABELS, (8, 1)), axis=1)
    for labels, low, high in [(LABELS, 0.95, 1), (shuffled, 0.46, 0.54)]:
        testeds = [run(source, labels, *method) for method in [*METHODS, ("best_hit", "none")]]
        for tested in [*testeds, combined(testeds, labels)]:
            aucs = map(auc, labels[:, SPLIT.test], tested.chosen_scores)
            assert low <= np.mean(list(aucs)) <= high


@pytest.mark.parametrize("solver", ["frank_wolfe", "sdca"])
def test_the_workflow_and_the_estimator_fit_the_same_model(source, solver):
    tested = run(source, LABELS, "sign_constrained", "log", solver=solver, tol=1e-9)
    S, n = source.scores[:, SPLIT.train], len(SPLIT.train)
    model = PairwiseClassifier(alpha=1 / n, tol=1e-9).fit(S[SPLIT.train], LABELS[0, SPLIT.train])
    expected = model.decision_function(S[SPLIT.test]) - model.intercept_
    np.testing.assert_allclose(tested.scores[0, 1], expected, atol=1e-3)


def test_the_vote_follows_its_formula(source):
    S, lengths = source.scores[np.ix_(SPLIT.test, SPLIT.train)], PROTEINS.lengths
    space = np.outer(lengths[SPLIT.test], lengths[SPLIT.train])
    weights, y = np.maximum(0, 0.267 * S - np.log(0.041 * space) - 2), LABELS[0, SPLIT.train]
    shares = (weights @ y + 5 * y.mean()) / (weights.sum(axis=1) + 5)
    np.testing.assert_allclose(run(source, LABELS, "vote", "none").scores[0, 0], logit(shares))


def test_the_ensemble_is_logistic_regression_and_drops_a_contrary_member():
    random = np.random.default_rng(0)
    scores = random.normal(size=(3, 2000))
    positive = random.random(2000) < expit(scores[0] + 0.5 * scores[1] - scores[2] - 3)
    ensemble = Ensemble.fit(scores[None], positive[None])
    expected = LogisticRegression(C=1, tol=1e-8).fit(scores[:2].T, positive)
    np.testing.assert_allclose(ensemble.weights[0], [*expected.coef_[0], 0], atol=0.01)
    assert ensemble.intercepts[0] == pytest.approx(expected.intercept_[0], abs=0.01)


def test_sharing_is_a_second_logistic_regression_that_holds_other_categories_back():
    random = np.random.default_rng(0)
    cause = random.normal(size=2000)
    labels = np.array([cause > 1, cause < 0])
    scores = np.array(
        [[cause + random.normal(size=2000)], [0.3 * random.normal(size=2000) - cause]]
    )
    alone, shared = (
        replace(Ensemble.fit(scores, labels, s), calibration=None) for s in (False, True)
    )
    own = alone.log_odds(scores)
    X = scale(own.T) * [1, 0.1]
    expected = LogisticRegression(tol=1e-8).fit(X, labels[0]).decision_function(X)
    np.testing.assert_allclose(shared.log_odds(scores)[0], expected, atol=0.03)
    assert auc(labels[0], expected) > auc(labels[0], own[0]) + 0.05


def test_embeddings_are_standardised_on_the_training_proteins_alone():
    vectors = np.random.default_rng(0).lognormal(size=(len(EVERYONE), 8)).astype(np.float32)
    vectors[SPLIT.test] += 3
    vectors[:, 0] = 7
    standard = StandardScaler().fit(vectors[SPLIT.train]).transform(vectors)
    expected = np.exp(3 * (cosine_similarity(standard[SPLIT.test], standard[SPLIT.train]) - 1))
    found = Vectors.of(PROTEINS, vectors, PROTEINS, lambda: vectors).against(SPLIT.train)(
        SPLIT.test
    )
    np.testing.assert_allclose(found.normalized(), expected, rtol=1e-4)


def test_calibration_holds_where_the_strongest_evidence_is_sometimes_wrong():
    """The chance of a label levels off at 0.9, as it does among close homologues."""
    random = np.random.default_rng(0)
    scores = random.standard_t(3, size=(1, 1, 40_000)) * 2 - 2
    labels = random.random(40_000) < 0.02 + 0.88 * expit(scores[0])
    ensemble = Ensemble.fit(scores[..., ::2], labels[:, ::2])

    def top_error(model):
        probabilities = expit(model.log_odds(scores[..., 1::2]))
        top = probabilities > 0.9
        return probabilities[top].mean() - labels[:, 1::2][top].mean()

    assert abs(top_error(ensemble)) < 0.05 < top_error(replace(ensemble, calibration=None))
    assert (np.diff(ensemble.log_odds(np.sort(scores))) >= 0).all()


def test_held_out_rows_come_from_the_first_repeat_that_tested_each_protein(source):
    splits = splits_of(LABELS)
    tested = [run(source, LABELS, "vote", "none", split) for split in splits.repeats[0]]
    expected = {}
    for split, each in zip(splits.repeats[0], tested, strict=True):
        for protein, scores in zip(split.test, each.chosen_scores.T, strict=True):
            for n in range(3):
                expected.setdefault((str(protein), str(n)), (LABELS[n, protein], scores[n]))
    rows = list(held_out_rows(PROTEINS.ids, splits, [{0: each} for each in tested]))
    assert {row[:2]: row[2:] for row in rows} == expected
    assert len(rows) == len(expected)


def test_only_training_proteins_count_as_hits(source):
    families = find_families(source, EVERYONE, threshold=0.3)
    split = draw_split(EVERYONE, families, 0.5, folds=3, seed=0, repeat=1)
    apart, together = have_hits_by_split(source, [split, replace(split, train=EVERYONE)])
    assert not apart.any()
    assert together.all()


@given(st.integers(20, 200), st.floats(0.1, 0.6), st.integers(2, 5), st.integers(0, 99))
def test_a_split_is_a_partition_with_the_sizes_asked_for(n, fraction, folds, seed):
    proteins = np.arange(n) * 2
    split = draw_split(proteins, proteins, fraction, folds, seed, repeat=1)
    assert sorted([*split.train, *split.test]) == list(proteins)
    assert abs(len(split.test) - fraction * n) <= 0.51
    assert np.ptp(np.bincount(split.fold, minlength=folds)) <= 1


def test_a_homology_split_parts_no_similar_pair(source):
    families = find_families(source, EVERYONE, threshold=0.3)
    assert len(set(families)) == 18
    split = draw_split(EVERYONE, families, 0.5, folds=3, seed=0, repeat=1)
    side = np.full(len(EVERYONE), -1)
    side[split.train] = split.fold
    rows, columns = np.nonzero(smith_waterman(SEQUENCES, normalize=True) >= 0.3)
    assert (side[rows] == side[columns]).all()
    assert set(side) == {-1, 0, 1, 2}


def test_groups_follow_the_labelled_proteins_and_the_users_own_split():
    own = EVERYONE % 4 == 0
    first, second = category("a", LABELS[0]), category("b", LABELS[1])
    labels = labels_of(first, category("own", LABELS[0], test=own), second)
    splits, alone = (draw_splits(x, EVALUATION, InputLog()) for x in (labels, labels_of(second)))
    shared, private = splits.repeats
    assert [term.key for term in labels.terms_of(splits.labels.groups[0])] == ["a", "b"]
    assert len({tuple(split.test) for split in shared}) == 3
    np.testing.assert_array_equal(alone.repeats[0][1].test, shared[1].test)
    np.testing.assert_array_equal(splits.final[0].train, EVERYONE)
    assert [split.test.tolist() for split in private] == [np.flatnonzero(own).tolist()]


def test_small_or_one_sided_categories_are_skipped_with_the_reason():
    log, fine, rare = InputLog(), category("fine", LABELS[0]), category("rare", EVERYONE < 5)
    lopsided = category("all train", LABELS[0], test=LABELS[1])
    assert large_enough(labels_of(fine, rare), 3, log).terms == [fine.term]
    assert draw_splits(labels_of(fine, lopsided), EVALUATION, log).labels.terms == [fine.term]
    assert [entry.reason for entry in log.entries] == [
        "rare: too few examples: 5 positives and 139 negatives, of 6 needed",
        "all train: a split leaves no positives to test on",
    ]
    with pytest.raises(InputError, match=r"No category(?s:.*)5 positives"):
        large_enough(labels_of(rare), 3, log)
