"""A query's hits vote on every term at once. The head's guess stands where they say little."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Group
from signpair.data.similarities import Similarities
from signpair.methods.predictor import in_log_odds

# The first vote hears even faint hits, the second goes by closeness, and the third by the best few.
NAMES = ("broad_vote", "close_vote", "best_vote")
GUESS_WEIGHTS = np.array([[15.0], [0.2], [1.0]])  # against the hits' in each
NOISE_BITS, SURE_BITS = 8, 18
TRUST = 0.85  # the most of a vote that hits can decide, since even a twin's labels differ


@dataclass(frozen=True, eq=False)
class Voters:
    """One query's hits that are stronger than noise, and any neighbours and partners."""

    proteins: Ints  # (n_hits,) ascending positions in the reference
    scores: Floats  # (n_hits,) 0 for a voter that is no hit
    weights: Floats  # (n_votes, n_hits); against 1 for the guess

    @staticmethod
    def of(found: Similarities, row: int) -> "Voters":
        assert found.statistics
        span = slice(*found.scores.indptr[row : row + 2])
        proteins, scores = found.scores.indices[span], found.scores.data[span].astype(np.float64)
        space = found.statistics.k * found.queries.lengths[row] * found.reference.lengths[proteins]
        bits = (found.statistics.lam * scores - np.log(space)) / np.log(2)  # of the lone pair
        selves = found.reference_self_scores[proteins].astype(float) * found.query_self_scores[row]
        closeness = scores / np.sqrt(np.maximum(selves, scores**2).clip(1))
        sure, heard = bits > SURE_BITS, bits > NOISE_BITS
        weights = np.sqrt(np.abs(bits - NOISE_BITS)), sure * closeness, sure * (bits / 25) ** 4
        return Voters(proteins[heard], scores[heard], np.array(weights)[:, heard] / GUESS_WEIGHTS)

    def beside(self, further: Sequence[tuple[Ints, Floats]]) -> "Voters":
        """With a vote more for each list of proteins and their weights."""
        if not further:
            return self
        proteins = np.unique(np.concatenate([self.proteins, *(own for own, _ in further)]))
        scores, weights = (
            np.zeros(len(proteins)),
            np.zeros((len(NAMES) + len(further), len(proteins))),
        )
        hits = proteins.searchsorted(self.proteins)
        scores[hits], weights[: len(NAMES), hits] = self.scores, self.weights
        for vote, (own, own_weights) in zip(weights[len(NAMES) :], further, strict=True):
            vote[proteins.searchsorted(own)] = own_weights
        return Voters(proteins, scores, weights)

    def have_last(self, votes: int) -> bool:
        """Whether anyone takes part in so many of the last votes."""
        return bool(self.weights[len(self.weights) - votes :].any())

    def among(self, group: Group) -> "Voters":
        kept = group.has(self.proteins)
        return Voters(self.proteins[kept], self.scores[kept], self.weights[:, kept])


@dataclass(frozen=True, eq=False)
class Poll:
    """One query and one aspect."""

    voters: Voters  # those that are labelled in the aspect
    hits: Ints  # (n_labels,) with `terms`, which hit has which term
    terms: Ints
    guesses: Floats  # (n_terms,) the head's probabilities

    @cached_property
    def shares(self) -> Floats:
        """(n_votes, n_terms) probabilities."""
        shares: Floats = (1 - self._powers.sum(axis=1, keepdims=True)) * self.guesses
        for share, powers in zip(shares, self._powers, strict=True):
            share += np.bincount(self.terms, powers[self.hits], len(share))
        return shares

    def explain(self, terms: Ints, labels: Bools) -> Floats:
        """(n_votes, n_terms, n_hits) that add up to how far each vote's log-odds left the guess's.

        `labels` is (n_terms, n_hits).
        """
        guesses = self.guesses[terms, None]
        return in_log_odds((labels - guesses) * self._powers[:, None], guesses)

    @cached_property
    def _powers(self) -> Floats:
        """(n_votes, n_hits) each hit's part of each vote. The guess has the rest."""
        weights = self.voters.weights
        return np.asarray(TRUST * weights / (weights.sum(axis=1, keepdims=True) + 1))
