"""Scoring a query for every term."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import cast

import numpy as np

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.combiner import MEMBERS, Combiner, OwnCases, member_scores
from signpair.all_terms.electorate import Electorate
from signpair.all_terms.head import Expansion, Head, features
from signpair.all_terms.hierarchy import origins_of
from signpair.all_terms.neighbours import Neighbourhood
from signpair.all_terms.votes import NAMES, Poll
from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.labels import Labels
from signpair.data.vectors import Vectors
from signpair.errors import require
from signpair.model.classifier import Classifier, Contributions, Found, Link, Scorer, Scores
from signpair.sources import SEARCH
from signpair.sources.source import Source


@dataclass(frozen=True, eq=False)
class AllTerms(Classifier):
    expansions: list[Expansion]  # for each source of vectors
    heads: list[Head]  # for each aspect
    combiners: list[Combiner]  # for each aspect; they give the networks no weight
    neighbourhoods: list[Neighbourhood]  # for each language model
    networks: list[str]
    by_case: list[OwnCases]  # for each aspect, if there are networks

    has_all_terms = True

    @property
    def head_sources(self) -> list[str]:
        return [each.source for each in self.expansions]

    @property
    def members(self) -> list[str]:
        return [*MEMBERS, *(each.source for each in self.neighbourhoods), *self.networks]

    def scorer(self, labels: Labels, found: Found, columns: Ints) -> Scorer:
        """`found` is a search of the model's own reference, so `columns` has nothing to add."""
        aspects, vectors = aspects_of(labels), cast(Mapping[str, Vectors], found)
        electorate = lru_cache(64)(partial(Electorate, self.neighbourhoods, self.networks, found))

        def score(row: int, number: int, absent: Bools) -> Scores:
            aspect = aspects[number]
            own = features(self.expansions, vectors, np.array([row]))[0]
            guesses = self.heads[number].guess(own, aspect.frequencies)
            poll = aspect.poll(electorate(row).voters(aspect.group), guesses)
            combiner, shifts = self._case(number, found, row, poll)
            log_odds = combiner.log_odds(member_scores(aspect.frequencies, guesses, poll.shares))
            log_odds += shifts
            log_odds[absent[aspect.group.terms]] = -np.inf
            origins = origins_of(log_odds, *aspect.links)
            explain = partial(
                _explain, aspect, combiner, shifts, poll, self.members[len(MEMBERS) :]
            )
            return Scores(aspect.group.terms, log_odds[origins], origins, explain)

        return score

    def check(self, labels: Labels, sources: Mapping[str, Source]) -> None:
        require(SEARCH in sources and sources[SEARCH].kind == SEARCH, "the search is missing")
        known = labels.ontology.names.keys() >= {term.id for term in labels.terms}
        require(known, "the ontology lacks one of the terms")
        for each in self.expansions:
            require(each.source in sources, "a head's source is missing")
            each.check(sources[each.source].dimensions)
        width = sum(each.width for each in self.expansions) + 1
        for group, head, _ in zip(labels.groups, self.heads, self.combiners, strict=True):
            head.check(len(group.terms), width)
        for near in self.neighbourhoods:
            near.check(sources[near.source].dimensions, labels.positive.shape[0])
        require(
            all("partners" in sources[n].properties for n in self.networks), "a network is lost"
        )
        for group, cases in zip(labels.groups * bool(self.networks), self.by_case, strict=True):
            check_array(cases.shifts, "f", 2, len(group.terms))
        for combiner in (*self.combiners, *(cases.linked for cases in self.by_case)):
            combiner.check(len(self.members))

    def _case(self, number: int, found: Found, row: int, poll: Poll) -> tuple[Combiner, Floats]:
        """The query's combiner, and its shifts (n_terms,)."""
        if not any(found[name].query_self_scores[row] for name in self.networks):
            return self.combiners[number], np.zeros(len(poll.guesses))
        cases, linked = self.by_case[number], poll.voters.have_last(len(self.networks))
        return cases.linked if linked else self.combiners[number], cases.shifts[int(linked)]


@lru_cache(maxsize=1)
def aspects_of(labels: Labels) -> list[Aspect]:
    """Kept between batches, since each works out its links and frequencies once."""
    return [Aspect(labels, group) for group in labels.groups]


def _explain(
    aspect: Aspect, combiner: Combiner, shifts: Floats, poll: Poll, further: list[str], terms: Ints
) -> Contributions:
    """`further` are the sources of the votes after the hits'."""
    voters, own = poll.voters, slice(len(NAMES), len(NAMES) + len(further))
    pulls = poll.explain(terms, aspect.labels.block(voters.proteins, aspect.group.terms[terms]).T)
    baselines, parts, gains = combiner.explain(
        aspect.frequencies[terms], poll.guesses[terms], pulls
    )
    links = [
        Link.of(source, voters.proteins[weights > 0], gain, gains.sum(axis=0))
        for source, weights, gain in zip(further, voters.weights[own], gains[own], strict=True)
        if gain.any()
    ]
    proteins = voters.proteins, voters.scores
    return Contributions(baselines + shifts[terms], parts[:, :-1], *proteins, parts[:, -1], links)
