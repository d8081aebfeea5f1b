"""Linear classification and regression with a sign for each weight."""

from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from signpair.arrays import Floats, Ints
from signpair.errors import InputError
from signpair.estimators.duplicates import merge_duplicates
from signpair.estimators.linear_base import SignConstrainedModel
from signpair.estimators.parameters import (
    COUNT,
    NONE,
    POSITIVE,
    Rule,
    check_parameters,
    either,
    instance_of,
    one_of,
    sample_weights,
)
from signpair.solvers.problem import Problem
from signpair.solvers.registry import MULTICLASS_LOSSES, REGRESSION_LOSSES, choose_solver

TWO_CLASS_FORM = {"softmax": "log_loss", "crammer_singer": "hinge", "top_k_hinge": "hinge"}


class SignConstrainedClassifier(ClassifierMixin, SignConstrainedModel):  # type: ignore[misc]
    """A linear classifier whose weights keep the signs that you give them.

    With labels y_i of -1 and +1 (+1 for `classes_[1]`), and c_i the product of a row's sample
    weight and class weight, it minimises::

        (alpha / 2) (|w|^2 + b^2) + sum_i c_i loss(y_i, <w, x_i> + b) / sum_i c_i

    subject to `signs[h] * w[h] >= 0`. With three or more classes, a two-class loss fits each class
    against the rest, and a multiclass loss fits all rows of `coef_` in one such problem.

    Parameters
    ----------
    signs : array-like or dict, default=None
        For each feature +1 (weight >= 0), -1 (weight <= 0) or 0 (free); None leaves all free.
        A dict or Series names columns of a DataFrame and leaves the others free. With three or more
        classes, an array of shape (n_classes, n_features), or a list for a name, sets each class's
        signs in the order of `classes_`.
    alpha : float, default=1e-3
        The strength of the penalty. LinearSVC's C is 1 / (alpha * n_samples).
    loss : str, default="hinge"
        "hinge", "smoothed_hinge", "squared_hinge", "log_loss", "squared_error" or "absolute_error";
        or the multiclass "softmax", "crammer_singer" or "top_k_hinge", which for two classes mean
        "log_loss", "hinge" and "hinge".
    solver : str, default="frank_wolfe"
        "frank_wolfe" and "frank_wolfe_plain" take the hinge and the absolute error, "sdca" and
        "pegasos" every loss, and "projected_gradient" all but the multiclass ones.
    tol : float, default=1e-3
        Stop at this duality gap, which bounds the objective's distance from its minimum.
        "pegasos" and "projected_gradient" have no gap and always run `max_iter` passes.
    max_iter : int, default=1000
        The most iterations. Each makes at least one pass over the data.
    fit_intercept : bool, default=False
        Whether to fit b. It has no sign constraint and is penalised like a weight.
    class_weight : dict or "balanced", default=None
        A weight for each class.
    smoothing : float, default=1.0
        The width of the smoothed hinge's quadratic part.
    top_k : int, default=2
        The k of the top-k hinge, which must be below the number of classes.
    batch_size : int, default=10
        The rows in a step of "pegasos".
    warm_start : bool, default=False
        Start from the last fit, if that had the same rows, labels, weights and loss.
    random_state : int, RandomState or None, default=0
        The seed for the order in which rows are visited.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    coef_ : ndarray of shape (1, n_features) for two classes, else (n_classes, n_features)
    intercept_ : ndarray with an entry for each row of `coef_`
    n_iter_ : int
        The iterations run; for one against the rest, the most of any class.
    dual_gap_ : float
        The final duality gap, or NaN; for one against the rest, the largest of any class.
    history_ : dict
        Arrays "objective" and "gap", with an entry for each iteration; for one against the rest,
        the mean objective and the largest gap.

    Examples
    --------
    >>> X = [[2.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [-2.0, -1.0]]
    >>> model = SignConstrainedClassifier(signs=[1, -1]).fit(X, ["yes", "yes", "no", "no"])
    >>> model.coef_.round(1)
    array([[1., 0.]])
    >>> model.predict([[3.0, -5.0]]).tolist()
    ['yes']
    """

    _rules: ClassVar[dict[str, Rule]] = {
        **SignConstrainedModel._rules,
        "class_weight": either(instance_of(dict, "a dict"), one_of(["balanced"]), NONE),
        "smoothing": POSITIVE,
        "top_k": COUNT,
    }

    def __init__(
        self,
        signs: Any = None,
        *,
        alpha: float = 1e-3,
        loss: str = "hinge",
        solver: str = "frank_wolfe",
        tol: float = 1e-3,
        max_iter: int = 1000,
        fit_intercept: bool = False,
        class_weight: dict[Any, float] | str | None = None,
        smoothing: float = 1.0,
        top_k: int = 2,
        batch_size: int = 10,
        warm_start: bool = False,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.signs = signs
        self.alpha = alpha
        self.loss = loss
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.smoothing = smoothing
        self.top_k = top_k
        self.batch_size = batch_size
        self.warm_start = warm_start
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # A hyperplane through the origin cannot favour one class everywhere, whatever its weight.
        tags.classifier_tags.poor_score = not self.fit_intercept
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to an array, DataFrame or sparse matrix X and its labels y."""
        check_parameters(self, self._rules)
        solve = choose_solver(self.solver, self.loss)
        X, y = self._training_data(X, y)
        classes, labels = class_labels(y)
        weights = sample_weights(sample_weight, len(y))
        if self.class_weight is not None:
            weights = weights * self._class_weights(classes, y, weights)[labels]
        if np.ptp(labels[weights > 0]) == 0:
            raise InputError("Only one class has any weight, but a classifier needs two or more.")
        X, targets, weights = merge_duplicates(X, labels.astype(np.float64), weights)
        X, signs = self._with_intercept(X, self._signs(len(classes) if len(classes) > 2 else 1))
        problems = self._problems(X, targets, weights / weights.mean(), signs)
        if problems[0].loss != self.loss:
            solve = choose_solver(self.solver, problems[0].loss)
        self.coef_, self.intercept_ = self._solve(solve, problems)
        self.classes_ = classes
        return self

    def decision_function(self, X: Any) -> Floats:
        """Score each row for each class; with two classes, only for `classes_[1]`."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> Any:
        """Return the class with the highest score."""
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    @available_if(lambda self: self.loss in ("log_loss", "softmax"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Return each class's probability. Those of one against the rest are scaled to sum to 1."""
        scores = self.decision_function(X)
        if scores.ndim == 1:
            scores = np.column_stack([np.zeros_like(scores), scores])
        elif self.loss == "log_loss":
            scores = special.log_expit(scores)
        return np.asarray(special.softmax(scores, axis=1))

    def _class_weights(self, classes: Any, y: Any, weights: Floats) -> Floats:
        if self.class_weight == "balanced":
            totals = np.bincount(np.searchsorted(classes, y), weights)
            return np.asarray(np.divide(1, totals, out=np.zeros_like(totals), where=totals > 0))
        by_class: Floats = compute_class_weight(self.class_weight, classes=classes, y=y)
        if not (np.isfinite(by_class).all() and by_class.min() >= 0 and by_class.any()):
            raise InputError(f"class_weight is {self.class_weight}, but weights must be positive.")
        return by_class

    def _problems(self, X: Any, labels: Floats, weights: Floats, signs: Ints) -> list[Problem]:
        joint = Problem(
            X, labels, weights, signs, float(self.alpha), self.loss, self.smoothing, self.top_k
        )
        if len(signs) > 1 and self.loss in MULTICLASS_LOSSES:
            if self.loss == "top_k_hinge" and self.top_k >= len(signs):
                raise InputError(f"top_k is {self.top_k}, but y has only {len(signs)} classes.")
            return [joint]
        loss = TWO_CLASS_FORM.get(self.loss, self.loss)
        return [
            replace(joint, targets=np.where(labels == label, 1.0, -1.0), signs=row, loss=loss)
            for label, row in enumerate(signs, start=1 if len(signs) == 1 else 0)
        ]


class SignConstrainedRegressor(RegressorMixin, SignConstrainedModel):  # type: ignore[misc]
    """Linear regression whose weights keep the signs that you give them.

    With sample weights c_i it minimises::

        (alpha / 2) (|w|^2 + (b - m)^2) + sum_i c_i loss(y_i - <w, x_i> - b) / sum_i c_i

    subject to `signs[h] * w[h] >= 0`. Without an intercept, b = m = 0. With one, m is the best
    constant prediction: the weighted mean of y, or its weighted median under the absolute error.
    So adding a constant to y changes only b, and on centred features the squared error's intercept
    is not shrunk at all.

    Parameters
    ----------
    signs : array-like or dict, default=None
        For each feature +1 (weight >= 0), -1 (weight <= 0) or 0 (free); None leaves all free.
        A dict or Series names columns of a DataFrame and leaves the others free.
    alpha : float, default=1e-3
        The strength of the penalty. Ridge's alpha is this one times n_samples.
    loss : {"squared_error", "absolute_error"}, default="squared_error"
        r^2 / 2 or |r|, for a residual r.
    solver : str, default="sdca"
        "sdca", "pegasos" or "projected_gradient"; for the absolute error also "frank_wolfe" or
        "frank_wolfe_plain".
    tol : float, default=1e-3
        Stop at this duality gap. It has the objective's units, so lower it for small targets.
        "pegasos" and "projected_gradient" have no gap and always run `max_iter` passes.
    max_iter : int, default=1000
        The most iterations. Each makes at least one pass over the data.
    fit_intercept : bool, default=False
        Whether to fit b. It has no sign constraint.
    batch_size : int, default=10
        The rows in a step of "pegasos".
    warm_start : bool, default=False
        Start from the last fit, if that had the same rows, targets, weights and loss.
    random_state : int, RandomState or None, default=0
        The seed for the order in which rows are visited.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
    intercept_ : float
    n_iter_ : int
    dual_gap_ : float
        The final duality gap, or NaN.
    history_ : dict
        Arrays "objective" and "gap", with an entry for each iteration.

    Examples
    --------
    >>> X = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
    >>> model = SignConstrainedRegressor(signs=[1, 1], fit_intercept=True)
    >>> model.fit(X, [1001, 1003, 997, 999]).coef_.round(1)
    array([2., 0.])
    >>> round(model.intercept_)
    1000
    """

    _rules: ClassVar[dict[str, Rule]] = {
        **SignConstrainedModel._rules,
        "loss": one_of(REGRESSION_LOSSES),
    }

    def __init__(
        self,
        signs: Any = None,
        *,
        alpha: float = 1e-3,
        loss: str = "squared_error",
        solver: str = "sdca",
        tol: float = 1e-3,
        max_iter: int = 1000,
        fit_intercept: bool = False,
        batch_size: int = 10,
        warm_start: bool = False,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.signs = signs
        self.alpha = alpha
        self.loss = loss
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.fit_intercept = fit_intercept
        self.batch_size = batch_size
        self.warm_start = warm_start
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to an array, DataFrame or sparse matrix X and its targets y."""
        check_parameters(self, self._rules)
        solve = choose_solver(self.solver, self.loss)
        X, y = self._training_data(X, y, y_numeric=True)
        weights = sample_weights(sample_weight, len(y))
        X, y, weights = merge_duplicates(X, y.astype(np.float64), weights)
        X, (signs,) = self._with_intercept(X, self._signs(1))
        centre = self._best_constant(y, weights) if self.fit_intercept else 0.0
        weights = weights / weights.mean()
        problem = Problem(X, y - centre, weights, signs, float(self.alpha), self.loss)
        (self.coef_,), (offset,) = self._solve(solve, [problem])
        self.intercept_ = float(centre + offset)
        return self

    def predict(self, X: Any) -> Floats:
        """Return X coef_ + intercept_."""
        return self._scores(X)[:, 0]

    def _best_constant(self, y: Floats, weights: Floats) -> float:
        if self.loss == "absolute_error":
            return float(np.quantile(y, 0.5, weights=weights, method="inverted_cdf"))
        return float(np.average(y, weights=weights))


def class_labels(y: Any) -> tuple[Any, Ints]:
    """Return the sorted classes, and each row's place among them."""
    if y.dtype == object or len(classes := np.unique(y)) > 2:
        check_classification_targets(y)  # slow, and any two numbers make fine labels
        classes = np.unique(y)
    if len(classes) < 2:
        raise InputError(f"y has only one class, {classes.tolist()[0]!r}, but needs two or more.")
    return classes, np.searchsorted(classes, y)
