"""The hard-margin kernel SVM, fitted by multiplicative updates (Sha, Saul and Lee 2002)."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_kernels
from sklearn.utils.validation import check_is_fitted, validate_data

from signpair.arrays import Floats
from signpair.errors import InputError
from signpair.estimators.linear import class_labels
from signpair.estimators.parameters import (
    COUNT,
    NONE,
    POSITIVE,
    Rule,
    check_parameters,
    either,
    number_below,
    one_of,
)
from signpair.solvers.multiplicative import OUT_OF_ITERATIONS, UNBOUNDED, solve_nonnegative_qp

WARNINGS = {
    OUT_OF_ITERATIONS: "The classes can be separated, but max_iter updates did not reach the "
    "widest margin. Raise max_iter or tol.",
    UNBOUNDED: "This kernel cannot separate the classes, so no hard-margin SVM exists and the "
    "model is only the last iterate. Use a richer kernel or a soft margin.",
}


class HardMarginSVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The widest-margin hyperplane through the origin of a kernel's space, for two classes.

    With labels y_i of -1 and +1 (+1 for `classes_[1]`) it minimises, over a >= 0::

        sum_ij a_i a_j y_i y_j K(x_i, x_j) / 2 - sum_i a_i

    Parameters
    ----------
    kernel : {"rbf", "poly", "linear", "precomputed"}, default="rbf"
        exp(-gamma |x - z|^2), (gamma <x, z> + 1)^degree, <x, z>, or X holds the kernel's values.
    gamma : float, default=None
        None means 1 / n_features.
    degree : int, default=3
    tol : float, default=1e-3
        Stop when every training margin is at least 1 - tol, and every row whose margin is above
        1 + tol has a_i K(x_i, x_i) <= tol.
    max_iter : int, default=10000
        The most updates. Each takes O(n_samples^2).

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
    support_ : ndarray
        The training rows whose a_i is not negligible.
    support_vectors_ : ndarray or sparse matrix
        Those rows of X.
    dual_coef_ : ndarray
        Their a_i y_i.
    n_iter_ : int
    separable_ : bool
        False, with a ConvergenceWarning, if no hyperplane in the kernel's space clears every row
        by a millionth of that row's length.

    Examples
    --------
    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
    >>> HardMarginSVC(gamma=1.0).fit(X, y).decision_function(X).round(2)
    array([-1., -1.,  1.,  1.])
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "kernel": one_of(["rbf", "poly", "linear", "precomputed"]),
        "gamma": either(POSITIVE, NONE),
        "degree": COUNT,
        "tol": number_below(1, "a number of 0 or more, and below 1"),
        "max_iter": COUNT,
    }

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        gamma: float | None = None,
        degree: int = 3,
        tol: float = 1e-3,
        max_iter: int = 10_000,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.tol = tol
        self.max_iter = max_iter

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to the rows of X, or to their square kernel matrix, and their labels y."""
        check_parameters(self, self._rules)
        X, y = self._validated(X, y)
        classes, labels = class_labels(y)
        if len(classes) > 2:
            raise InputError("Only binary classification is supported. Use OneVsRestClassifier.")
        targets = 2.0 * labels - 1.0
        A = targets[:, None] * self._kernel(X, X) * targets
        result = solve_nonnegative_qp(A, -np.ones(len(A)), tol=self.tol, max_iter=self.max_iter)
        self.classes_, self.n_iter_ = classes, result.nit
        self.separable_ = result.status != UNBOUNDED
        self.support_ = np.flatnonzero(result.x)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = (result.x * targets)[self.support_]
        if not result.success:
            warnings.warn(WARNINGS[result.status], ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Return each row's score, which is positive for `classes_[1]`."""
        check_is_fitted(self)
        X = self._validated(X, reset=False)
        if self.kernel == "precomputed" or not self.support_.size:
            return np.asarray(X[:, self.support_] @ self.dual_coef_)
        return np.asarray(self._kernel(X, self.support_vectors_) @ self.dual_coef_)

    def predict(self, X: Any) -> Any:
        """Return the class on each row's side of the hyperplane."""
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]

    def _validated(self, *data: Any, reset: bool = True) -> Any:
        formats = self.kernel != "precomputed" and "csr"
        return validate_data(self, *data, reset=reset, accept_sparse=formats, dtype=np.float64)

    def _kernel(self, X: Any, Z: Any) -> Any:
        options = {"gamma": self.gamma, "degree": self.degree}
        return pairwise_kernels(X, Z, metric=self.kernel, filter_params=True, **options)
