"""A query's votes on every term of an aspect. The head's guess stands where they say little."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.voters.voter import Ballots, Eligible, Voter
from signpair.arrays import Floats, Ints, distinct
from signpair.model.classifier import BySource
from signpair.model.lookup import have_terms, summed_weights
from signpair.voting import vote_fractions, vote_share

NO_BALLOTS = Ballots(np.empty(0, np.int32), np.empty(0))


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
    terms: Ints  # (n_voted,) those that any of the proteins has, in no order
    in_favour: Floats  # (n_voters, n_voted) the summed weights of the proteins that have each

    @classmethod
    def collect(
        cls,
        aspect: Aspect,
        voters: Sequence[Voter],
        candidates: Sequence[Ballots],
        eligible: Eligible,
    ) -> Self:
        by_voter = [
            voter.ballots_in(aspect, ballots, eligible) if voter.suits(aspect) else NO_BALLOTS
            for voter, ballots in zip(voters, candidates, strict=True)
        ]
        proteins = distinct(np.concatenate([ballots.proteins for ballots in by_voter]))
        scores, weights = np.zeros(len(proteins)), np.zeros((len(voters), len(proteins)))
        for row, ballots in enumerate(by_voter):
            columns = proteins.searchsorted(ballots.proteins)
            weights[row, columns] = ballots.weights
            if ballots.scores is not None:
                scores[columns] = ballots.scores
        terms, in_favour = summed_weights(aspect.labels, proteins, weights, aspect.position_of)
        return cls(aspect, voters, proteins, scores, weights, terms, in_favour)

    @property
    def has_partner(self) -> bool:
        """True if the query has a network partner."""
        return bool(self.weights[[voter.is_network for voter in self.voters]].any())

    def shares(self, terms: Ints, guesses: Floats) -> Floats:
        """Move the head's guesses for these terms by each vote. Returns (n_voters, n_terms).

        The terms must ascend, and include all of `self.terms`.
        """
        in_favour = np.zeros((len(self.voters), len(terms)))
        in_favour[:, terms.searchsorted(self.terms)] = self.in_favour
        totals = self.weights.sum(axis=1, keepdims=True)
        return vote_share(in_favour, totals, guesses, self._guess_weights, self._trusts)

    def contributions(self, terms: Ints, guesses: Floats, worth: Floats) -> Floats:
        """Split the votes' gains in log-odds among the proteins. Returns (n_terms, n_proteins).

        `worth` (n_voters, n_terms) is what a step of each vote's share adds to the log-odds.
        """
        labels = have_terms(self.aspect.labels, self.proteins, self.aspect.group.terms[terms])
        fractions = vote_fractions(self.weights, self._guess_weights, self._trusts)
        per_step = (worth[..., None] * fractions[:, None]).sum(axis=0)
        return np.asarray((labels - guesses[:, None]) * per_step)

    @cached_property
    def _guess_weights(self) -> Floats:
        return np.array([[voter.guess_weight] for voter in self.voters])

    @cached_property
    def _trusts(self) -> Floats:
        return np.array([[voter.trust] for voter in self.voters])
