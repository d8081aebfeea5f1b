"""SVM-pairwise as a scikit-learn classifier."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import StratifiedKFold
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from signpair.arrays import Bools, Floats, Ints
from signpair.errors import InputError
from signpair.estimators.calibration import Calibration
from signpair.estimators.linear import SignConstrainedClassifier, class_labels
from signpair.estimators.parameters import (
    BOOLEAN,
    NONE,
    POSITIVE,
    Rule,
    check_parameters,
    either,
    one_of,
    sample_weights,
)
from signpair.methods import FEATURE_MAPS
from signpair.methods.features import FeatureMap, label_signs

THRESHOLD_FOLDS = 5
_HANDED_ON = ("loss", "solver", "tol", "max_iter", "fit_intercept", "class_weight", "random_state")


class PairwiseClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A linear classifier on an item's similarities to the training items.

    `fit` takes the square matrix of scores among the training items, and the other methods take a
    row for each new item against those. Cross-validation slices a square matrix accordingly.

    The decision threshold is learnt: on held-out folds, it calls as large a share of the items
    positive as truly are. Zero would not do, because centred features push it toward the rare
    class. Three or more classes are each fitted against the rest. `predict_proba` is calibrated
    on the same held-out scores.

    Parameters
    ----------
    sign_constrained : bool, default=True
        Keep the weight of a positive training item >= 0, and that of a negative one <= 0.
    features : {"log", "cosine", "identity"}, default="log"
        "log" takes raw scores of 0 or more, and "cosine" takes scores that are already normalised,
        as by `smith_waterman(..., normalize=True)`. Both centre and scale them. "identity" uses
        the scores as they are, and so is the only one that takes a sparse matrix.
    alpha : float, default=None
        The strength of the penalty. None is 1 / n_samples, which is near the best on proteins.
    loss, solver, tol, max_iter, fit_intercept, class_weight, warm_start, random_state
        As in SignConstrainedClassifier.

    Attributes
    ----------
    classes_, coef_, n_iter_, dual_gap_, history_
        As in SignConstrainedClassifier. `coef_` has a column for each training item.
    intercept_ : ndarray with an entry for each row of `coef_`
        It includes the learnt threshold, so that the decision function changes sign there.

    Examples
    --------
    >>> from signpair import smith_waterman
    >>> known = ["MKWVTFISL", "MKWVTFLSL", "MKWVSFISL", "GHHEAEPCY", "GHHEAEPCF", "GHHDAEPCY"]
    >>> model = PairwiseClassifier().fit(smith_waterman(known), ["a", "a", "a", "b", "b", "b"])
    >>> model.predict(smith_waterman(["MKWITFISLL", "GHHEADPCDY"], known)).tolist()
    ['a', 'b']
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "sign_constrained": BOOLEAN,
        "features": one_of(FEATURE_MAPS),
        "alpha": either(POSITIVE, NONE),
        **{name: SignConstrainedClassifier._rules[name] for name in (*_HANDED_ON, "warm_start")},
    }

    def __init__(
        self,
        sign_constrained: bool = True,
        *,
        features: str = "log",
        alpha: float | None = None,
        loss: str = "hinge",
        solver: str = "frank_wolfe",
        tol: float = 1e-3,
        max_iter: int = 1000,
        fit_intercept: bool = False,
        class_weight: dict[Any, float] | str | None = None,
        warm_start: bool = False,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.sign_constrained = sign_constrained
        self.features = features
        self.alpha = alpha
        self.loss = loss
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = True
        tags.input_tags.positive_only = self.features == "log"
        tags.input_tags.sparse = self.features == "identity"
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to the square matrix X of scores among the training items, and their labels y."""
        check_parameters(self, self._rules)
        X, y = validate_data(self, X, y, **self._matrix_rules())
        check_square(X, y)
        self.classes_, labels = class_labels(y)
        weights = sample_weights(sample_weight, len(y))
        if not (self.warm_start and hasattr(self, "_linear")):
            self._linear = SignConstrainedClassifier(warm_start=True)
        self._feature_map = self._fit_linear(self._linear, X.copy(), y, weights)
        weights_by_class = weights * compute_sample_weight(self.class_weight, y)
        self._folds = min(THRESHOLD_FOLDS, int(np.bincount(labels, weights > 0).min()))
        held_out = self._held_out_scores(X, y, labels, weights).reshape(len(y), -1)
        thresholds = [
            _matching_threshold(scores, positive, weights_by_class)
            for scores, positive in zip(held_out.T, memberships(y, self.classes_), strict=True)
        ]
        self.intercept_ = self._linear.intercept_ - thresholds
        self._calibration = Calibration.fit(held_out - thresholds, labels, weights_by_class)
        for name in ("coef_", "n_iter_", "dual_gap_", "history_"):
            setattr(self, name, getattr(self._linear, name))
        return self

    def decision_function(self, X: Any) -> Floats:
        """Score each row for each class; with two classes, only for `classes_[1]`."""
        check_is_fitted(self, "coef_")
        X = validate_data(self, X, reset=False, copy=True, **self._matrix_rules())
        scores = self._linear.decision_function(self._feature_map.transform(X))
        return np.asarray(scores + (self.intercept_ - self._linear.intercept_))

    predict = SignConstrainedClassifier.predict

    def predict_proba(self, X: Any) -> Floats:
        """Return the probabilities, (n_rows, n_classes), under the sample and class weights.

        The predicted class always has the highest. Where calibration puts others above it, it
        shares equally with them, so a probability of 0.5 for both of two classes marks a doubt.
        """
        scores = self.decision_function(X)
        if not hasattr(self, "_calibration"):
            raise NotFittedError(
                "This PairwiseClassifier was fitted by signpair 0.1.0, which did not calibrate "
                "probabilities. Fit it again to use predict_proba."
            )
        if self._folds < 2:
            warnings.warn(
                "A class has fewer than two training items, so none could be held out and the "
                "probabilities are too confident. Remove that class or add to it, and fit again.",
                stacklevel=2,
            )
        return self._calibration.probabilities(scores.reshape(len(scores), -1))

    def _matrix_rules(self) -> dict[str, Any]:
        accept_sparse = "csr" if self.features == "identity" else False
        return {"accept_sparse": accept_sparse, "dtype": (np.float64, np.float32), "order": "C"}

    def _fit_linear(
        self, linear: SignConstrainedClassifier, scores: Any, y: Any, weights: Floats
    ) -> FeatureMap:
        feature_map, X = FeatureMap.fit_transform(self.features, scores)
        positives = memberships(y, self.classes_)
        signs = np.squeeze(label_signs(positives)) if self.sign_constrained else None
        handed_on = {name: getattr(self, name) for name in _HANDED_ON}
        linear.set_params(signs=signs, alpha=self.alpha or 1 / len(y), **handed_on)
        linear.fit(X, y, weights)
        return feature_map

    def _held_out_scores(self, S: Any, y: Any, labels: Ints, weights: Floats) -> Floats:
        """Score items out of fold, since a training row holds the item's score against itself."""
        if self._folds < 2:
            return self._linear.decision_function(self._feature_map.transform(S.copy()))
        scores = np.zeros((len(y), len(self._linear.coef_))).squeeze()
        items = np.flatnonzero(weights)
        for train, held in StratifiedKFold(self._folds).split(items, labels[items]):
            train, held, linear = items[train], items[held], clone(self._linear)
            training = S[np.ix_(train, train)]
            feature_map = self._fit_linear(linear, training, y[train], weights[train])
            scores[held] = linear.decision_function(feature_map.transform(S[np.ix_(held, train)]))
        return scores


def check_square(X: Any, y: Any) -> None:
    if X.shape[0] != X.shape[1] or len(set(y)) < 2:
        # One message for both, since scikit-learn's check of a single feature gives an
        # estimator like this a y of one class, and then looks for n_features in the error.
        raise InputError(
            f"Got n_samples={len(y)}, n_features={X.shape[1]} and {len(set(y))} class(es). "
            "X must be square, and y must have more than one class."
        )


def memberships(y: Any, classes: Any) -> Bools:
    """Mark the items that are positives, with a row for each output."""
    return np.array([y == label for label in (classes[1:] if len(classes) == 2 else classes)])


def _matching_threshold(scores: Floats, positive: Bools, weights: Floats) -> float:
    """Find the midpoint of two scores that has as much weight above it as the positives have."""
    order = np.argsort(-scores, kind="stable")
    middles = np.cumsum(weights[order]) - weights[order] / 2
    return float(np.interp(weights @ positive, middles, scores[order]))
