import numpy as np
import pandas as pd
import pytest
from cafaeval.evaluation import cafa_eval
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from signpair.chosen.evaluate.significance import compare, holm
from signpair.evaluation import measures
from signpair.evaluation.auc import auc

seeds = st.integers(0, 10_000)


def scored(seed, shape=300, decimals=1):
    random = np.random.default_rng(seed)
    positive = random.random(shape) < 0.3
    return positive, np.round(random.uniform(0.01, 0.7, shape) + 0.25 * positive, decimals)


@given(seeds)
def test_auc_against_scikit_learn(seed):
    assert auc(*scored(seed)) == pytest.approx(roc_auc_score(*scored(seed)))


@given(seeds, st.sampled_from([0, 1, 12]))
def test_average_precision_and_the_roc_curve_against_scikit_learn(seed, decimals):
    positive, scores = scored(seed, decimals=decimals)
    expected = average_precision_score(positive, scores)
    assert measures.average_precision(positive, scores) == pytest.approx(expected)
    false, true, _ = roc_curve(positive, scores)
    points = np.append(false, np.linspace(0, 1, 101))
    rates = measures.true_positive_rates(positive, scores, points)
    assert rates == pytest.approx(np.interp(points, false, true))


@given(seeds)
def test_roc50_counts_positives_above_each_of_the_first_50_negatives(seed):
    positive, scores = scored(seed, decimals=12)
    above = [(scores[positive] > s).mean() for s in np.sort(scores[~positive])[::-1][:50]]
    assert measures.roc50(positive, scores) == pytest.approx(np.mean(above))


@given(seeds)
def test_calibration_error_against_scikit_learn(seed):
    positive, probabilities = scored(seed, decimals=12)
    observed, expected = calibration_curve(positive, probabilities, n_bins=10)
    counts = np.histogram(probabilities, 10, (0, 1))[0]
    error = np.average(np.abs(observed - expected), weights=counts[counts > 0])
    assert measures.calibration_error(positive, probabilities) == pytest.approx(error)


@pytest.mark.parametrize("seed", range(3))
def test_fmax_against_cafaeval(tmp_path, seed):
    positive, scores = scored(seed, (6, 40), decimals=2)
    terms = [f"GO:{number:07}" for number in range(1, 7)]
    stanzas = (f"[Term]\nid: {term}\nname: {term}\nnamespace: process\n\n" for term in terms)
    (tmp_path / "terms.obo").write_text("format-version: 1.2\n\n" + "".join(stanzas))
    pairs = pd.DataFrame(
        [(f"P{j}", terms[i], score + 0.005) for (i, j), score in np.ndenumerate(scores)]
    )
    (tmp_path / "runs").mkdir()
    pairs.to_csv(tmp_path / "runs/ours.tsv", sep="\t", header=False, index=False)
    pairs[positive.ravel()][[0, 1]].to_csv(tmp_path / "truth", sep="\t", header=False, index=False)
    table, _ = cafa_eval(
        *(str(tmp_path / name) for name in ("terms.obo", "runs", "truth")), n_cpu=1
    )
    assert measures.fmax(positive, scores) == pytest.approx(table["f"].max())


def test_one_category_has_no_fmax():
    assert np.isnan(measures.fmax(*scored(0, (1, 40))))


@given(seeds, st.integers(2, 15))
def test_paired_test_against_scipy_and_nadeau_bengios_formula(seed, repeats):
    ours, theirs = np.random.default_rng(seed).normal(0.7, 0.02, (2, repeats))
    found, expected = compare(ours - theirs, 0.25), stats.ttest_rel(ours, theirs)
    assert (found.t, found.p) == pytest.approx((expected.statistic, expected.pvalue))
    t = np.mean(ours - theirs) / np.sqrt((1 / repeats + 0.25) * np.var(ours - theirs, ddof=1))
    assert found.p_resampled == pytest.approx(2 * stats.t.cdf(-abs(t), repeats - 1))


def test_degenerate_comparisons():
    assert compare(np.zeros(5), 1) == (0, 0, 1, 1)
    assert compare(np.full(4, 0.25), 1).p == 0
    assert np.isnan(compare(np.array([0.1]), 1).p)


def test_holm_on_a_worked_example():
    adjusted = holm(np.array([0.01, 0.04, np.nan, 0.03, 0.005, 0.6]))
    np.testing.assert_allclose(adjusted, [0.04, 0.09, np.nan, 0.09, 0.025, 0.6])
