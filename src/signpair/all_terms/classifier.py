"""The classifier of all terms: the head guesses, the voters vote, and the combiner weighs both."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Self

import numpy as np

from signpair import archive
from signpair.all_terms.aspect import Aspect
from signpair.all_terms.best_region import best_of_regions
from signpair.all_terms.combiner import Combiner, NetworkCombiner
from signpair.all_terms.head import Expansion, Head, feature_count, features
from signpair.all_terms.scorer import AspectScorer
from signpair.all_terms.voters import VOTERS
from signpair.all_terms.voters.voter import Ballots, Eligible, Voter
from signpair.all_terms.votes import Votes, candidates_of
from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.labels import Labels
from signpair.errors import require, require_known
from signpair.model.classifier import (
    LINKED,
    NEW,
    UNLINKED,
    BySource,
    Classifier,
    Query,
    Scorer,
    Scores,
)
from signpair.model.region_rule import RegionRule
from signpair.model.regions import divided
from signpair.sources import SEARCH
from signpair.sources.search import Searched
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
    region_rule: RegionRule | None = None  # without one, a query always votes as a whole
    ec_prior: float | None = None  # without one, EC numbers start from their frequencies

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

    def scorer(
        self, labels: Labels, similarities: BySource, columns: Ints, least_probability: float = 0
    ) -> Scorer:
        """The search is always of the model's own reference, so `columns` is not needed."""
        searched = similarities[SEARCH]
        if self.region_rule and isinstance(searched, Searched) and searched.extents is None:
            similarities = {**similarities, SEARCH: divided(searched, self.region_rule)}
        return partial(self._score, _aspect_scorers(self, labels, least_probability), similarities)

    def divide(self, similarities: BySource, are_partial: Bools, threads: int) -> BySource:
        """Without this, `scorer` finds only the regions whose hits the search has listed."""
        if self.region_rule is None:
            return similarities
        searched = similarities[SEARCH]
        assert isinstance(searched, Searched)
        searched = divided(
            searched, self.region_rule, search_again=True, are_partial=are_partial, threads=threads
        )
        return {**similarities, SEARCH: searched}

    def check(self, labels: Labels, sources: Mapping[str, Source]) -> None:
        require(SEARCH in sources and sources[SEARCH].kind == SEARCH, "the search is missing")
        known = labels.ontology.names.keys() >= {term.id for term in labels.terms}
        require(known, "the ontology lacks one of the terms")
        require(0 < self.pseudocount < 1, "the pseudocount is out of range")
        require(self.ec_prior is None or 0 < self.ec_prior < 1, "the EC prior is out of range")
        for expansion in self.expansions:
            require(expansion.source in sources, "a head's source is missing")
            expansion.check(sources[expansion.source].dimensions)
        width = feature_count(self.expansions)
        for group, head, _ in zip(labels.groups, self.heads, self.combiners, strict=True):
            head.check(len(group.terms), width)
        for voter in self.voters:
            require(voter.source in sources, "a voter's source is missing")
            voter.check(sources[voter.source])
        if self.region_rule:
            self.region_rule.check()
        for combiner in self.combiners:
            combiner.check(self.voters)
        groups = labels.groups if self.networks else []
        for group, network_combiner in zip(groups, self.network_combiners, strict=True):
            check_array(network_combiner.shifts, "f", 2, len(group.terms))
            network_combiner.linked.check(self.voters)

    def _score(
        self, scorers: list[list[AspectScorer]], similarities: BySource, block: Sequence[Query]
    ) -> Iterator[list[Scores]]:
        guesses = self._guesses(scorers, similarities, block)
        for place, query in enumerate(block):
            by_region = self._candidates(similarities, query.row)
            is_in_networks = self.is_in_networks(similarities, query.row)
            by_aspect = []
            for number in query.groups:
                scores = []
                for candidates in by_region:
                    votes = self._votes(scorers[number][NEW].aspect, candidates)
                    scorer = scorers[number][_network_status(is_in_networks, votes)]
                    scores.append(scorer.score(guesses[number][place], votes, query.absent))
                by_aspect.append(best_of_regions(scores) if len(scores) > 1 else scores[0])
            yield by_aspect

    def _votes(self, aspect: Aspect, candidates: Sequence[Ballots]) -> Votes:
        return Votes.collect(aspect, self.voters, candidates, Eligible(aspect.labelled))

    def _candidates(self, similarities: BySource, row: int) -> list[list[Ballots]]:
        """List each voter's candidates for each region. Only the hits differ between regions."""
        whole = candidates_of(self.voters, similarities, row)
        if (regions := similarities[SEARCH].regions.get(row)) is None:
            return [whole]
        return [
            [
                voter.candidates(regions.searched, region) if voter.source == SEARCH else ballots
                for voter, ballots in zip(self.voters, whole, strict=True)
            ]
            for region in range(len(regions.ranges))
        ]

    def _guesses(
        self, scorers: list[list[AspectScorer]], similarities: BySource, block: Sequence[Query]
    ) -> dict[int, Floats]:
        """Return the heads' guesses (n_queries, n_terms), for each aspect that is asked for."""
        # The rows are expanded one by one, since a matrix product's last bits depend on the rest.
        rows = [np.array([query.row]) for query in block]
        queries = np.vstack(
            [features(self.expansions, self.intercept_scale, similarities, row) for row in rows]
        )
        return {
            number: self.heads[number].guess(queries, scorers[number][NEW].aspect.priors)
            for number in {number for query in block for number in query.groups}
        }


def _network_status(is_in_networks: bool, votes: Votes) -> int:
    if not is_in_networks:
        return NEW
    return LINKED if votes.has_partner else UNLINKED


@lru_cache(maxsize=1)
def _aspect_scorers(
    classifier: AllTerms, labels: Labels, least_probability: float
) -> list[list[AspectScorer]]:
    """Return a scorer for each aspect and network status. They are kept between batches."""
    scorers = []
    for number, group in enumerate(labels.groups):
        aspect = Aspect(labels, group, classifier.pseudocount, classifier.ec_prior)
        plain = classifier.combiners[number]
        by_status = [(plain, np.zeros(len(group.terms)))]
        if classifier.networks:
            network = classifier.network_combiners[number]
            by_status += [(plain, network.shifts[0]), (network.linked, network.shifts[1])]
        scorers.append(
            [
                AspectScorer(aspect, combiner, shifts, least_probability)
                for combiner, shifts in by_status
            ]
        )
    return scorers
