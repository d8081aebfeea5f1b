"""Asking a model's namer about one query."""

from collections.abc import Mapping

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.data.kinds import EC
from signpair.data.main_clades import lineage_of
from signpair.model.results import Hit
from signpair.model.trained import TrainedModel
from signpair.naming.kingdoms import kingdom_of
from signpair.naming.namer import Naming
from signpair.naming.voters import Query, Span


class ProteinNamer:
    """Names the proteins of one genome. The model must have a namer. Threads may share it."""

    def __init__(self, model: TrainedModel, precision: float, taxon: int | None = None) -> None:
        assert model.namer
        self._model, self._namer, self._precision = model, model.namer, precision
        self._kingdom = kingdom_of([] if taxon is None else lineage_of(model.taxonomy, taxon))
        self._is_ec = np.array([term.aspect == EC for term in model.labels.terms])

    def name(
        self,
        sequence: str,
        hits: Ints,
        scores: Floats,
        ec_calls: Mapping[str, float],
        *,
        is_partial: bool = False,
        aligned: Mapping[int, Hit] | None = None,
    ) -> Naming:
        """Name a protein from its hits, which are positions in the reference, and their scores.

        `ec_calls` has the probability of each EC call, those above another included. `aligned`
        saves work: it has the significant hits that were already aligned with this sequence.
        """
        spans = {
            protein: Span(hit.identity, hit.query_range, hit.hit_range)
            for protein, hit in (aligned or {}).items()
        }
        query = Query(sequence, hits, scores, self._kingdom, is_partial, spans)
        reference = self._model.reference
        return self._namer.name(query, reference, self._precision, ec_calls, self._numbers_of)

    def _numbers_of(self, protein: int) -> list[str]:
        labels = self._model.labels
        start, stop = labels.positive.indptr[protein : protein + 2]
        terms = labels.positive.indices[start:stop]
        return [labels.terms[term].id for term in terms[self._is_ec[terms]].tolist()]
