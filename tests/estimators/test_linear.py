import _thread
import gc
import signal
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, special
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC, LinearSVR

from convex import minimum, objective_at, random_problem
from signpair import SignConstrainedClassifier as Classifier
from signpair import SignConstrainedRegressor as Regressor
from signpair.solvers.registry import LOSSES, REGRESSION_LOSSES, SOLVERS

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 4))
response = X @ [2, -1, 1, 0] + rng.normal(size=60) + 0.5
two, three = (response > 0).astype(int), np.digitize(response, [-1, 1])
frame = pd.DataFrame(X, columns=["dose", "age", "height", "mass"])
TIGHT = {"alpha": 0.1, "tol": 1e-12, "max_iter": 100_000, "solver": "sdca"}
C = 1 / (0.1 * len(X))
PEER = {"C": C, "tol": 1e-9, "max_iter": 10**6, "random_state": 0}


@pytest.mark.parametrize(
    ("ours", "peer", "y"),
    [
        (Classifier(), LinearSVC(loss="hinge", **PEER), two),
        (Classifier(), LinearSVC(loss="hinge", **PEER), three),
        (Classifier(loss="squared_hinge"), LinearSVC(**PEER), three),
        (Classifier(loss="log_loss"), LogisticRegression(solver="liblinear", **PEER), two),
        (Classifier(loss="crammer_singer"), LinearSVC(multi_class="crammer_singer", **PEER), three),
        (Classifier(loss="softmax"), LogisticRegression(fit_intercept=False, **PEER), three),
        (Classifier(loss="softmax"), LogisticRegression(fit_intercept=False, **PEER), two),
        (Regressor(), Ridge(1 / C, fit_intercept=False), response),
        (Regressor(loss="absolute_error"), LinearSVR(fit_intercept=False, **PEER), response),
    ],
)
def test_without_signs_it_agrees_with_scikit_learn(ours, peer, y):
    ours.set_params(fit_intercept=peer.fit_intercept, **TIGHT).fit(X, y)
    assert_allclose(ours.coef_, peer.fit(X, y).coef_, atol=1e-4)
    assert_allclose(ours.intercept_, peer.intercept_, atol=1e-4)
    if hasattr(peer, "predict_proba"):
        assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-4)


@pytest.mark.parametrize("loss", LOSSES)
def test_it_minimises_the_documented_objective(loss):
    problem = random_problem(loss, n=80, quirks=["duplicate rows", "zero rows", "weights"])
    model = Classifier(smoothing=problem.smoothing, top_k=problem.top_k)
    model = Regressor() if loss in REGRESSION_LOSSES else model
    model.set_params(signs=problem.signs, loss=loss, **TIGHT)
    model.fit(problem.X, problem.targets, sample_weight=7 * problem.weights)
    value = objective_at(problem, model.coef_.reshape(problem.signs.shape))
    assert value == pytest.approx(minimum(problem), abs=1e-6)
    assert model.history_["objective"][-1] == pytest.approx(value)


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_keeps_the_signs_and_leaves_the_intercept_free(solver):
    model = Classifier([1, 1, -1, 0], solver=solver, alpha=0.3, fit_intercept=True, max_iter=2000)
    model.fit(X, response > 2)
    assert (model.coef_ * model.signs >= 0).all()
    assert_allclose(model.coef_[0, 1:3], 0, atol=5e-3)
    assert model.coef_[0, 0] > 0.1
    assert model.intercept_[0] < 0
    assert np.isnan(model.dual_gap_) == (solver in ("pegasos", "projected_gradient"))


def test_one_against_the_rest_fits_each_class_with_its_own_signs():
    signs = [[1, 1, 1, 1], [0, 0, 0, 0], [-1, -1, 1, 0]]
    model = Classifier(signs, loss="log_loss", **TIGHT).fit(X, three)
    alone = [clone(model).set_params(signs=signs[c]).fit(X, three == c) for c in range(3)]
    assert_allclose(model.coef_, [each.coef_[0] for each in alone], atol=1e-5)
    objectives = [each.history_["objective"][-1] for each in alone]
    assert model.history_["objective"][-1] == pytest.approx(np.mean(objectives))
    chances = special.expit(model.decision_function(X))
    assert_allclose(model.predict_proba(X), chances / chances.sum(axis=1, keepdims=True))


def test_only_log_losses_give_probabilities():
    assert not hasattr(Classifier(), "predict_proba")


def split_entries(dense):
    """A CSR matrix that stores each value as two halves."""
    n, d = dense.shape
    parts = np.tile(dense / 2, 2).ravel(), np.tile(np.arange(d), 2 * n), np.arange(n + 1) * 2 * d
    return sparse.csr_matrix(parts, shape=(n, d))


@pytest.mark.parametrize(
    "convert", [np.float32, np.asfortranarray, sparse.csr_array, sparse.coo_matrix, split_entries]
)
def test_the_form_of_the_matrix_does_not_matter(convert):
    model = Regressor([1, 1, 1, 0], fit_intercept=True, **TIGHT)
    expected = clone(model).fit(X, response).predict(X)
    assert_allclose(model.fit(convert(X), response).predict(convert(X)), expected, atol=1e-4)


def test_sparse_input_stays_sparse():
    n = 2000
    wide, y = sparse.eye_array(n, format="csr"), np.arange(n) % 2
    model = Classifier(solver="sdca", fit_intercept=True).fit(wide, y)  # compiles
    tracemalloc.start()
    model.fit(wide, y).predict(wide)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n


@pytest.mark.parametrize("signs", [{"height": -1, "age": 1}, pd.Series({"height": -1, "age": 1})])
def test_signs_by_name(signs):
    expected = Classifier([0, 1, -1, 0], alpha=0.1).fit(X, two).coef_
    assert_array_equal(Classifier(signs, alpha=0.1).fit(frame, two).coef_, expected)


def test_signs_by_name_can_differ_by_class():
    model = Classifier({"dose": [1, 0, -1]}, loss="softmax", **TIGHT).fit(frame, three)
    assert_array_equal(model.coef_[[0, 2], 0], 0)


def test_in_a_pipeline_and_a_grid_search():
    scaler = StandardScaler().set_output(transform="pandas")
    grid = {"signconstrainedclassifier__signs": [{"dose": -1}, {"dose": 1}]}
    search = GridSearchCV(make_pipeline(scaler, Classifier(alpha=0.1)), grid).fit(frame, two)
    assert search.best_estimator_[-1].signs == {"dose": 1}


def test_class_weights_multiply_sample_weights():
    weights = np.linspace(1, 2, len(X))
    balanced = weights / np.bincount(two, weights)[two]
    for class_weight, product in [({1: 3}, weights * (1 + 2 * two)), ("balanced", balanced)]:
        model = Classifier(class_weight=class_weight, **TIGHT).fit(X, two, weights)
        assert_allclose(model.coef_, Classifier(**TIGHT).fit(X, two, product).coef_, atol=1e-5)


def test_rows_that_differ_only_below_rounding_are_not_merged():
    rows = np.array([[1.0, 1e-20], [1.0, -1e-20]])
    assert Regressor(**TIGHT).fit(rows, [1, 1]).coef_[1] == pytest.approx(0, abs=1e-24)


@pytest.mark.parametrize("loss", REGRESSION_LOSSES)
def test_shifting_the_targets_moves_only_the_intercept(loss):
    model = Regressor([1, 1, 1, 0], loss=loss, fit_intercept=True, **TIGHT)
    near, far = (clone(model).fit(X, response + shift) for shift in (0, 1e6))
    assert_allclose(far.coef_, near.coef_, atol=1e-5)
    assert far.intercept_ - 1e6 == pytest.approx(near.intercept_, abs=1e-5)


@pytest.mark.parametrize(("loss", "y"), [("hinge", two), ("hinge", three), ("softmax", three)])
def test_a_warm_start_saves_iterations(loss, y):
    model = Classifier([1, 1, 0, 0], loss=loss, solver="sdca", alpha=0.02, tol=1e-6)
    cold = clone(model).fit(X, y)
    model.set_params(alpha=0.020001, warm_start=True).fit(X, y).set_params(alpha=0.02).fit(X, y)
    assert model.n_iter_ < cold.n_iter_ / 2
    assert_allclose(model.coef_, cold.coef_, atol=2e-2)


@pytest.mark.parametrize("data", [(X, 1 - two), (X[:30], two[:30]), (X[:, :2], two), (X, three)])
def test_a_warm_start_on_other_data_is_a_cold_one(data):
    model = Classifier(solver="sdca", alpha=0.1, warm_start=True)
    assert_array_equal(clone(model).fit(X, two).fit(*data).coef_, model.fit(*data).coef_)


@pytest.mark.parametrize("solver", ["sdca", "pegasos"])
def test_the_seed_decides_the_result(solver):
    model = Classifier(solver=solver, alpha=0.1, max_iter=100)
    first, again = (clone(model).fit(X, two).coef_ for _ in range(2))
    assert_array_equal(first, again)
    assert (model.set_params(random_state=1).fit(X, two).coef_ != first).any()


def test_an_unfinished_fit_warns_and_keeps_its_history():
    with pytest.warns(ConvergenceWarning, match="after 2 iterations") as caught:
        model = Classifier(tol=1e-9, max_iter=2).fit(X, three)
    assert caught[0].filename == __file__
    assert pd.DataFrame(model.history_).shape == (2, 2)
    assert model.history_["gap"][-1] == model.dual_gap_ > 1e-9


@pytest.fixture
def no_collection():
    """Python drops an interrupt that lands in a callback of the garbage collector."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_fit_can_be_interrupted(solver, no_collection):
    model = Classifier(solver=solver, alpha=1e-12, tol=0, max_iter=10**6)
    clone(model).set_params(tol=1e30, max_iter=1).fit(X, two)  # compiles
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, two)
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (Classifier(), (np.where(X > 2, np.nan, X), two), "NaN"),
        (Regressor(), (X, np.where(two, np.nan, 0)), "NaN"),
        (Classifier(), (X, np.ones(60)), "only one class"),
        (Classifier(), (X, two, two), "Only one class has any weight"),
        (Classifier(), (X, response), "continuous"),
        (Classifier(), (X, two, two - 0.5), "must not be negative"),
        (Classifier(class_weight={0: -1}), (X, two), "class_weight"),
        (Classifier([1, -1]), (X, two), r"shape \(2,\), but X has 4 features"),
        (Classifier(np.ones((2, 4))), (X, three), r"or have shape \(3, 4\)"),
        (Classifier([1, 0, 0, 2]), (X, two), "signs holds 2"),
        (Classifier([1, 0, 0, np.nan]), (X, two), "signs holds nan"),
        (Classifier(["+", "-", "+", "-"]), (X, two), r"signs holds '\+'"),
        (Classifier({"dose": 1}), (X, two), "DataFrame"),
        (Classifier({"does": 1}), (frame, two), "Did you mean 'dose'"),
        (Classifier({"dose": [1, 0]}), (frame, three), "each of the 3 classes"),
        (Classifier(frame.head(3) > 0), (frame, three), "cannot be a DataFrame"),
        (Classifier(loss="log_loss"), (X, two), "These go together"),
        (Classifier(loss="top_k_hinge", solver="sdca", top_k=3), (X, three), "only 3 classes"),
        (Classifier(alpha=0), (X, two), "alpha"),
        (Regressor(loss="hinge"), (X, response), "squared_error"),
    ],
)
def test_mistakes_get_a_clear_error(model, data, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*data)
