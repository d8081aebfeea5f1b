"""From a search to results: score, select the rows that were asked for, and explain those."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit

from signpair.align.complexity import no_call_reason
from signpair.arrays import Bools, Floats, Ints
from signpair.data.notes import Note
from signpair.data.similarities import Range, Regions
from signpair.model.caveats import protein_notes
from signpair.model.classifier import BySource, Query, Scores
from signpair.model.ec_calls import drop_other_ec_calls, ec_calls_of
from signpair.model.evidence import Explainer
from signpair.model.homologues import Homologues, homologues_of
from signpair.model.lookup import have_terms
from signpair.model.names import ProteinNamer
from signpair.model.request import Request
from signpair.model.results import Hit, Prediction, Result
from signpair.model.rows import RowMaker
from signpair.model.trained import TrainedModel
from signpair.naming.joining import join_names
from signpair.naming.namer import Naming

PICTURED = 3  # hits of each protein that a genome's report draws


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
        notes = (no_call,) if no_call else self._notes(query, ranges, homologues)
        explainer = Explainer(model.reference, model.labels, homologues, request.spell)
        maker = RowMaker(model, request, homologues, explainer, self._precision, ranges, notes)
        predictions = self._rows(maker, query, by_group, calls)
        protein = request.spell(queries.ids[query.row])
        description = queries.descriptions[query.row]
        return Result(
            protein, description, predictions, notes, has_hit, best_hit, tuple(hits), name, ranges
        )

    def _notes(
        self, query: Query, ranges: Sequence[Range], homologues: Homologues | None
    ) -> tuple[Note, ...]:
        """A request for no detail pays for no alignment, so it gets no note that needs one."""
        to_align = None if self._request.detail == "none" else homologues
        length = int(self._queries.lengths[query.row])
        return protein_notes(length, query.is_partial, ranges, to_align)

    def _rows(
        self, maker: RowMaker, query: Query, by_group: Sequence[Scores], calls: Sequence[Bools]
    ) -> list[Prediction]:
        rows = []
        for number, scores, called in zip(query.groups, by_group, calls, strict=True):
            entries = self._selected(scores, expit(scores.log_odds), called)
            if len(entries):
                rows += maker.predictions(number, scores, entries, called[entries])
        return rows

    def _calls(self, scores: Scores, homologues: Homologues | None) -> Bools:
        """Say which terms are probable enough, and have a hit if the request needs one."""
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
