"""The losses of a score for each class (Kato et al. 2017, section 5), stated through their duals:

    loss(y, s) = max over distributions p of  dual_value(y, p) + <p, s> - s_y

A row's dual variable is its weight times (e_y - p). Soft-max has the entropy as its dual value.
The top-k hinge has r = 1 - p_y, and lets no rival class hold more than r / k. With k = 1 it is the
Crammer-Singer loss.
"""

from math import exp, inf, log

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.jit import compiled
from signpair.solvers.losses import MAX_NEWTON_STEPS, Loss, entropy


@compiled
def multiclass_loss_value(loss: Loss, y: int, s: Floats) -> float:
    return lower_bound(loss, y, s, best_distribution(loss, y, s))


@compiled
def lower_bound(loss: Loss, y: int, s: Floats, p: Floats) -> float:
    """Return dual_value(y, p) + <p, s> - s_y, whose maximum over p is the loss."""
    total = 0.0
    for j in range(len(p)):
        total += p[j] * (s[j] - s[y]) + (entropy(p[j]) if loss.logistic else p[j] * (j != y))
    return total


@compiled
def best_distribution(loss: Loss, y: int, s: Floats) -> Floats:
    """Return the p that attains the maximum. The loss has the subgradient p - e_y."""
    p = np.zeros(len(s))
    if loss.logistic:
        top = s.max()
        for j in range(len(s)):
            p[j] = exp(s[j] - top)
        return _normalised(p)
    violation = 0.0
    for j in _ranked_rivals(s, y)[: loss.top_k]:
        violation += 1.0 + s[j] - s[y]
        p[j] = 1.0 / loss.top_k
    if violation <= 0.0:
        p[:] = 0.0
        p[y] = 1.0
    return p


@compiled
def proximal_distribution(loss: Loss, y: int, s: Floats, old: Floats, curvature: float) -> Floats:
    """Return the p that maximises dual_value(y, p) + <p, s> - curvature |p - old|^2 / 2."""
    pull = np.empty(len(s))
    for j in range(len(s)):
        pull[j] = s[j] - s[y] + curvature * (old[j] - old[y] + 1.0)
    if loss.logistic:
        return _proximal_softmax(pull, curvature)
    for j in range(len(s)):
        pull[j] = (pull[j] + 1.0) / curvature
    return _proximal_top_k(pull, y, loss.top_k)


@compiled
def _proximal_softmax(pull: Floats, curvature: float) -> Floats:
    """Solve log p_j + curvature p_j = pull_j - t, with the t that makes p sum to one."""
    p = np.empty(len(pull))
    # Here the largest p_j is 1. The sum is convex in t, so Newton's steps never overshoot.
    t = pull.max() - curvature - log(curvature)
    for _ in range(MAX_NEWTON_STEPS):
        excess, slope = -1.0, 0.0
        for j in range(len(p)):
            p[j] = _wright_omega(pull[j] - t) / curvature
            excess += p[j]
            slope += p[j] / (1.0 + curvature * p[j])
        if excess < 1e-12:
            break
        t += excess / slope
    return _normalised(p)


@compiled
def _wright_omega(x: float) -> float:
    """Find the root of omega + log(omega) = x, by Newton's method on its logarithm."""
    u = x if x < 1.0 else log(x)
    while True:
        omega = exp(u)
        step = (omega + u - x) / (omega + 1.0)
        if not step > 1e-7:
            return omega * (1.0 - step)
        u -= step


@compiled
def _proximal_top_k(pull: Floats, y: int, k: int) -> Floats:
    """Minimise r^2 + the sum over rivals of (p_j - pull_j)^2, where the rivals' shares sum to r.

    In order of pull, some rivals hold the most allowed, r / k, the next ones hold their pull less a
    common amount, and the rest hold nothing. There are only k m such divisions: try each.
    """
    rivals = _ranked_rivals(pull, y)
    lowest, best = 0.0, (0, 0, 0.0, 0.0)
    capped_pull = 0.0
    for capped in range(k):
        first = pull[rivals[capped]]
        left = 1.0 - capped / k  # the part of r that the uncapped rivals share
        gain = capped_pull / k + left * first
        drops = squares = 0.0  # measured from `first`, since pulls can be huge and nearly equal
        for end in range(capped + 1, len(rivals) + 1):
            drop, count = first - pull[rivals[end - 1]], end - capped
            drops, squares = drops + drop, squares + drop**2
            if end <= k and capped < k - 1:
                continue  # too few rivals to hold r without reaching the cap
            least = max((count * drop - drops) / left, k * drops / max(end - k, 1))
            bend = 1.0 + capped / k**2
            r = min(max((gain - left * drops / count) / (bend + left**2 / count), least), 1.0)
            level = (left * r + drops) / count
            value = bend * r**2 - 2 * gain * r + count * level**2 - squares if least <= 1 else inf
            if value < lowest:
                lowest, best = value, (capped, end, r, level)
        capped_pull += first
    capped, end, r, level = best
    p = np.zeros(len(pull))
    p[y] = 1.0 - r
    for rank in range(end):
        j = rivals[rank]
        p[j] = r / k if rank < capped else max(level - (pull[rivals[capped]] - pull[j]), 0.0)
    return p


@compiled
def _ranked_rivals(s: Floats, y: int) -> Ints:
    """Return the classes other than y, from the highest score down."""
    keys = np.empty(len(s))
    for j in range(len(s)):
        keys[j] = inf if j == y else -s[j]
    return np.argsort(keys)[:-1]


@compiled
def _normalised(p: Floats) -> Floats:
    total = p.sum()
    for j in range(len(p)):
        p[j] /= total
    return p
