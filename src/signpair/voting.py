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
    labels: Bools, weights: Floats, prior: Floats, prior_weight: float
) -> Floats:
    """Split the distance from the prior's log-odds to the share's among the voting proteins.

    `labels` and the result are (n_terms, n_proteins), and `prior` is (n_terms, 1).
    """
    moves = (labels - prior) * vote_fractions(weights, prior_weight)
    return np.asarray(moves * logit_slopes(prior, prior + moves.sum(axis=1, keepdims=True)))


def vote_fractions(
    weights: Floats, prior_weight: Floats | float, trust: Floats | float = 1.0
) -> Floats:
    """Return each protein's fraction of the vote. The proteins lie along the last axis."""
    return np.asarray(trust * weights / (weights.sum(axis=-1, keepdims=True) + prior_weight))


def logit_slopes(prior: Floats, share: Floats) -> Floats:
    """Return what a step from the prior towards the share is worth in log-odds, on average."""
    distance = share - prior
    is_short = np.abs(distance) <= 1e-9 * prior  # the slope is then that of the tangent
    chords = (logit(share) - logit(prior)) / np.where(is_short, 1, distance)
    return np.where(is_short, 1 / (prior * (1 - prior)), chords)
