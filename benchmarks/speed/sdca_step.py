"""Three ways to find SDCA's exact step, on the random problems of Nakajima et al., section 6.2.

`direct` sums each piece's coefficients afresh (their section 5.2), `sweep` updates them along the
sorted breakpoints (5.3), and `line_search` is the library's Newton iteration.
"""

import argparse
from functools import partial

import numba
import numpy as np
from sklearn.preprocessing import normalize

from benchmarks.shared.measure import best_time, markdown_table
from signpair.jit import OPTIONS
from signpair.solvers.line_search import line_search

ROWS, EPOCHS = 500, 5
compiled = numba.njit(**OPTIONS)


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    rows = []
    for d in (30, 1_000, 10_000, 100_000):
        rng = np.random.default_rng(0)
        X = normalize(rng.uniform(-1, 1, (ROWS, d)))  # symmetric, so labels can be left out
        runs = [partial(ascend, search, X) for search in (direct, sweep, line_search)]
        for run in runs[:2]:
            np.testing.assert_allclose(run(), runs[2](), atol=1e-9)
        # The direct way takes seconds on the widest rows.
        rows.append([f"{d:,}", *(1e3 * best_time(run, 1 if d > 10_000 else 5) for run in runs)])
    print(markdown_table(["Features", "Direct, ms", "Sorted, ms", "Newton, ms"], rows))


@compiled
def ascend(search, X):
    """Run some epochs under the smoothed hinge, with lambda n = 1 and all weights non-negative."""
    a, v, signs = np.zeros(len(X)), np.zeros(X.shape[1]), np.ones(X.shape[1], np.int8)
    direction = np.empty_like(v)
    for step in range(EPOCHS * len(X)):
        i, score = step % len(X), 0.0
        for h in range(len(v)):
            score += X[i, h] * max(v[h], 0.0)
        change = min(max(1.0 - score, 0.0), 1.0) - a[i]
        for h in range(len(v)):
            direction[h] = change * X[i, h]
        t = search(v, direction, signs, change * (1.0 - a[i]), change**2, 1.0)
        a[i] += t * change
        for h in range(len(v)):
            v[h] += t * direction[h]
    return a


@compiled
def direct(v, direction, signs, gain, curvature, limit):
    low = 0.0
    for high in _breakpoints(v, direction, signs, limit)[0]:
        rise, fall = _piece(v, direction, signs, gain, curvature, (low + high) / 2)
        if rise <= fall * high:
            return max(rise / fall, low) if fall > 0 else low
        low = high
    return limit


@compiled
def sweep(v, direction, signs, gain, curvature, limit):
    ends, crossing = _breakpoints(v, direction, signs, limit)
    rise, fall = _piece(v, direction, signs, gain, curvature, ends[0] / 2)
    for k, h in enumerate(crossing):
        if rise <= fall * ends[k]:
            break
        enters = 1.0 if direction[h] * signs[h] > 0 else -1.0
        rise -= enters * v[h] * direction[h]
        fall += enters * direction[h] ** 2
    return min(max(rise / fall, 0.0), limit) if fall > 0 else 0.0


@compiled
def _breakpoints(v, direction, signs, limit):
    """Return the pieces' ends in order, and the entry that changes sign at each inner end."""
    crossing, count = np.empty(len(v), np.int64), 0
    for h in range(len(v)):
        crossing[count] = h
        count += (v[h] * (v[h] + limit * direction[h]) < 0) & (signs[h] != 0)
    crossing = crossing[:count]
    ends = -v[crossing] / direction[crossing]
    order = np.argsort(ends)
    return np.append(ends[order], limit), crossing[order]


@compiled
def _piece(v, direction, signs, rise, fall, t):
    """On the piece that holds t, the slope is rise - fall t."""
    for h in range(len(v)):
        kept = direction[h] if (v[h] + t * direction[h]) * signs[h] >= 0 else 0.0
        rise -= kept * v[h]
        fall += kept * kept
    return rise, fall


if __name__ == "__main__":
    main()
