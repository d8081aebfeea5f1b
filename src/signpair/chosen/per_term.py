"""The classifier of chosen categories: each has its own SVMs and vote, and its own ensemble."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from typing import Any, Self

import numpy as np

from signpair import archive
from signpair.arrays import Bools, Floats, Ints
from signpair.chosen.ensemble import Ensemble
from signpair.chosen.network_status import LINKED, NEW, of_networks, status_of
from signpair.data.labels import Labels
from signpair.errors import require, require_known
from signpair.methods import FEATURE_MAPS, METHODS, NO_FEATURES, MethodKey
from signpair.methods.predictor import Predictor, predictor_class
from signpair.model.classifier import BySource, Classifier, Contributions, Link, Scorer, Scores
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

    def scorer(self, labels: Labels, found: BySource, columns: Ints) -> Scorer:
        """Rows are scored one at a time, since a matrix product's last bits depend on the rest."""
        takes = [
            {name: each.against(columns[group.labelled]) for name, each in found.items()}
            for group in labels.groups
        ]

        def score(row: int, number: int, absent: Bools) -> Scores:
            group = labels.groups[number]
            one = {name: take(np.array([row])) for name, take in takes[number].items()}
            own = [m.predictors[number].score(one[m.key.source]) for m in self.members]
            scores = np.stack(own, axis=1)
            ensemble = self.ensembles_by_status(number)[self._status(one, scores)]
            log_odds = ensemble.log_odds(scores).ravel()
            log_odds[absent[group.terms]] = -np.inf
            explain = partial(self._explain, ensemble, number, one, group.labelled)
            return Scores(group.terms, log_odds, np.arange(len(log_odds)), explain)

        return score

    def check(self, labels: Labels, sources: Mapping[str, Source]) -> None:
        for member in self.members:
            require(member.key.source in sources, "a member's source is missing")
            offered = [None, *sources[member.key.source].properties]
            suited = METHODS[member.key.method].needs in offered
            require(suited, "a member does not suit its source")
            for group, predictor in zip(labels.groups, member.predictors, strict=True):
                predictor.check(len(group.terms), len(group.labelled))
        for group, new, own in zip(
            labels.groups, self.ensembles, self.network_ensembles, strict=True
        ):
            require(len(own) == LINKED * self._networks.any(), "a network status has no ensemble")
            for ensemble in (new, *own):
                ensemble.check(len(group.terms), len(self.members))

    def ensembles_by_status(self, number: int) -> list[Ensemble]:
        return [self.ensembles[number], *self.network_ensembles[number]]

    @property
    def keys(self) -> list[MethodKey]:
        return [member.key for member in self.members]

    @cached_property
    def _networks(self) -> Bools:
        return of_networks(self.keys)

    def _status(self, one: BySource, scores: Floats) -> int:
        is_own = any(one[name].query_self_scores[0] for name in self.networks)
        return int(status_of(scores, self._networks)[0]) if is_own else NEW

    def _explain(
        self, ensemble: Ensemble, number: int, one: BySource, training: Ints, terms: Ints
    ) -> Contributions:
        needed = ensemble.needed(terms)

        def split(member: Member) -> tuple[Floats, Floats]:
            """Constants, and parts (n_needed, n_training + 1) of which the head's is the last."""
            constants, own = member.predictors[number].explain(one[member.key.source], 0, needed)
            parts = np.zeros((len(needed), len(training) + 1))
            parts[:, slice(-1, None) if METHODS[member.key.method].summed else slice(-1)] = own
            return constants, parts

        explained = [split(member) for member in self.members]
        baselines, parts = ensemble.explain(explained, terms)
        gains = ensemble.gains(explained, terms)
        links = [
            Link.of(key.source, training[one[key.source].scores.indices], own, gains.sum(axis=0))
            for key, own, is_network in zip(self.keys, gains, self._networks, strict=True)
            if is_network and own.any()
        ]
        shown = min(one.values(), key=lambda found: not found.statistics).dense()[0]
        head = parts[:, -1] if self.head_sources else None
        return Contributions(baselines, parts[:, :-1], training, shown, head, links)
