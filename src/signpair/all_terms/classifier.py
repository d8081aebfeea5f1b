"""The classifier of all terms: the head guesses, the voters vote, and the combiner weighs both."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np

from signpair import archive
from signpair.all_terms.aspect import Aspect
from signpair.all_terms.combiner import Combiner, NetworkCombiner, member_scores
from signpair.all_terms.head import Expansion, Head, features
from signpair.all_terms.hierarchy import origins_of
from signpair.all_terms.voters import VOTERS
from signpair.all_terms.voters.hits import HitVoter
from signpair.all_terms.voters.voter import Eligible, Voter
from signpair.all_terms.votes import Votes, candidates_of
from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.labels import Labels
from signpair.errors import require, require_known
from signpair.model.classifier import BySource, Classifier, Contributions, Link, Scorer, Scores
from signpair.sources import SEARCH
from signpair.sources.source import Source


@dataclass(frozen=True, eq=False)
class AllTerms(Classifier):
    pseudocount: float  # added to the number of proteins that have a term, for its frequency
    expansions: list[Expansion]  # for each source of vectors
    intercept_scale: float  # the value of the heads' constant feature
    heads: list[Head]  # for each aspect
    voters: list[Voter]
    combiners: list[Combiner]  # for each aspect; they give the networks no weight
    network_combiners: list[NetworkCombiner]  # for each aspect, if there are networks

    kind = "all_terms"
    has_all_terms = True

    @classmethod
    def from_saved(cls, fields: dict[str, Any]) -> Self:
        for voter in fields["voters"]:
            require_known(voter["kind"], VOTERS, "a voter of kind")
        voters = [archive.typed(VOTERS[voter["kind"]], voter) for voter in fields["voters"]]
        return archive.typed(cls, fields | {"voters": voters})

    @property
    def head_sources(self) -> list[str]:
        return [expansion.source for expansion in self.expansions]

    @property
    def networks(self) -> list[str]:
        return [voter.source for voter in self.voters if voter.is_network]

    def scorer(self, labels: Labels, similarities: BySource, columns: Ints) -> Scorer:
        """The search is always of the model's own reference, so `columns` is not needed."""
        aspects = aspects_of(labels, self.pseudocount)
        candidates = lru_cache(64)(partial(candidates_of, self.voters, similarities))

        def score(row: int, number: int, absent: Bools) -> Scores:
            aspect = aspects[number]
            (query,) = features(
                self.expansions, self.intercept_scale, similarities, np.array([row])
            )
            guesses = self.heads[number].guess(query, aspect.frequencies)
            votes = Votes.collect(aspect, self.voters, candidates(row), Eligible(aspect.labelled))
            combiner, shifts = self._combiner(number, similarities, row, votes)
            scores = member_scores(aspect.frequencies, guesses, votes.shares(guesses))
            log_odds = combiner.log_odds(self.voters, scores) + shifts
            log_odds[absent[aspect.group.terms]] = -np.inf
            origins = origins_of(log_odds, *aspect.links)
            explain = partial(_explain, votes, guesses, combiner, shifts)
            return Scores(aspect.group.terms, log_odds[origins], origins, explain)

        return score

    def check(self, labels: Labels, sources: Mapping[str, Source]) -> None:
        require(SEARCH in sources and sources[SEARCH].kind == SEARCH, "the search is missing")
        known = labels.ontology.names.keys() >= {term.id for term in labels.terms}
        require(known, "the ontology lacks one of the terms")
        require(0 < self.pseudocount < 1, "the pseudocount is out of range")
        for expansion in self.expansions:
            require(expansion.source in sources, "a head's source is missing")
            expansion.check(sources[expansion.source].dimensions)
        width = sum(expansion.width for expansion in self.expansions) + 1
        for group, head, _ in zip(labels.groups, self.heads, self.combiners, strict=True):
            head.check(len(group.terms), width)
        for voter in self.voters:
            require(voter.source in sources, "a voter's source is missing")
            voter.check(sources[voter.source])
        for combiner in self.combiners:
            combiner.check(self.voters)
        groups = labels.groups if self.networks else []
        for group, network_combiner in zip(groups, self.network_combiners, strict=True):
            check_array(network_combiner.shifts, "f", 2, len(group.terms))
            network_combiner.linked.check(self.voters)

    def _combiner(
        self, number: int, similarities: BySource, row: int, votes: Votes
    ) -> tuple[Combiner, Floats]:
        """Return the combiner and the shifts (n_terms,) that suit the query's network status."""
        if not any(similarities[name].query_self_scores[row] for name in self.networks):
            return self.combiners[number], np.zeros(len(votes.aspect.group.terms))
        with_networks = self.network_combiners[number]
        if votes.has_partner:
            return with_networks.linked, with_networks.shifts[1]
        return self.combiners[number], with_networks.shifts[0]


@lru_cache(maxsize=1)
def aspects_of(labels: Labels, pseudocount: float) -> list[Aspect]:
    """The aspects are kept between batches, since each works out its links and frequencies once."""
    return [Aspect(labels, group, pseudocount) for group in labels.groups]


def _explain(
    votes: Votes, guesses: Floats, combiner: Combiner, shifts: Floats, terms: Ints
) -> Contributions:
    contributions = votes.contributions(terms, guesses[terms])
    baselines, parts, gains = combiner.explain(
        votes.voters, votes.aspect.frequencies[terms], guesses[terms], contributions
    )
    links = [
        Link.of(voter.source, votes.proteins[weights > 0], gain, gains.sum(axis=0))
        for voter, weights, gain in zip(votes.voters, votes.weights, gains[:-1], strict=True)
        if not isinstance(voter, HitVoter) and gain.any()
    ]
    return Contributions(
        baselines + shifts[terms], parts[:, :-1], votes.proteins, votes.scores, parts[:, -1], links
    )
