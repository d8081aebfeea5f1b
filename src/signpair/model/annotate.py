"""From a search to results: score, select the rows that were asked for, and explain those."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.special import expit

from signpair.align.complexity import no_call_reason
from signpair.arrays import Bools, Floats, Ints, distinct
from signpair.data.notes import Note
from signpair.errors import listed
from signpair.model.classifier import BySource, Query, Scores
from signpair.model.evidence import Explainer, main_sources
from signpair.model.homologues import Homologues, homologues_of
from signpair.model.lookup import have_terms
from signpair.model.request import Request
from signpair.model.results import Hit, Prediction, Result
from signpair.model.trained import TrainedModel

SUPPORTERS = 5
PICTURED = 3  # hits of each protein


class Annotator:
    """Annotates the queries of one search. Threads may share it."""

    def __init__(
        self,
        model: TrainedModel,
        request: Request,
        similarities: BySource,
        columns: Ints,
        are_own: bool = False,
    ) -> None:
        """`columns` gives each reference protein's column in the similarities.

        If the queries `are_own`, they are the dataset's proteins, and so may have found themselves.
        """
        self._model, self._request, self._are_own = model, request, are_own
        self._queries = next(iter(similarities.values())).queries
        self._precision = request.precision or model.precision
        self._least_probability = self._least_printed()
        least = max(self._least_probability, self._precision if request.calls_only else 0)
        self._scorer = model.classifier.scorer(model.labels, similarities, columns, least)
        # Homologues come from the first source that has E-values.
        with_evalues = (source for source in similarities.values() if source.statistics)
        self._searched = next((source.against(columns) for source in with_evalues), None)

    def results(self, block: Sequence[Query]) -> list[Result]:
        """Annotate a few queries. The classifier scores them together."""
        by_query = zip(block, self._scorer(block), self._homologues(block), strict=True)
        return [self._result(query, scores, homologues) for query, scores, homologues in by_query]

    def _homologues(self, block: Sequence[Query]) -> Sequence[Homologues | None]:
        if self._searched is None:
            return [None] * len(block)
        searched = self._searched(np.array([query.row for query in block]))
        return list(homologues_of(searched, self._request.spell, self._are_own))

    def _result(
        self, query: Query, by_group: Sequence[Scores], homologues: Homologues | None
    ) -> Result:
        model, request, queries = self._model, self._request, self._queries
        has_hit = homologues.any() if homologues else None
        no_call = query.broken or no_call_reason(queries.sequence(query.row), bool(has_hit))
        explainer = Explainer(model.reference, model.labels, homologues, request.spell)
        details = _Details(model, request, homologues, explainer, self._precision)

        predictions = []
        for number, scores in zip(query.groups, by_group, strict=True):
            probabilities = expit(scores.log_odds)
            calls = (probabilities >= self._precision) & (no_call is None)
            if request.require_hit and homologues:
                having = have_terms(model.labels, homologues.candidates, scores.terms[calls])
                calls[calls] = homologues.any_of_each(having)
            entries = self._selected(scores, probabilities, calls)
            if len(entries):
                predictions += details.predictions(number, scores, entries, calls[entries])

        best_hit = None
        if homologues and has_hit and request.detail != "none":
            best_hit = homologues.hit(homologues.best()[0])
        name, description = request.spell(queries.ids[query.row]), queries.descriptions[query.row]
        notes = (no_call,) if no_call else ()
        hits: tuple[Hit, ...] = ()
        if homologues and request.detail == "genome":
            hits = tuple(map(homologues.hit, homologues.best(count=PICTURED)))
        return Result(name, description, predictions, notes, has_hit, best_hit, hits)

    def _selected(self, scores: Scores, probabilities: Floats, calls: Bools) -> Ints:
        """Return the entries of `scores` that get a row."""
        kept = (probabilities >= self._least_probability) & np.isfinite(scores.log_odds)
        if self._request.calls_only:
            kept &= calls
        entries = np.flatnonzero(kept)
        if not self._request.most_specific:
            return entries
        # A call gives way only to a call below it, and never to a guess.
        labels, terms = self._model.labels, scores.terms
        above_call, above_any = labels.above(terms[kept & calls]), labels.above(terms[kept])
        implied = (above_call if calls[entry] else above_any for entry in entries)
        ids = (labels.terms[term].id for term in terms[entries])
        return entries[[term not in above for term, above in zip(ids, implied, strict=True)]]

    def _least_printed(self) -> float:
        if self._request.min_probability is not None:
            return self._request.min_probability
        if self._model.classifier.has_all_terms:
            return min(self._request.usual_probability, self._precision)
        return 0


@dataclass(frozen=True, eq=False)
class _Details:
    """Fills in one query's rows, with as much of their reasons as the request asks for."""

    model: TrainedModel
    request: Request
    homologues: Homologues | None  # None where no source has E-values
    explainer: Explainer
    precision: float

    def predictions(
        self, number: int, scores: Scores, entries: Ints, calls: Bools
    ) -> list[Prediction]:
        """Make the rows for some entries of the scores of one group."""
        terms, homologues = self.model.labels.terms, self.homologues
        group = self.model.labels.groups[number]
        homologue = homologues.any(group.has(homologues.candidates)) if homologues else None
        log_odds = scores.log_odds[entries]
        columns = (
            scores.terms[entries].tolist(),
            expit(log_odds).tolist(),
            log_odds.tolist(),
            calls.tolist(),
            scores.terms[scores.origins[entries]].tolist(),
        )
        predictions = [
            Prediction(
                terms[term],
                probability,
                term_log_odds,
                call,
                "" if origin == term else terms[origin].key,
                homologue,
            )
            for term, probability, term_log_odds, call, origin in zip(*columns, strict=True)
        ]
        if self.request.detail != "none":
            self._add_hits(predictions, scores.terms[entries])
            self._add_reasons(predictions, scores, entries)
        return predictions

    def _add_hits(self, predictions: list[Prediction], terms: Ints) -> None:
        """Give each row the best significant hits that have its term."""
        if not (homologues := self.homologues):
            return
        ids, spell = self.model.reference.ids, self.request.spell
        count = SUPPORTERS if self.request.detail in ("supporters", "genome") else 1
        known: dict[bytes, tuple[Hit | None, list[str]]] = {}  # an ancestor often has the same hits
        having = have_terms(self.model.labels, homologues.candidates, terms)
        for prediction, have_term in zip(predictions, having, strict=True):
            if (key := have_term.tobytes()) not in known:
                best = homologues.best(have_term, count)
                hit = homologues.hit(best[0]) if best else None
                known[key] = hit, [spell(ids[protein]) for protein in best]
            prediction.best_hit, prediction.supporters = known[key]
            if prediction.call and not prediction.best_hit:
                prediction.notes = (Note("unsupported"),)

    def _add_reasons(self, predictions: list[Prediction], scores: Scores, entries: Ints) -> None:
        """Give the rows any contributions that are printed, and say what hitless calls rest on.

        A row shows the reasons of the term from which the hierarchy took its probability.
        """
        classifier, detail = self.model.classifier, self.request.detail
        are_printed = detail in ("contributions", "alignments")
        may_get_notes = bool(classifier.head_sources or classifier.networks)  # the sources to name
        need_notes = [may_get_notes and row.call and not row.best_hit for row in predictions]
        origins = scores.origins[entries]
        explained = distinct(origins if are_printed else origins[need_notes])
        if not len(explained):
            return
        contributions = scores.explain(explained)
        places = explained.searchsorted(origins).tolist()
        if are_printed:
            terms, aligned = scores.terms[explained], detail == "alignments"
            reasons = self.explainer.reasons(contributions, terms, aligned=aligned)
            for prediction, place in zip(predictions, places, strict=True):
                prediction.reasons = reasons[place]
        for prediction, place in compress(zip(predictions, places, strict=True), need_notes):
            sources = main_sources(contributions, place, classifier.head_sources)
            # A baseline above the precision would give the call to any protein.
            if sources and expit(contributions.baselines[place]) < self.precision:
                prediction.notes = (Note("no_hit", listed(sources)),)
