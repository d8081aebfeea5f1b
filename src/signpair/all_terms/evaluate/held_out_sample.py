"""A model of all terms and its baselines, on proteins that none of them has seen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from signpair.align.complexity import no_call_reason
from signpair.align.hits import Hits
from signpair.all_terms.aspect import Aspect
from signpair.all_terms.classifier import AllTerms
from signpair.all_terms.evaluate.cafa import THRESHOLDS
from signpair.all_terms.samples import Sample
from signpair.all_terms.training_data import TrainingData
from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.evaluation.tables import WITHOUT_NETWORKS
from signpair.model.clades import Clades
from signpair.model.classifier import BySource, Query, Scorer, in_blocks
from signpair.sources import SEARCH
from signpair.voting import vote_share

SHARED_HITS = 25  # as DIAMOND lists by default


@dataclass(frozen=True, eq=False)
class Scored:
    """The sample's proteins that are labelled in one aspect. Matrices are (n_proteins, n_terms)."""

    aspect: Aspect  # as training saw it
    ids: list[str]
    truth: csr_array
    may_be_called: Bools  # (n_proteins,)
    probabilities: dict[str, csr_array]  # by method, from the lowest threshold up


def score_sample(
    training_data: TrainingData, classifier: AllTerms, sample: Sample, hits: Hits
) -> Iterator[Scored]:
    """Score the held-out sample. Its labels are read only to be stored as the truth."""
    similarities = training_data.similarities(sample, hits)
    visible = sample.visible(training_data.labels)
    trial = _Trial(training_data, classifier, sample, similarities, visible)
    without_partners = {name: _as_new(similarities[name]) for name in classifier.networks}
    alone = replace(trial, similarities={**similarities, **without_partners})
    for number, group in enumerate(training_data.labels.groups):
        if rows := np.flatnonzero(group.has(sample.queries)).tolist():
            aspect = Aspect(visible, visible.groups[number])
            probabilities = {
                "ensemble": _sparse(trial.ensemble(rows, number)),
                "hit_share": _sparse(trial.hit_share(row, aspect) for row in rows),
                "frequency": _sparse([aspect.frequencies])[np.zeros(len(rows), int)],
            }
            if classifier.networks:
                probabilities[WITHOUT_NETWORKS] = _sparse(alone.ensemble(rows, number))
            truth = Aspect(training_data.labels, group).positive(sample.queries[rows])
            ids = [similarities[SEARCH].queries.ids[row] for row in rows]
            yield Scored(aspect, ids, truth, trial.may_be_called[rows], probabilities)


@dataclass(frozen=True, eq=False)
class _Trial:
    training_data: TrainingData
    classifier: AllTerms
    sample: Sample
    similarities: BySource
    visible: Labels

    def ensemble(self, rows: Sequence[int], number: int) -> Iterator[Floats]:
        """Score each protein with its own taxon, as a user would give it."""
        for block in in_blocks(Query(row, [number], self._absent(row)) for row in rows):
            for (scores,) in self._scorer(block):
                yield expit(scores.log_odds)

    def hit_share(self, row: int, aspect: Aspect) -> Floats:
        """Return each term's share of the scores of the best significant hits."""
        hits = self._significant[row]
        hits = hits[aspect.group.has(hits)][:SHARED_HITS]
        scores = self.searched.scores[[row]][:, hits].toarray()[0].astype(float)
        if not len(hits):
            return np.zeros(len(aspect.terms))
        return vote_share(scores @ aspect.positive(hits), scores.sum(), prior=0, prior_weight=0)

    @cached_property
    def may_be_called(self) -> Bools:
        have_hits = (len(hits) > 0 for hits in self._significant)
        return np.array(
            [not note for note in map(no_call_reason, self._queries.sequences, have_hits)]
        )

    @property
    def searched(self) -> Similarities:
        return self.similarities[SEARCH]

    @property
    def _queries(self) -> Proteins:
        return self.searched.queries

    @cached_property
    def _significant(self) -> list[Ints]:
        """This lists each query's significant hits, the best first."""
        rows, columns, _ = self.searched.significant()
        return np.split(columns, np.searchsorted(rows, np.arange(1, len(self._queries))))

    @cached_property
    def _scorer(self) -> Scorer:
        return self.classifier.scorer(
            self.visible, self.similarities, np.arange(len(self.sample.training))
        )

    @cached_property
    def _clades(self) -> Clades | None:
        taxonomy = self.training_data.taxonomy
        return Clades(self.visible, self.searched.reference.taxa, taxonomy) if taxonomy else None

    def _absent(self, row: int) -> Bools:
        if self._clades is None or self._queries.taxa is None:
            return np.zeros(len(self.visible.terms), bool)
        return self._clades.absent(int(self._queries.taxa[row]))


def _as_new(partners: Similarities) -> Similarities:
    nothing = csr_array(partners.scores.shape)
    return replace(partners, scores=nothing, query_self_scores=0 * partners.query_self_scores)


def _sparse(rows: Iterable[Floats]) -> csr_array:
    return vstack([csr_array(np.where(row >= THRESHOLDS[0], row, 0)[None]) for row in rows], "csr")
