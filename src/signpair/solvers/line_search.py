"""The exact line search of Tajima et al. (2021), on a concave piecewise quadratic."""

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.jit import compiled

MAX_STEPS = 100


@compiled
def line_search(
    v: Floats, direction: Floats, signs: Ints, gain: float, curvature: float, limit: float
) -> float:
    """Return the t in [0, limit] that maximises

        gain t - curvature t^2 / 2 - |project(v + t direction)|^2 / 2.

    The slope is piecewise linear and falls, so a Newton step from the right piece lands on its
    root. Bisection takes over whenever a step leaves the bracket. That takes a few passes of O(d),
    where sorting the breakpoints takes O(d log d).
    """
    low, high, t = 0.0, limit, 0.0
    limit_tried = False
    for _ in range(MAX_STEPS):
        offset, bend = _piece(v, direction, signs, t)
        rise, fall = gain - offset, curvature + bend  # on this piece the slope is rise - fall t
        slope = rise - fall * t
        if slope == 0.0 or (slope < 0.0 and t == 0.0) or (slope > 0.0 and t == limit):
            break
        low, high = (t, high) if slope > 0.0 else (low, t)
        root = rise / fall if fall > 0.0 else slope * np.inf
        if abs(root - t) <= 1e-14 * t:
            break
        if root >= limit and high == limit and not limit_tried:
            t, limit_tried = limit, True
        else:
            t = root if low < root < high else (low + high) / 2
    return t


@compiled
def _piece(v: Floats, direction: Floats, signs: Ints, t: float) -> tuple[float, float]:
    """Return <v, direction> and |direction|^2 over the entries that the projection keeps at t."""
    offset = bend = 0.0
    for h in range(len(v)):
        kept = direction[h] if (v[h] + t * direction[h]) * signs[h] >= 0.0 else 0.0
        offset += kept * v[h]
        bend += kept * kept
    return offset, bend
