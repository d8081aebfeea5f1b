"""No term may be more probable than its ancestors."""

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.jit import compiled


@compiled
def origins_of(log_odds: Floats, children: Ints, parents: Ints) -> Ints:
    """For each term, the most probable of itself and the terms below it.

    `children` and `parents` are the two ends of each link. Passes repeat until nothing rises, so
    the links may come in any order.
    """
    origins, rising = np.arange(len(log_odds)), True
    while rising:
        rising = False
        for link in range(len(children)):
            below, parent = origins[children[link]], parents[link]
            if log_odds[below] > log_odds[origins[parent]]:
                origins[parent], rising = below, True
    return origins
