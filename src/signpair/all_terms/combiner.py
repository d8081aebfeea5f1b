"""One logistic regression for all the terms of an aspect, in which no weight is negative."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from signpair.all_terms import votes
from signpair.arrays import Bools, Floats, check_array
from signpair.errors import require
from signpair.model.combine import LEAST_SLOPE, along_chord, regress
from signpair.solvers.problem import Settings

MEMBERS = ("frequency", "head", *votes.NAMES)  # then each neighbourhood, and each network
SETTINGS = Settings(tol=1e-7, max_iter=100)


def member_scores(frequencies: Floats, guesses: Floats, shares: Floats) -> Floats:
    """(n_members, n_terms): the frequency's log-odds, and how far each other member's exceed it."""
    chances = np.vstack([frequencies, guesses, shares])
    scores: Floats = np.log(chances / (1 - chances))  # much faster than scipy's logit
    scores[1:] -= scores[0]
    return scores


@dataclass(frozen=True, eq=False)
class Combiner:
    """A weighted sum of the members' scores, which then has one slope below 0 and another above.

    Nearly all candidates are unlikely, so one slope would suit them and not the calls.
    """

    weights: Floats  # (n_members,)
    intercept: float
    slopes: Floats  # (2,)
    offset: float
    gap: float  # the larger of its two regressions'

    @classmethod
    def fit(cls, scores: Floats, positive: Bools, counts: Floats | float = 1.0) -> Self:
        """`scores` is (n_members, n_candidates), and `counts` how much each candidate weighs."""
        imagined, has = _imagined()
        imagined = np.pad(imagined, [(0, len(scores) - len(imagined)), (0, 0)])
        counts = np.append(counts * np.ones(len(positive)), np.ones(len(has)))
        scores, positive = np.hstack([scores, imagined]), np.append(positive, has)
        weights, intercept, first_gap = _regress(scores, positive, counts)
        sides = _sides(weights @ scores + intercept)
        slopes, offset, gap = _regress(sides, positive, counts)
        return cls(weights, intercept, slopes.clip(LEAST_SLOPE), offset, max(gap, first_gap))

    def log_odds(self, scores: Floats) -> Floats:
        return self._bent(self.weights @ scores + self.intercept)

    def explain(
        self, frequencies: Floats, guesses: Floats, pulls: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Baselines (n_terms,), parts (n_terms, n_hits + 1) of which the head's is the last, and
        what each vote and then the head add before the bend, (n_votes + 1, n_terms).

        `pulls` is as from `Poll.explain`. Every vote starts from the head's guess.
        """
        of_head = self.weights[1:].sum() * (logit(guesses) - logit(frequencies))
        parts = np.column_stack([np.tensordot(self.weights[2:], pulls, 1), of_head])
        gains = np.vstack([self.weights[2:, None] * pulls.sum(axis=2), of_head])
        baselines = self.intercept + self.weights[0] * logit(frequencies)
        return *along_chord(self._bent, baselines, parts), gains

    def check(self, n_members: int) -> None:
        check_array(self.weights, "f", n_members)
        check_array(self.slopes, "f", 2)
        require(self.weights.min() >= 0 < self.slopes.min(), "a member's weight is negative")

    def _bent(self, sums: Floats) -> Floats:
        return np.asarray(np.where(sums < 0, *self.slopes) * sums + self.offset)


@dataclass(frozen=True, eq=False)
class OwnCases:
    """For the dataset's own proteins, in a model with networks."""

    linked: Combiner  # for one that has partners
    shifts: Floats  # (2, n_terms) added to the log-odds of one without partners, and of one with


def _imagined() -> tuple[Floats, Bools]:
    """A prior of 120 candidates, each with one good hit that decides four times in five.

    A real reference has thousands of times as many. But in a small one no protein may have a
    homologue, and the combiner would then never learn to heed one.
    """
    grid = np.meshgrid([0.01, 0.1, 0.4], [0, 1], np.arange(0.025, 1, 0.05))
    frequencies, hit_has_it, draws = np.reshape(grid, (3, -1))
    pulls, powers = hit_has_it - frequencies, np.array([[0.3], [0.6], [0.8]])
    scores = member_scores(frequencies, frequencies, frequencies + powers * pulls)
    return scores, draws < frequencies + 0.8 * pulls


def _sides(sums: Floats) -> Floats:
    return np.array([np.minimum(sums, 0), np.maximum(sums, 0)])


def _regress(scores: Floats, positive: Bools, counts: Floats) -> tuple[Floats, float, float]:
    from signpair.solvers import newton  # slow to import, and only for training

    return regress(scores, positive, np.ones(len(scores), bool), SETTINGS, newton.solve, counts)
