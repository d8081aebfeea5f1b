"""What the sign-constrained classifier and regressor share."""

import hashlib
import warnings
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import assert_all_finite, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from signpair.arrays import Floats, Ints
from signpair.estimators.parameters import (
    BOOLEAN,
    COUNT,
    NAME,
    NOT_NEGATIVE,
    POSITIVE,
    RANDOM_STATE,
    Rule,
)
from signpair.estimators.signs import sign_matrix
from signpair.solvers.problem import Problem, Settings, Solution
from signpair.solvers.registry import Solver
from signpair.solvers.rows import as_rows, scores, squared_norms

MATRIX: dict[str, Any] = {"accept_sparse": "csr", "dtype": (np.float64, np.float32), "order": "C"}


class SignConstrainedModel(BaseEstimator):  # type: ignore[misc]  # scikit-learn has no types
    _rules: ClassVar[dict[str, Rule]] = {
        "alpha": POSITIVE,
        "loss": NAME,
        "solver": NAME,
        "tol": NOT_NEGATIVE,
        "max_iter": COUNT,
        "fit_intercept": BOOLEAN,
        "batch_size": COUNT,
        "warm_start": BOOLEAN,
        "random_state": RANDOM_STATE,
    }

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _training_data(self, X: Any, y: Any, **options: Any) -> tuple[Any, Any]:
        options |= {"skip_check_array": _needs_no_conversion(X, y), "ensure_all_finite": False}
        X, y = validate_data(self, X, y, **MATRIX, **options)
        if not np.isfinite(squared_norms(as_rows(X), len(y)).sum()):  # a third of sklearn's time
            assert_all_finite(X, estimator_name=type(self).__name__, input_name="X")
        if sparse.issparse(X) and not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        return X, y

    def _signs(self, n_outputs: int) -> Ints:
        names = getattr(self, "feature_names_in_", None)
        return sign_matrix(self.signs, (n_outputs, self.n_features_in_), names)

    def _with_intercept(self, X: Any, signs: Ints) -> tuple[Any, Ints]:
        """Add a last column of ones, whose free weight is the intercept."""
        if not self.fit_intercept:
            return X, signs
        ones = np.ones((X.shape[0], 1), X.dtype)
        X = sparse.hstack([X, type(X)(ones)]) if sparse.issparse(X) else np.hstack([X, ones])
        return X, np.pad(signs, [(0, 0), (0, 1)])

    def _solve(self, solve: Solver, problems: list[Problem]) -> tuple[Floats, Floats]:
        """Solve, record how it went, and return the weights and intercepts, a row an output."""
        seed = _seed(self.random_state)
        settings = Settings(float(self.tol), int(self.max_iter), seed, int(self.batch_size))
        earlier = getattr(self, "_solved", {}) if self.warm_start else {}
        keys = [_warm_start_key(problem) for problem in problems]
        solutions = [
            solve(problem, settings, earlier.get(key))
            for problem, key in zip(problems, keys, strict=True)
        ]
        self._solved = dict(zip(keys, solutions, strict=True))
        self._record(solutions)
        w = np.vstack([solution.w for solution in solutions])
        return (w[:, :-1].copy(), w[:, -1].copy()) if self.fit_intercept else (w, np.zeros(len(w)))

    def _record(self, solutions: list[Solution]) -> None:
        self.n_iter_ = max(solution.n_iter for solution in solutions)
        self.dual_gap_ = float(np.max([solution.gap for solution in solutions]))
        self.history_ = _combined_history(solutions)
        if self.dual_gap_ > self.tol:
            warnings.warn(
                f"The duality gap is {self.dual_gap_:.3g} after {self.n_iter_} iterations, above "
                f"tol={self.tol:g}. Scale the data, or raise max_iter or alpha.",
                ConvergenceWarning,
                stacklevel=4,
            )

    def _scores(self, X: Any) -> Floats:
        """Return X coef_' + intercept_, with a column for each output."""
        check_is_fitted(self, "coef_")
        X = validate_data(self, X, reset=False, **MATRIX)
        columns = [scores(as_rows(X), X.shape[0], w) for w in np.atleast_2d(self.coef_)]
        return np.asarray(np.column_stack(columns) + self.intercept_)


def _needs_no_conversion(X: Any, y: Any) -> bool:
    """Tell whether scikit-learn's checks can be skipped, which take as long as a small fit."""
    dense = type(X) is np.ndarray and X.flags.c_contiguous
    if not (dense or (sparse.issparse(X) and X.format == "csr")) or type(y) is not np.ndarray:
        return False
    shapes_fit = X.ndim == 2 and min(X.shape) > 0 and y.shape == X.shape[:1]
    numbers = X.dtype in MATRIX["dtype"] and y.dtype.kind in "biuf"
    return bool(shapes_fit and numbers and np.isfinite(y).all())


def _seed(random_state: Any) -> int:
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def _warm_start_key(problem: Problem) -> tuple[object, ...]:
    """Return what fixes the dual's feasible set. X, lambda and the signs are free to change."""
    labels = hashlib.sha256(problem.targets.tobytes() + problem.weights.tobytes()).digest()
    return problem.loss, problem.top_k, problem.signs.shape, labels


def _combined_history(solutions: list[Solution]) -> dict[str, Floats]:
    """Return the mean objective and the largest gap. A solved problem keeps its last values."""
    length = max(len(solution.history) for solution in solutions)
    padded = [s.history + s.history[-1:] * (length - len(s.history)) for s in solutions]
    objectives, gaps = np.array(padded).T
    return {"objective": objectives.mean(axis=1), "gap": gaps.max(axis=1)}
