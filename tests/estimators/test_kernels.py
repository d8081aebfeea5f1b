import numpy as np
import pytest
from scipy.linalg import sqrtm
from sklearn.datasets import make_classification
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from signpair import KernelLearningSVC, KernelRidgeClassifier, RepairedKernelSVC
from signpair.solvers.kernel_machines import kernel_logistics
from signpair.solvers.problem import Settings

X, Y = make_classification(80, 5, class_sep=1.5, random_state=0)
KERNEL = rbf_kernel(X)
NOISE = np.random.default_rng(0).normal(scale=0.05, size=KERNEL.shape)
NOISY = KERNEL + NOISE + NOISE.T
TRAIN, TEST = np.s_[:60, :60], np.s_[60:, :60]


@parametrize_with_checks(
    [RepairedKernelSVC(), KernelRidgeClassifier(), KernelLearningSVC("rekl", steps=3)]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("repair", ["denoise", "flip", "shift"])
def test_repairs_against_svc_on_kernels_made_without_an_eigenbasis(repair):
    S = NOISY[TRAIN]
    flipped = sqrtm(S @ S).real
    shifted = S - min(np.linalg.eigvals(S).real) * np.eye(60)
    kernel = {"denoise": (S + flipped) / 2, "flip": flipped, "shift": shifted}[repair]
    rows = NOISY[TEST] if repair == "shift" else NOISY[TEST] @ np.linalg.solve(S, kernel)
    expected = SVC(kernel="precomputed", C=3).fit(kernel, Y[:60]).decision_function(rows)
    found = RepairedKernelSVC(repair, C=3).fit(S, Y[:60]).decision_function(NOISY[TEST])
    assert found == pytest.approx(expected, abs=5e-3)


def test_kernel_ridge_against_scikit_learns():
    targets = 2.0 * Y[:60] - 1
    peer = KernelRidge(0.3, kernel="precomputed").fit(KERNEL[TRAIN], targets - targets.mean())
    found = KernelRidgeClassifier(0.3).fit(KERNEL[TRAIN], Y[:60]).decision_function(KERNEL[TEST])
    assert found == pytest.approx(peer.predict(KERNEL[TEST]) + targets.mean())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_kernel_logistic_on_a_linear_kernel_of_low_rank_is_logistic_regression(dtype):
    S, padded = (X @ X.T).astype(dtype), np.column_stack([X, np.ones(len(X))])
    fits = kernel_logistics(S[TRAIN].copy(), Y[None, :60] == 1, [10, 1])
    for fit, C in zip(fits, [0.1, 1], strict=True):
        peer = LogisticRegression(C=C, fit_intercept=False, tol=1e-10).fit(padded[:60], Y[:60])
        found = S[TEST] @ fit.weights + fit.intercept
        assert found == pytest.approx(peer.decision_function(padded[60:]), abs=0.03)
        assert 0 <= fit.gap <= 1e-5


def test_kernel_logistic_meets_a_tolerance_stricter_than_its_own():
    S, strict = KERNEL.astype(np.float32), Settings(tol=1e-9)
    (fit,) = kernel_logistics(S, Y[None] == 1, [0.1], settings=strict)
    assert fit.gap <= 1e-9


def test_kernel_logistic_on_an_indefinite_similarity_is_regression_on_its_denoised_features():
    values, vectors = np.linalg.eigh(NOISY[TRAIN])
    assert values.min() < -0.1
    to_features = vectors[:, values > 0] / np.sqrt(values[values > 0])
    padded = np.column_stack([NOISY[:, :60] @ to_features, np.ones(len(X))])
    peer = LogisticRegression(fit_intercept=False, tol=1e-10).fit(padded[:60], Y[:60])
    (fit,) = kernel_logistics(NOISY[TRAIN], Y[None, :60] == 1, [1], settings=Settings(tol=1e-10))
    scores = NOISY[TEST] @ fit.weights + fit.intercept
    assert scores == pytest.approx(peer.decision_function(padded[60:]), abs=1e-3)


def test_kernel_ridge_is_stable_where_alpha_cancels_an_eigenvalue():
    alpha = -np.linalg.eigvalsh(NOISY[TRAIN])[0]
    assert np.abs(KernelRidgeClassifier(alpha).fit(NOISY[TRAIN], Y[:60]).coef_).max() < 10


@pytest.mark.parametrize("method", ["eskl", "emkl", "rekl"])
def test_with_a_large_rho_kernel_learning_is_the_denoised_svm(method):
    scale = np.maximum(np.linalg.eigvalsh(NOISY[TRAIN]), 0).mean()
    peer = RepairedKernelSVC(C=1 / scale).fit(NOISY[TRAIN], Y[:60])
    model = KernelLearningSVC(method, rho=1e4, steps=100).fit(7 * NOISY[TRAIN], Y[:60])
    expected = peer.decision_function(NOISY[TEST])
    assert model.decision_function(7 * NOISY[TEST]) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("method", ["eskl", "emkl", "rekl"])
def test_several_similarities_in_a_grid_search_whatever_their_units_and_order(method):
    both = np.dstack([NOISY, rbf_kernel(X[::-1])])  # the second says nothing of the labels
    search = GridSearchCV(KernelLearningSVC(method, steps=5), {"rho": [1, 10]}, cv=2)
    assert search.fit(both[TRAIN], Y[:60]).score(both[TEST], Y[60:]) >= 0.85
    expected, other = search.decision_function(both[TEST]), both[..., ::-1] * [100, 0.1]
    found = search.best_estimator_.fit(other[TRAIN], Y[:60]).decision_function(other[TEST])
    assert found == pytest.approx(expected, abs=1e-2)
    with pytest.raises(ValueError, match="as many similarities"):
        search.predict(NOISY[TEST])


def test_too_many_items_are_refused_where_each_step_decomposes():
    for method in ("eskl", "emkl"):
        with pytest.raises(ValueError, match="80 training items, and the limit is 50"):
            KernelLearningSVC(method, max_samples=50).fit(NOISY, Y)
    assert KernelLearningSVC("rekl", steps=1, max_samples=50).fit(NOISY, Y).score(NOISY, Y) > 0.9
