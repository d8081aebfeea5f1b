"""From a search to results: score, select the rows that were asked for, and explain those."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from signpair.align.complexity import no_call_reason
from signpair.arrays import Bools, Floats, Ints
from signpair.data.notes import Note
from signpair.data.similarities import Rows
from signpair.errors import listed
from signpair.model.classifier import BySource, Scorer, Scores
from signpair.model.evidence import Explainer, main_sources
from signpair.model.homologues import Homologues
from signpair.model.request import Request
from signpair.model.results import Prediction, Reasons, Result
from signpair.model.trained import TrainedModel

SUPPORTERS = 5


@dataclass(frozen=True, eq=False)
class Annotator:
    """For the queries of one search."""

    model: TrainedModel
    request: Request
    found: BySource
    columns: Ints  # where `found` has the model's reference
    own: bool = False  # whether the queries are the dataset's proteins, and so may find themselves

    def result(self, row: int, groups: Iterable[int], absent: Bools) -> Result:
        """`absent` (n_terms,) are those that the query's clade does not have."""
        queries, spell = next(iter(self.found.values())).queries, self.request.spell
        homologues = self._searched and Homologues(self._searched(np.array([row])), spell, self.own)
        has_hit = homologues.any() if homologues else None
        note = no_call_reason(queries.sequence(row), bool(has_hit))
        predictions = [
            prediction
            for number in groups
            for prediction in self._predictions(
                self._scorer(row, number, absent), number, homologues, barred=bool(note)
            )
        ]
        name, description = spell(queries.ids[row]), queries.descriptions[row]
        result = Result(name, description, predictions, (note,) if note else (), has_hit)
        if homologues and has_hit and self.request.detail != "none":
            return replace(result, best_hit=homologues.hit(homologues.best()[0]))
        return result

    def _predictions(
        self, scores: Scores, number: int, homologues: Homologues | None, *, barred: bool
    ) -> Iterator[Prediction]:
        labels, probabilities = self.model.labels, expit(scores.log_odds)
        calls = (probabilities >= self._precision) & (not barred)
        kept = self._selected(scores, probabilities, calls)
        group = labels.groups[number]
        homologue = homologues.any(group.has(homologues.candidates)) if homologues else None
        supports = self._supporters(scores.terms[kept], homologues)
        reasons = self._reasons(scores, kept, homologues)
        origins = scores.origins[kept]
        vias = np.where(origins == kept, -1, scores.terms[origins])
        columns = scores.terms[kept], probabilities[kept], scores.log_odds[kept], calls[kept], vias
        unsupported = calls[kept] & np.array([not support for support in supports], bool)
        notes = self._notes(scores, kept, unsupported)
        rows = zip(*(column.tolist() for column in columns), supports, reasons, notes, strict=True)
        for term, probability, log_odds, call, via, support, reason, note in rows:
            yield Prediction(
                labels.terms[term],
                probability,
                log_odds,
                call,
                labels.terms[via].key if via >= 0 else "",
                homologue,
                homologues.hit(support[0]) if homologues and support else None,
                [self.request.spell(self.model.reference.ids[protein]) for protein in support],
                reason,
                note,
            )

    def _selected(self, scores: Scores, probabilities: Floats, calls: Bools) -> Ints:
        kept = (probabilities >= self._least_probability) & np.isfinite(scores.log_odds)
        if self.request.calls_only:
            kept &= calls
        entries = np.flatnonzero(kept)
        if not self.request.most_specific:
            return entries
        # A call gives way only to a call below it, and never to a guess.
        labels, terms = self.model.labels, scores.terms
        above_call, above_any = labels.above(terms[kept & calls]), labels.above(terms[kept])
        implied = (above_call if calls[entry] else above_any for entry in entries)
        ids = (labels.terms[term].id for term in terms[entries])
        return entries[[term not in above for term, above in zip(ids, implied, strict=True)]]

    def _supporters(self, terms: Ints, homologues: Homologues | None) -> list[list[int]]:
        """For each term, the best significant hits that have it."""
        if not homologues or self.request.detail == "none":
            return [[]] * len(terms)
        having = self.model.labels.block(homologues.candidates, terms).T
        count = SUPPORTERS if self.request.detail == "supporters" else 1
        patterns = {has.tobytes(): has for has in having}  # a term's ancestors often repeat its own
        best = {key: homologues.best(has, count) for key, has in patterns.items()}
        return [best[has.tobytes()] for has in having]

    def _notes(self, scores: Scores, kept: Ints, unsupported: Bools) -> list[tuple[Note, ...]]:
        """Say what each call without a significant hit rests on."""
        notes: list[tuple[Note, ...]] = [()] * len(kept)
        if self._has_notes and unsupported.any() and self.request.detail != "none":
            contributions = scores.explain(scores.origins[kept[unsupported]])
            earned = expit(contributions.baselines) < self._precision  # or any protein would get it
            sources = main_sources(contributions, self.model.classifier.head_sources)
            for row, names, is_earned in zip(
                np.flatnonzero(unsupported), sources, earned, strict=True
            ):
                if names and is_earned:
                    notes[row] = (Note("no_hit", listed(names)),)
        return notes

    def _reasons(
        self, scores: Scores, kept: Ints, homologues: Homologues | None
    ) -> Iterable[Reasons]:
        if self.request.detail in ("none", "hits", "supporters") or not len(kept):
            return [Reasons()] * len(kept)
        origins, places = np.unique(scores.origins[kept], return_inverse=True)
        explainer = Explainer(
            self.model.reference, self.model.labels, homologues, self.request.spell
        )
        aligned = self.request.detail == "alignments"
        own = [*explainer.reasons(scores.explain(origins), scores.terms[origins], aligned=aligned)]
        return [own[place] for place in places]

    @property
    def _precision(self) -> float:
        return self.request.precision or self.model.precision

    @property
    def _least_probability(self) -> float:
        if self.request.min_probability is not None:
            return self.request.min_probability
        usual = min(self.request.usual_probability, self._precision)
        return usual if self.model.classifier.has_all_terms else 0

    @cached_property
    def _has_notes(self) -> bool:
        """Without a head or a network there is nothing to name, and explaining is costly."""
        return bool(self.model.classifier.head_sources or self.model.classifier.networks)

    @cached_property
    def _scorer(self) -> Scorer:
        return self.model.classifier.scorer(self.model.labels, self.found, self.columns)

    @cached_property
    def _searched(self) -> Rows | None:
        """The first source that has E-values."""
        able = (found for found in self.found.values() if found.statistics)
        return next((found.against(self.columns) for found in able), None)
