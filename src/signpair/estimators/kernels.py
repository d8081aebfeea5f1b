"""The kernel machines as scikit-learn classifiers of a precomputed similarity."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from signpair.arrays import Bools, Floats
from signpair.errors import InputError
from signpair.estimators.linear import SignConstrainedClassifier, class_labels
from signpair.estimators.pairwise import check_square, memberships
from signpair.estimators.parameters import (
    COUNT,
    POSITIVE,
    Rule,
    check_parameters,
    one_of,
)
from signpair.solvers.kernel_learning import KERNEL_SETS, Learning
from signpair.solvers.kernel_machines import (
    REPAIRS,
    Machines,
    kernel_ridges,
    learnt_svms,
    repaired_svms,
)
from signpair.solvers.kernel_sets import LOSSES


class _SimilarityClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    _rules: ClassVar[dict[str, Rule]]
    _takes_several = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to the square similarity X of the training items, and their labels y."""
        check_parameters(self, self._rules)
        X, y = validate_data(self, X, y, dtype=np.float64, allow_nd=self._takes_several)
        check_square(X, y)
        self.classes_, _ = class_labels(y)
        machines = self._machines(_side_by_side(X), memberships(y, self.classes_))
        self.coef_, self.intercept_, _ = map(np.array, zip(*machines, strict=True))
        return self

    def decision_function(self, X: Any) -> Floats:
        """Score each row for each class; with two classes, only for `classes_[1]`."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64, allow_nd=self._takes_several)
        if (rows := _side_by_side(X)).shape[1] != self.coef_.shape[1]:
            raise InputError(f"X has the shape {X.shape}. Give as many similarities as in fit.")
        scores: Floats = rows @ self.coef_.T + self.intercept_
        return scores.ravel() if len(self.coef_) == 1 else scores

    predict = SignConstrainedClassifier.predict

    @abstractmethod
    def _machines(self, S: Floats, labels: Bools) -> Machines: ...


class RepairedKernelSVC(_SimilarityClassifier):
    """scikit-learn's SVC on a similarity whose negative eigenvalues have been repaired.

    Parameters
    ----------
    repair : {"denoise", "flip", "shift"}, default="denoise"
        Set negative eigenvalues to zero, take their absolute values, or raise all eigenvalues
        until none is negative.
    C : float, default=1.0
        As in SVC.

    Attributes
    ----------
    classes_ : ndarray
        Three or more are each fitted against the rest.
    coef_, intercept_ : ndarray
        An item's scores are `coef_ @ similarities + intercept_`.

    Examples
    --------
    >>> S = [[1, 2, 0, 0], [2, 1, 0, 0], [0, 0, 1, 2], [0, 0, 2, 1]]
    >>> RepairedKernelSVC("flip").fit(S, list("aabb")).predict([[0, 0.1, 1, 0.5]]).tolist()
    ['b']
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "repair": one_of(REPAIRS),
        "C": POSITIVE,
    }

    def __init__(self, repair: str = "denoise", *, C: float = 1.0) -> None:
        self.repair = repair
        self.C = C

    def _machines(self, S: Floats, labels: Bools) -> Machines:
        return repaired_svms(S, labels, [1 / self.C], repair=self.repair)


class KernelRidgeClassifier(_SimilarityClassifier):
    """Kernel ridge regression of the labels -1 and +1, about their mean, on a denoised similarity.

    Parameters
    ----------
    alpha : float, default=1.0
        What is added to the kernel's diagonal, as in scikit-learn's KernelRidge.

    Attributes
    ----------
    classes_, coef_, intercept_
        As in RepairedKernelSVC.
    """

    _rules: ClassVar[dict[str, Rule]] = {"alpha": POSITIVE}

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def _machines(self, S: Floats, labels: Bools) -> Machines:
        return kernel_ridges(S, labels, [self.alpha])


class KernelLearningSVC(_SimilarityClassifier):
    """An SVM that learns its kernel from one or more similarities (Kundu et al. 2010).

    Give several similarities along a third axis, as `numpy.dstack` does.

    Parameters
    ----------
    method : {"eskl", "emkl", "rekl"}, default="eskl"
        Learn one kernel near all similarities; one near each, and their mixture; or the same with
        each kernel keeping its similarity's eigenvectors.
    loss : {"squared", "absolute", "frobenius"}, default="squared"
        Of the difference between a kernel and a similarity: the sum of squares, the sum of
        absolute values, or the root of the sum of squares. REKL takes it of the eigenvalues.
    rho : float, default=1.0
        The weight of that loss.
    C : float, default=1.0
        As in SVC.
    steps : int, default=50
        Of mirror descent. The best iterate is kept.
    max_samples : int, default=1000
        ESKL and EMKL refuse more training items, since each step takes an eigendecomposition.

    Attributes
    ----------
    classes_, coef_, intercept_
        As in RepairedKernelSVC. `coef_` has the weights of each similarity side by side.
    """

    _takes_several = True
    _rules: ClassVar[dict[str, Rule]] = {
        "method": one_of(KERNEL_SETS),
        "loss": one_of(LOSSES),
        "rho": POSITIVE,
        "C": POSITIVE,
        "steps": COUNT,
        "max_samples": COUNT,
    }

    def __init__(
        self,
        method: str = "eskl",
        *,
        loss: str = "squared",
        rho: float = 1.0,
        C: float = 1.0,
        steps: int = 50,
        max_samples: int = 1000,
    ) -> None:
        self.method = method
        self.loss = loss
        self.rho = rho
        self.C = C
        self.steps = steps
        self.max_samples = max_samples

    def _machines(self, S: Floats, labels: Bools) -> Machines:
        if self.method != "rekl" and len(S) > self.max_samples:
            raise InputError(
                f"{self.method} takes time in the cube of its {len(S):,} training items, and the "
                f"limit is {self.max_samples:,}. Use method='rekl', or raise max_samples."
            )
        learning = Learning(self.loss, self.rho, self.steps)
        return learnt_svms(S, labels, [1 / self.C], method=self.method, learning=learning)


def _side_by_side(X: Floats) -> Floats:
    if X.ndim > 3:
        raise InputError(f"X has {X.ndim} axes. Give items, training items and similarities.")
    return np.atleast_3d(X).transpose(0, 2, 1).reshape(len(X), -1)
