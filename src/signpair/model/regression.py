"""Logistic regression with non-negative weights, by which both jobs combine their members."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from signpair.arrays import Bools, Floats, Ints
from signpair.solvers.problem import Problem, Settings

LAMBDA_N = 1.0  # on standardised scores; it only keeps a separable category finite
SHARING_PENALTY = 100.0  # how many times harder another category's weight is held back
INTERCEPT_SCALE = 10.0  # a long constant feature leaves the intercept all but unpenalised
SETTINGS = Settings(tol=1e-6, max_iter=5000)
LEAST_SLOPE = 1e-3  # of a calibration: it keeps the proteins' order, even where that says nothing

BORROWED = 200  # what the proteins without partners weigh together in the fit for those with some
FIRMNESS = 2.0  # of the prior on the shifts: one over their variance


def regress(
    scores: Floats,
    positive: Bools,
    is_own: Bools,
    settings: Settings,
    counts: Floats | None = None,
) -> tuple[Floats, float, float]:
    """Fit the regression, and return its weights, intercept and duality gap.

    `scores` is (n_members, n_examples). The rows that are the category's own get weights of 0 or
    more. The others may have any sign, but are held back harder.
    """
    from signpair.solvers import newton  # slow to import, and only for training

    means, spreads, n = scores.mean(axis=1), scores.std(axis=1), len(positive)
    counts = np.ones(n) if counts is None else counts
    spreads[spreads < 1e-12] = np.inf  # a constant row gets no weight
    spreads[~is_own] *= np.sqrt(SHARING_PENALTY)
    X = np.column_stack([(scores.T - means) / spreads, np.full(n, INTERCEPT_SCALE)])
    signs = np.append(is_own, False).astype(np.int8)
    y, lam = np.where(positive, 1.0, -1.0), LAMBDA_N / counts.sum()
    problem = Problem(np.ascontiguousarray(X), y, counts / counts.mean(), signs, lam, "log_loss")
    solution = newton.solve(problem, SETTINGS.as_strict_as(settings))
    weights = solution.w[:-1] / spreads
    return weights, float(solution.w[-1] * INTERCEPT_SCALE - weights @ means), solution.gap


def chord(
    curve: Callable[[Floats], Floats], starts: Floats, gains: Floats
) -> tuple[Floats, Floats]:
    """Return the curve's values at the starts, and its mean slopes from there over the gains.

    The parts of a gain, each times that slope, add up to how far the curve rises.
    """
    steps = np.where(np.abs(gains) > 1e-7, gains, 1e-7)  # a chord that short is the tangent
    values = curve(starts)
    return values, (curve(starts + steps) - values) / steps


def linked_weights(has_partner: Bools) -> Floats:
    """Weigh the proteins in the fit for those with network partners.

    The others count for a little, so that the fit works even where few proteins have a partner.
    """
    return np.where(has_partner, 1, min(1, BORROWED / max(int((~has_partner).sum()), 1)))


def fit_shifts(log_odds: Floats, positive: Bools, terms: Ints, n_terms: int) -> Floats:
    """Find what to add to each term's log-odds, from predictions for one network status.

    It uses Newton's method, in short steps since the curvature vanishes far from the optimum.
    """
    shifts = np.zeros(n_terms)
    for _ in range(30):
        chances = expit(log_odds + shifts[terms])
        slopes = np.bincount(terms, positive - chances, n_terms) - FIRMNESS * shifts
        curvatures = np.bincount(terms, chances * (1 - chances), n_terms) + FIRMNESS
        shifts += np.clip(slopes / curvatures, -0.5, 0.5)
    return shifts
