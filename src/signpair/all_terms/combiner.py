"""One logistic regression for all the terms of an aspect, in which no weight is negative.

Its members are the term's prior, the head's guess, and each voter's vote. The prior is the term's
frequency, except among EC numbers, and the member has that name in either case.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.voters.voter import Voter
from signpair.arrays import Bools, Floats, check_array
from signpair.errors import require
from signpair.model.regression import LEAST_SLOPE, chord, regress
from signpair.solvers.problem import Settings

FREQUENCY, HEAD = "frequency", "head"
SETTINGS = Settings(tol=1e-7, max_iter=100)
SECOND_TIER_SHARE = 0.6  # of the weights comes from the fit that hears the second tier


def member_names(voters: Sequence[Voter]) -> list[str]:
    return [FREQUENCY, HEAD, *(voter.name for voter in voters)]


def member_scores(priors: Floats, guesses: Floats, shares: Floats) -> Floats:
    """Return the prior's log-odds, and how far each other member's exceed them.

    The result is (n_members, n_terms), in the order of `member_names`.
    """
    chances = np.vstack([priors, guesses, shares])
    scores: Floats = np.log(chances / (1 - chances))  # much faster than scipy's logit
    scores[1:] -= scores[0]
    return scores


class MemberParts(NamedTuple):
    """A term's baseline, head and votes add up to its log-odds."""

    baselines: Floats  # (n_terms,)
    head: Floats  # (n_terms,)
    votes: Floats  # (n_voters, n_terms)
    vote_weights: Floats  # (n_voters, n_terms) what a unit of each vote's log-odds adds


@dataclass(frozen=True, eq=False)
class Combiner:
    """A weighted sum of the members' scores, which then has one slope below 0 and another above.

    Nearly all candidates are unlikely, so one slope would suit them and not the calls.
    """

    weights: dict[str, float]  # by member
    intercept: float
    slopes: Floats  # (2,)
    offset: float
    gap: float  # the larger duality gap of its two regressions

    @classmethod
    def fit(
        cls,
        voters: Sequence[Voter],
        scores: Floats,
        positive: Bools,
        counts: Floats | float = 1.0,
        *,
        aspect: Aspect | None = None,
    ) -> Self:
        """`scores` is (n_members, n_candidates), and `counts` says how much a candidate weighs.

        A voter that is not weighed in the `aspect` gets no weight.
        """
        prior_scores, prior_positive = _pseudo_observations(voters, aspect)
        counts = np.append(counts * np.ones(len(positive)), np.ones(len(prior_positive)))
        scores, positive = np.hstack([scores, prior_scores]), np.append(positive, prior_positive)
        if aspect:
            scores[_are_members(voters, lambda voter: not voter.is_weighed_in(aspect))] = 0
        weights, intercept, first_gap = _blend_tiers(voters, scores, positive, counts)
        sums = weights @ scores + intercept
        sides = np.array([np.minimum(sums, 0), np.maximum(sums, 0)])
        slopes, offset, gap = _regress(sides, positive, counts)
        by_name = dict(zip(member_names(voters), weights.tolist(), strict=True))
        return cls(by_name, intercept, slopes.clip(LEAST_SLOPE), offset, max(gap, first_gap))

    def log_odds(self, voters: Sequence[Voter], scores: Floats) -> Floats:
        """Combine the result of `member_scores`."""
        weights = np.array([self.weights[name] for name in member_names(voters)])
        # A matrix product's last bits would depend on which other terms are scored.
        return self._bent((weights[:, None] * scores).sum(axis=0) + self.intercept)

    def least_guesses(self, priors: Floats, log_odds: Floats) -> Floats:
        """Return the guess that each term needs to reach these log-odds, if no voter has the term.

        Every vote is then at most the guess.
        """
        gains = log_odds - self.offset
        sums = gains / np.where(gains < 0, *self.slopes) - 1e-6  # a margin for rounding
        lacking = sums - self.intercept - self.weights[FREQUENCY] * logit(priors)
        guess_weight = sum(weight for name, weight in self.weights.items() if name != FREQUENCY)
        return np.asarray(expit(logit(priors) + lacking / max(guess_weight, 1e-100)))

    def explain(self, voters: Sequence[Voter], scores: Floats) -> MemberParts:
        """Split the log-odds of the result of `member_scores` among the members."""
        priors, head, votes = scores[0], scores[1], scores[2:]
        vote_weights = np.array([[self.weights[voter.name]] for voter in voters])
        start = self.intercept + self.weights[FREQUENCY] * priors
        # Every vote starts from the head's guess, so that much of each is the head's.
        of_head = (self.weights[HEAD] + vote_weights.sum()) * head
        of_votes = vote_weights * (votes - head)
        baselines, slopes = chord(self._bent, start, of_head + of_votes.sum(axis=0))
        return MemberParts(baselines, slopes * of_head, slopes * of_votes, slopes * vote_weights)

    def check(self, voters: Sequence[Voter]) -> None:
        require(sorted(self.weights) == sorted(member_names(voters)), "a member has no weight")
        check_array(self.slopes, "f", 2)
        are_rising = min(self.weights.values()) >= 0 and self.slopes.min() > 0
        require(are_rising, "a member's weight is negative")

    def _bent(self, sums: Floats) -> Floats:
        return np.asarray(np.where(sums < 0, *self.slopes) * sums + self.offset)


@dataclass(frozen=True, eq=False)
class NetworkCombiner:
    """What a model with networks does differently for the dataset's own proteins."""

    linked: Combiner  # for a protein that has partners
    shifts: Floats  # (2, n_terms) added to the log-odds of one without partners, and of one with


def _are_members(voters: Sequence[Voter], is_chosen: Callable[[Voter], bool]) -> Bools:
    """Mark the chosen voters among all the members."""
    return np.isin(member_names(voters), [voter.name for voter in voters if is_chosen(voter)])


def _blend_tiers(
    voters: Sequence[Voter], scores: Floats, positive: Bools, counts: Floats
) -> tuple[Floats, float, float]:
    """Return weights, an intercept and a gap, between the fits with and without a second tier.

    The fit's proteins have been studied, and their relatives' electronic labels were often copied
    from them. So a single fit would trust the second tier more than a new protein can.
    """
    weights, intercept, gap = _regress(scores, positive, counts)
    second_tier = _are_members(voters, lambda voter: voter.is_second_tier)
    if not weights[second_tier].any():
        return weights, intercept, gap
    first_weights, first_intercept, first_gap = _regress(
        np.where(second_tier[:, None], 0, scores), positive, counts
    )
    return (
        first_weights + SECOND_TIER_SHARE * (weights - first_weights),
        first_intercept + SECOND_TIER_SHARE * (intercept - first_intercept),
        max(gap, first_gap),
    )


def _pseudo_observations(voters: Sequence[Voter], aspect: Aspect | None) -> tuple[Floats, Bools]:
    """Make a prior of 120 candidates, each with one good hit that decides four times in five.

    A real reference has thousands of times as many. But in a small one no protein may have a
    homologue, and the combiner would then never learn to heed one. From the low prior of an EC
    number even a faint hit is a long step, so there the candidates have faint hits too.
    """
    levels = [0.01, 0.1, 0.4], [0.0, 1.0]
    if aspect and aspect.has_equal_priors:
        levels = [aspect.priors[0]], [0.0, 0.05, 0.15, 0.3, 0.5, 1.0]
    priors, support, draws = np.reshape(np.meshgrid(*levels, np.arange(0.025, 1, 0.05)), (3, -1))
    distances = support - priors
    shares = np.array([priors + voter.good_hit_share * distances for voter in voters])
    return member_scores(priors, priors, shares), draws < priors + 0.8 * distances


def _regress(scores: Floats, positive: Bools, counts: Floats) -> tuple[Floats, float, float]:
    return regress(scores, positive, np.ones(len(scores), bool), SETTINGS, counts)
