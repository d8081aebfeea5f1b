"""The one formula by which labelled proteins vote on a query's terms.

    share = prior + trust * sum(weight * (label - prior)) / (sum(weight) + prior_weight)

A label is 1 if the protein has the term, and 0 if not. Without voters the share is the prior.
"""

import numpy as np
from scipy.special import logit

from signpair.arrays import Bools, Floats


def vote_share(
    in_favour: Floats,
    total: Floats | float,
    prior: Floats | float,
    prior_weight: Floats | float,
    trust: Floats | float = 1.0,
) -> Floats:
    """Return the share, from the summed weights of the proteins with the term and of all."""
    return prior + trust * (in_favour - total * prior) / (total + prior_weight)


def vote_contributions(
    labels: Bools,
    weights: Floats,
    prior: Floats,
    prior_weight: Floats | float,
    trust: Floats | float = 1.0,
) -> Floats:
    """Split the distance from the prior's log-odds to the share's among the voting proteins.

    The proteins lie along the last axis of `labels` and `weights`, where `prior` has length 1.
    """
    total = weights.sum(axis=-1, keepdims=True)
    moves = (labels - prior) * (trust * weights / (total + prior_weight))
    distance = moves.sum(axis=-1, keepdims=True)
    tangents = np.broadcast_to(1 / (prior * (1 - prior)), distance.shape).copy()
    gained = logit(prior + distance) - logit(prior)
    slopes = np.divide(gained, distance, out=tangents, where=np.abs(distance) > 1e-9 * prior)
    return np.asarray(moves * slopes)
