"""From a search to results: score, select the rows that were asked for, and explain those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np
from scipy.special import expit

from signpair.align.complexity import no_call_reason
from signpair.arrays import Bools, Floats, Ints, distinct
from signpair.data.kinds import kinds_of
from signpair.data.notes import Note
from signpair.data.similarities import Range, Regions
from signpair.errors import listed
from signpair.model.caveats import call_notes, protein_notes
from signpair.model.classifier import BySource, Query, Scores
from signpair.model.ec_calls import drop_other_ec_calls, ec_calls_of
from signpair.model.evidence import Explainer, main_sources
from signpair.model.homologues import Homologues, homologues_of
from signpair.model.lookup import have_by_experiment, have_terms
from signpair.model.names import ProteinNamer
from signpair.model.request import Request
from signpair.model.results import Hit, Prediction, Result
from signpair.model.trained import TrainedModel
from signpair.naming.joining import join_names
from signpair.naming.namer import Naming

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
        searched = next(with_evalues, None)
        self._searched = searched.against(columns) if searched else None
        self._regions = searched.regions if searched else {}
        self._namer = None
        if model.namer and request.detail in ("genome", "alignments"):
            self._namer = ProteinNamer(model, self._precision, request.taxon)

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
        sequence, regions = queries.sequence(query.row), self._regions.get(query.row)
        has_hit = homologues.any() if homologues else None
        no_call = query.broken or no_call_reason(sequence, bool(has_hit))
        calls = [self._calls(scores, homologues) & (no_call is None) for scores in by_group]

        best_hit, hits, name = None, [], None
        if homologues and has_hit and request.detail != "none":
            best_hit = homologues.hit(homologues.best()[0])
            hits = _pictured(homologues, regions) if request.detail == "genome" else []
            if self._namer and not no_call:
                name = self._name(query, by_group, calls, homologues, regions)
        if name and request.detail == "genome":
            drop_other_ec_calls(model.labels, by_group, calls, name)

        ranges = tuple(regions.ranges) if regions else ()
        to_align = homologues if request.detail != "none" else None
        notes = protein_notes(len(sequence), query.is_partial, ranges, to_align)
        notes = (no_call,) if no_call else notes
        explainer = Explainer(model.reference, model.labels, homologues, request.spell)
        details = _Details(model, request, homologues, explainer, self._precision, ranges, notes)
        predictions = []
        for number, scores, called in zip(query.groups, by_group, calls, strict=True):
            if len(entries := self._selected(scores, expit(scores.log_odds), called)):
                predictions += details.predictions(number, scores, entries, called[entries])
        protein = request.spell(queries.ids[query.row])
        description = queries.descriptions[query.row]
        return Result(
            protein, description, predictions, notes, has_hit, best_hit, tuple(hits), name, ranges
        )

    def _calls(self, scores: Scores, homologues: Homologues | None) -> Bools:
        calls: Bools = expit(scores.log_odds) >= self._precision
        if self._request.require_hit and homologues:
            having = have_terms(self._model.labels, homologues.candidates, scores.terms[calls])
            calls[calls] = homologues.any_of_each(having)
        return calls

    def _name(
        self,
        query: Query,
        by_group: Sequence[Scores],
        calls: Sequence[Bools],
        homologues: Homologues,
        regions: Regions | None,
    ) -> Naming:
        """Name the protein, or name each of its regions and join those names."""
        assert self._namer
        name_of = partial(self._namer.name, is_partial=query.is_partial)
        ec_calls = partial(ec_calls_of, self._model.labels, by_group, calls)
        if regions:
            pieces, hits_of = regions.searched.queries.sequences, regions.searched.sparse_row
            name = join_names(
                [name_of(piece, *hits_of(n), ec_calls(n)) for n, piece in enumerate(pieces)]
            )
        else:
            sequence, aligned = self._queries.sequence(query.row), homologues.aligned
            hits, scores = homologues.candidates, homologues.scores
            name = name_of(sequence, hits, scores, ec_calls(0), aligned=aligned)
        return replace(name, supporters=list(map(self._request.spell, name.supporters)))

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


def _pictured(homologues: Homologues, regions: Regions | None) -> list[Hit]:
    """Align the protein's best few hits, and the best of each region."""
    proteins = homologues.best(count=PICTURED)
    if regions:
        for columns, scores in map(regions.searched.sparse_row, range(len(regions.ranges))):
            proteins += homologues.best(homologues.candidates == columns[scores.argmax()])
    return list(map(homologues.hit, dict.fromkeys(proteins)))


@dataclass(frozen=True, eq=False)
class _Details:
    """Fills in one query's rows, with as much of their reasons as the request asks for."""

    model: TrainedModel
    request: Request
    homologues: Homologues | None  # None where no source has E-values
    explainer: Explainer
    precision: float
    regions: Sequence[Range]
    protein_notes: Sequence[Note]

    def predictions(
        self, number: int, scores: Scores, entries: Ints, calls: Bools
    ) -> list[Prediction]:
        """Make the rows for some entries of the scores of one group."""
        terms, homologues = self.model.labels.terms, self.homologues
        group = self.model.labels.groups[number]
        homologue = homologues.any(group.votes(homologues.candidates)) if homologues else None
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
        if scores.regions is not None:
            for prediction, region in zip(predictions, scores.regions[entries], strict=True):
                prediction.region = self.regions[region]
        if self.request.detail != "none":
            self._add_hits(predictions, scores.terms[entries])
            self._add_experiments(list(compress(predictions, calls)), scores.terms[entries[calls]])
            self._add_reasons(predictions, scores, entries)
        return predictions

    def _add_hits(self, predictions: list[Prediction], terms: Ints) -> None:
        """Give each row the best significant hits that have its term."""
        if not (homologues := self.homologues):
            return
        ids, spell, ontology = (
            self.model.reference.ids,
            self.request.spell,
            self.model.labels.ontology,
        )
        count = SUPPORTERS if self.request.detail in ("supporters", "genome") else 1
        known: dict[bytes, tuple[Hit | None, list[str]]] = {}  # an ancestor often has the same hits
        having = have_terms(self.model.labels, homologues.candidates, terms)
        for prediction, have_term in zip(predictions, having, strict=True):
            if (key := have_term.tobytes()) not in known:
                best = homologues.best(have_term, count)
                hit = homologues.hit(best[0]) if best else None
                known[key] = hit, [spell(ids[protein]) for protein in best]
            prediction.best_hit, prediction.supporters = known[key]
            if prediction.call:
                prediction.notes = call_notes(
                    prediction, homologues, have_term, ontology, self.protein_notes
                )

    def _add_experiments(self, calls: list[Prediction], terms: Ints) -> None:
        """Say whether a significant hit has each term by experiment. Only GO's labels tell."""
        if not (self.homologues and calls and kinds_of([calls[0].term]) == ["go"]):
            return
        having = have_by_experiment(self.model.labels, self.homologues.candidates, terms)
        if having is not None:
            for call, answer in zip(calls, self.homologues.any_of_each(having), strict=True):
                call.by_experiment = bool(answer)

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
