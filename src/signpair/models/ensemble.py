"""The ensemble: logistic regression with non-negative weights on its members' scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from signpair.arrays import Bools, Floats
from signpair.solvers.problem import Problem, Settings
from signpair.solvers.registry import choose_solver

LAMBDA_N = 1.0  # on standardised scores; it only keeps a separable category finite
INTERCEPT_SCALE = 10.0  # a long constant feature leaves the intercept all but unpenalised
SETTINGS = Settings(tol=1e-6, max_iter=5000)


@dataclass(frozen=True)
class Ensemble:
    """For one category: log-odds = intercept + <weights, the members' scores>."""

    weights: Floats
    intercept: float
    threshold: float  # the least probability that is a call; infinite if nothing is called
    gap: float

    @classmethod
    def fit(cls, out_of_fold: Floats, positive: Bools, precision: float) -> Self:
        """`out_of_fold` has a row for each member and a column for each training protein."""
        weights, intercept, gap = _logistic_regression(out_of_fold, positive)
        probabilities = cls(weights, intercept, np.inf, gap).probabilities(out_of_fold)
        return cls(weights, intercept, call_threshold(probabilities, positive, precision), gap)

    def probabilities(self, scores: Floats) -> Floats:
        probabilities: Floats = expit(self.intercept + (self.weights[:, None] * scores).sum(axis=0))
        return probabilities


def call_threshold(probabilities: Floats, positive: Bools, precision: float) -> float:
    """The lowest threshold whose calls reach `precision`, with one more false call counted.

    Picking the lowest of many thresholds flatters precision, most of all where calls are few. The
    extra false call is the usual correction from target-decoy searches.
    """
    order = np.argsort(-probabilities, kind="stable")
    ranked, hits = probabilities[order], np.cumsum(positive[order])
    ends_a_tie = np.append(ranked[1:] < ranked[:-1], True)
    enough = ends_a_tie & (hits / np.arange(2, len(ranked) + 2) >= precision)
    return float(ranked[enough].min(initial=np.inf))


def _logistic_regression(scores: Floats, positive: Bools) -> tuple[Floats, float, float]:
    means, spreads, n = scores.mean(axis=1), scores.std(axis=1), len(positive)
    spreads[spreads < 1e-12] = np.inf  # a constant member gets no weight
    X = np.column_stack([(scores.T - means) / spreads, np.full(n, INTERCEPT_SCALE)])
    signs = np.array([1] * len(scores) + [0], dtype=np.int8)
    targets = np.where(positive, 1.0, -1.0)
    problem = Problem(np.ascontiguousarray(X), targets, np.ones(n), signs, LAMBDA_N / n, "log_loss")
    solution = choose_solver("sdca", "log_loss")(problem, SETTINGS)
    weights = solution.w[:-1] / spreads
    return weights, float(solution.w[-1] * INTERCEPT_SCALE - weights @ means), solution.gap
