"""A query's votes on every term of an aspect. The head's guess stands where they say little."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.voters.voter import Ballots, Eligible, Voter
from signpair.arrays import Bools, Floats, Ints
from signpair.model.classifier import BySource
from signpair.voting import vote_contributions, vote_share


def candidates_of(voters: Sequence[Voter], similarities: BySource, row: int) -> list[Ballots]:
    """List each voter's candidates for one query, which is a row of each source's similarities."""
    return [voter.candidates(similarities[voter.source], row) for voter in voters]


@dataclass(frozen=True, eq=False)
class Votes:
    """All the proteins that vote on one query in one aspect, and their weights with each voter."""

    aspect: Aspect
    voters: Sequence[Voter]
    proteins: Ints  # (n_proteins,) ascending positions in the reference
    scores: Floats  # (n_proteins,) of their alignments; 0 for a protein that is no hit
    weights: Floats  # (n_voters, n_proteins)

    @classmethod
    def collect(
        cls,
        aspect: Aspect,
        voters: Sequence[Voter],
        candidates: Sequence[Ballots],
        eligible: Eligible,
    ) -> Self:
        by_voter = [v.ballots(c, eligible) for v, c in zip(voters, candidates, strict=True)]
        proteins = np.unique(np.concatenate([ballots.proteins for ballots in by_voter]))
        scores, weights = np.zeros(len(proteins)), np.zeros((len(voters), len(proteins)))
        for row, ballots in enumerate(by_voter):
            columns = proteins.searchsorted(ballots.proteins)
            weights[row, columns] = ballots.weights
            if ballots.scores is not None:
                scores[columns] = ballots.scores
        return cls(aspect, voters, proteins, scores, weights)

    @property
    def has_partner(self) -> bool:
        """True if the query has a network partner."""
        return bool(self.weights[[voter.is_network for voter in self.voters]].any())

    def shares(self, guesses: Floats) -> Floats:
        """Move the head's guesses (n_terms,) by each vote. Returns (n_voters, n_terms)."""
        rows, terms = self.aspect.labels.cells(self.proteins, self.aspect.group.terms)
        in_favour = np.array(
            [np.bincount(terms, w[rows], len(guesses)) for w in self.weights], float
        )
        totals = self.weights.sum(axis=1, keepdims=True)
        return vote_share(in_favour, totals, guesses, self._guess_weights, self._trusts)

    def contributions(self, terms: Ints, guesses: Floats) -> Floats:
        """Split each vote's gain in log-odds over the guesses for these terms among the proteins.

        Returns (n_voters, n_terms, n_proteins).
        """
        labels: Bools = self.aspect.labels.block(self.proteins, self.aspect.group.terms[terms]).T
        weights, guess_weights = self.weights[:, None], self._guess_weights[:, None]
        trusts = self._trusts[:, None]
        return vote_contributions(labels, weights, guesses[:, None], guess_weights, trusts)

    @cached_property
    def _guess_weights(self) -> Floats:
        return np.array([[voter.guess_weight] for voter in self.voters])

    @cached_property
    def _trusts(self) -> Floats:
        return np.array([[voter.trust] for voter in self.voters])
