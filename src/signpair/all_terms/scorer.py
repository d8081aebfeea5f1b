"""From the head's guesses and the votes to one query's log-odds in one aspect."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.combiner import Combiner, member_scores
from signpair.all_terms.hierarchy import origins_of
from signpair.all_terms.voters.hits import HitVoter
from signpair.all_terms.votes import Votes
from signpair.arrays import Bools, Floats, Ints
from signpair.model.classifier import Contributions, Link, Scores
from signpair.voting import logit_slopes


@dataclass(frozen=True, eq=False)
class AspectScorer:
    """Scores the queries that have one network status."""

    aspect: Aspect
    combiner: Combiner
    shifts: Floats  # (n_terms,) added to the log-odds
    least_probability: float  # less probable terms may be left out

    def score(self, all_guesses: Floats, votes: Votes, absent: Bools) -> Scores:
        """Score one query. `all_guesses` covers the aspect's terms, and `absent` the model's."""
        # Of many thousand terms, only a few hundred can reach the least probability.
        is_possible = all_guesses >= self._least_guesses
        is_possible[votes.terms] = True
        terms, links = self.aspect.with_ancestors(is_possible)

        guesses, in_model = all_guesses[terms], self.aspect.group.terms[terms]
        shares = votes.shares(terms, guesses)
        scores = member_scores(self.aspect.priors[terms], guesses, shares)
        log_odds = self.combiner.log_odds(votes.voters, scores) + self.shifts[terms]
        log_odds[absent[in_model]] = -np.inf
        origins = origins_of(log_odds, links.children, links.parents)

        def explain(entries: Ints) -> Contributions:
            return self._explain(
                votes, terms[entries], guesses[entries], shares[:, entries], scores[:, entries]
            )

        return Scores(in_model, log_odds[origins], origins, explain)

    def _explain(
        self, votes: Votes, terms: Ints, guesses: Floats, shares: Floats, scores: Floats
    ) -> Contributions:
        members = self.combiner.explain(votes.voters, scores)
        worth = members.vote_weights * logit_slopes(guesses, shares)
        links = [
            Link.of(
                voter.source,
                votes.proteins[weights > 0],
                gains,
                members.head + members.votes.sum(axis=0),
            )
            for voter, weights, gains in zip(
                votes.voters, votes.weights, members.votes, strict=True
            )
            if not isinstance(voter, HitVoter) and gains.any()
        ]
        baselines, parts = (
            members.baselines + self.shifts[terms],
            votes.contributions(terms, guesses, worth),
        )
        return Contributions(baselines, parts, votes.proteins, votes.scores, members.head, links)

    @cached_property
    def _least_guesses(self) -> Floats:
        log_odds = logit(self.least_probability) - self.shifts
        return self.combiner.least_guesses(self.aspect.priors, log_odds)
