"""The losses of one score, each stated through its dual:

    loss(y, s) = max over b in dual_range(y) of  dual_value(y, b) - b s

A row's dual variable is its weight times b. All but the log loss have the dual value
b y - smoothing b^2 / 2, so they differ only in three numbers and share one compiled solver.
"""

from math import exp, inf, log, log1p
from typing import NamedTuple

from signpair.jit import compiled
from signpair.solvers.problem import Problem

MAX_NEWTON_STEPS = 100


class Loss(NamedTuple):
    low: float = 0.0  # the range of b for a positive target; a negative one mirrors it
    high: float = 1.0
    smoothing: float = 0.0
    logistic: bool = False  # the dual value is an entropy
    top_k: int = 1  # of the multiclass hinges


def loss_of(problem: Problem) -> Loss:
    return {
        "hinge": Loss(),
        "smoothed_hinge": Loss(smoothing=float(problem.smoothing)),
        "squared_hinge": Loss(high=inf, smoothing=0.5),
        "log_loss": Loss(logistic=True),
        "squared_error": Loss(low=-inf, high=inf, smoothing=1.0),
        "absolute_error": Loss(low=-1.0),
        "softmax": Loss(logistic=True),
        "crammer_singer": Loss(),
        "top_k_hinge": Loss(top_k=int(problem.top_k)),
    }[problem.loss]


@compiled
def loss_value(loss: Loss, y: float, s: float) -> float:
    if loss.logistic:
        return max(-y * s, 0.0) + log1p(exp(-abs(s)))
    b = best_dual(loss, y, s)
    return b * (y - s - loss.smoothing * b / 2)


@compiled
def dual_value(loss: Loss, y: float, b: float) -> float:
    if loss.logistic:
        return entropy(b * y) + entropy(1.0 - b * y)
    return b * (y - loss.smoothing * b / 2)


@compiled
def dual_range(loss: Loss, y: float) -> tuple[float, float]:
    return (loss.low, loss.high) if y > 0.0 else (-loss.high, -loss.low)


@compiled
def best_dual(loss: Loss, y: float, s: float) -> float:
    """Return the b that attains the maximum, which is minus a subgradient of the loss."""
    if loss.logistic:
        return y / (1.0 + exp(y * s))
    low, high = dual_range(loss, y)
    if loss.smoothing > 0.0:
        return min(max((y - s) / loss.smoothing, low), high)
    return high if y > s else low if y < s else 0.0


@compiled
def proximal_dual(loss: Loss, y: float, s: float, old: float, curvature: float) -> float:
    """Return the b that maximises dual_value(y, b) - b s - curvature (b - old)^2 / 2."""
    if loss.logistic:
        return y * _proximal_probability(y * s, y * old, curvature)
    low, high = dual_range(loss, y)
    step = (y - s - loss.smoothing * old) / (loss.smoothing + curvature)
    return min(max(old + step, low), high)


@compiled
def entropy(p: float) -> float:
    return -p * log(p) if p > 0.0 else 0.0


@compiled
def _proximal_probability(margin: float, old: float, curvature: float) -> float:
    """Solve logit(p) + margin + curvature (p - old) = 0, by Newton's method on z = logit(p)."""
    # The left side is convex in z <= 0, where Newton cannot cycle. Mirror the root to there.
    mirrored = margin + curvature * (0.5 - old) < 0.0
    if mirrored:
        margin, old = -margin, 1.0 - old
    z, p = min(-margin, 0.0), 0.0
    for _ in range(MAX_NEWTON_STEPS):
        p = 1.0 / (1.0 + exp(-z))
        step = (z + margin + curvature * (p - old)) / (1.0 + curvature * p * (1.0 - p))
        if abs(step) < 1e-6:
            p -= p * (1.0 - p) * step  # the last step needs no exponential
            break
        z = min(z - step, 0.0)
    return 1.0 - p if mirrored else p
