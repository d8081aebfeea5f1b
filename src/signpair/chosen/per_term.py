"""The classifier of chosen categories: each has its own SVMs and vote, and its own ensemble."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from typing import Any, Self

import numpy as np

from signpair import archive
from signpair.arrays import Bools, Floats, Ints
from signpair.chosen.ensemble import Ensemble, of_networks, status_of
from signpair.data.labels import Group, Labels
from signpair.errors import require, require_known
from signpair.methods import FEATURE_MAPS, METHODS, NO_FEATURES, MethodKey
from signpair.methods.predictor import Predictor, predictor_class
from signpair.model.classifier import (
    NEW,
    BySource,
    Classifier,
    Contributions,
    Link,
    Query,
    Scorer,
    Scores,
)
from signpair.sources.source import Source


@dataclass(frozen=True, eq=False)
class Member:
    key: MethodKey
    predictors: list[Predictor]  # for each group of terms, with an output for each term


def member_from(plain: dict[str, Any]) -> Member:
    key = archive.typed(MethodKey, plain["key"])
    require_known(key.method, METHODS, "a member of kind")
    require_known(key.features, [*FEATURE_MAPS, NO_FEATURES], "the feature map")
    kind = predictor_class(key.method)
    return Member(key, [archive.typed(kind, fields) for fields in plain["predictors"]])


@dataclass(frozen=True, eq=False)
class PerTerm(Classifier):
    members: list[Member]
    ensembles: list[Ensemble]  # for each group of terms
    network_ensembles: list[list[Ensemble]]  # for each group: none, or for UNLINKED and LINKED

    kind = "chosen"
    has_all_terms = False

    @classmethod
    def from_saved(cls, fields: dict[str, Any]) -> Self:
        return cls(
            [member_from(member) for member in fields["members"]],
            archive.typed(list[Ensemble], fields["ensembles"]),
            archive.typed(list[list[Ensemble]], fields["network_ensembles"]),
        )

    @property
    def networks(self) -> list[str]:
        return [key.source for key in compress(self.keys, self._networks)]

    @property
    def head_sources(self) -> list[str]:
        return [member.key.source for member in self.members if METHODS[member.key.method].summed]

    def scorer(
        self, labels: Labels, similarities: BySource, columns: Ints, least_probability: float = 0
    ) -> Scorer:
        """Rows are scored one at a time, since a matrix product's last bits depend on the rest."""
        rows_by_group = [
            {name: whole.against(columns[group.labelled]) for name, whole in similarities.items()}
            for group in labels.groups
        ]

        def score(query: Query, number: int) -> Scores:
            row = {
                name: take(np.array([query.row])) for name, take in rows_by_group[number].items()
            }
            return self._score(row, number, labels.groups[number], query.absent)

        return lambda block: ([score(query, n) for n in query.groups] for query in block)

    def check(self, labels: Labels, sources: Mapping[str, Source]) -> None:
        for member in self.members:
            require(member.key.source in sources, "a member's source is missing")
            offered = [None, *sources[member.key.source].properties]
            suited = METHODS[member.key.method].needs in offered
            require(suited, "a member does not suit its source")
            for group, predictor in zip(labels.groups, member.predictors, strict=True):
                predictor.check(len(group.terms), len(group.labelled))
        for group, for_new, for_own in zip(
            labels.groups, self.ensembles, self.network_ensembles, strict=True
        ):
            require(len(for_own) == (2 if self.networks else 0), "a network status has no ensemble")
            for ensemble in (for_new, *for_own):
                ensemble.check(len(group.terms), len(self.members))

    def ensembles_by_status(self, number: int) -> list[Ensemble]:
        return [self.ensembles[number], *self.network_ensembles[number]]

    @property
    def keys(self) -> list[MethodKey]:
        return [member.key for member in self.members]

    @cached_property
    def _networks(self) -> Bools:
        return of_networks(self.keys)

    def _score(self, row: BySource, number: int, group: Group, absent: Bools) -> Scores:
        """`row` has one query's similarities to the group's labelled proteins."""
        by_member = [m.predictors[number].score(row[m.key.source]) for m in self.members]
        scores = np.stack(by_member, axis=1)
        status = status_of(scores, self._networks)[0] if self.is_in_networks(row, 0) else NEW
        ensemble = self.ensembles_by_status(number)[status]
        log_odds = ensemble.log_odds(scores).ravel()
        log_odds[absent[group.terms]] = -np.inf
        explain = partial(self._explain, ensemble, number, row, group.labelled)
        return Scores(group.terms, log_odds, np.arange(len(log_odds)), explain)

    def _explain(
        self, ensemble: Ensemble, number: int, row: BySource, training: Ints, terms: Ints
    ) -> Contributions:
        needed = ensemble.needed(terms)

        def split(member: Member) -> tuple[Floats, Floats]:
            """Return constants, and parts (n_needed, n_training + 1) with the head's last."""
            constants, parts = member.predictors[number].explain(row[member.key.source], 0, needed)
            padded = np.zeros((len(needed), len(training) + 1))
            if METHODS[member.key.method].summed:
                padded[:, -1:] = parts
            else:
                padded[:, :-1] = parts
            return constants, padded

        explained = [split(member) for member in self.members]
        baselines, parts = ensemble.explain(explained, terms)
        links = (
            self._links(row, training, ensemble.gains(explained, terms)) if self.networks else []
        )
        # The scores that are printed are those of the first source with E-values, if any has them.
        printed = min(row.values(), key=lambda source: not source.statistics).dense()[0]
        head = parts[:, -1] if self.head_sources else None
        return Contributions(baselines, parts[:, :-1], training, printed, head, links)

    def _links(self, row: BySource, training: Ints, gains: Floats) -> list[Link]:
        """`gains` (n_members, n_terms) is what each member adds to the baseline."""
        return [
            Link.of(key.source, training[row[key.source].scores.indices], gain, gains.sum(axis=0))
            for key, gain, is_network in zip(self.keys, gains, self._networks, strict=True)
            if is_network and gain.any()
        ]
