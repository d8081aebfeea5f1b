"""One query's significant hits in the model's reference."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from signpair.align.scoring import Scoring
from signpair.align.significance import Corrected
from signpair.align.traceback import align_pair
from signpair.arrays import Bools, Floats, Ints
from signpair.data.headers import readable_name
from signpair.data.similarities import Similarities
from signpair.data.statistics import SIGNIFICANT_EVALUE, Pairs, Statistics
from signpair.model.results import Hit

SIGNIFICANT = math.log(SIGNIFICANT_EVALUE)
# Correction raises most E-values, and seldom takes ln E below STRETCH * plain ln E - SLACK.
STRETCH, SLACK = 1.1, 6.0
WHOLE = 0.6  # A hit counts as whole if so much of it aligns. This decides notes, and no call.
TRIED = 3  # hits that are aligned in search of a whole one


def homologues_of(
    searched: Similarities, spell: Callable[[str], str], are_own: bool
) -> Iterator["Homologues"]:
    """Yield the homologues of each query. `spell` gives an id as it is to be printed.

    If the queries are the dataset's own proteins, none is a homologue of itself.
    """
    assert searched.statistics
    queries, reference = searched.queries, searched.reference
    pairs = searched.statistics.candidates(queries, reference, searched.scores)
    if are_own:
        cells = zip(pairs.rows.tolist(), pairs.columns.tolist(), strict=True)
        pairs = pairs.take(np.flatnonzero([queries.ids[r] != reference.ids[c] for r, c in cells]))
    starts = pairs.rows.searchsorted(np.arange(len(queries) + 1))
    for row in range(len(queries)):
        yield Homologues(searched, row, pairs.take(np.arange(*starts[row : row + 2])), spell)


class Homologues:
    """Proteins are positions in the reference.

    Correcting an E-value takes an alignment, and a query can have hundreds of homologues. So a
    pair is worked on only once its value is needed.
    """

    def __init__(
        self, searched: Similarities, row: int, candidates: Pairs, spell: Callable[[str], str]
    ) -> None:
        statistics, queries, reference = searched.statistics, searched.queries, searched.reference
        assert statistics
        # All that may be significant, the best score first. Fixed types compile once.
        self.candidates: Ints = candidates.columns.astype(np.intp)
        self._query, self._reference, self._spell = queries.sequence(row), reference, spell
        self._log_evalues_of = statistics.for_query(queries, row, reference)
        # Another program's hits are aligned here, with the default costs.
        self._scoring = statistics.scoring if isinstance(statistics, Corrected) else Scoring()
        plain = Statistics.log_evalues(statistics, queries, reference, candidates)
        self._lowest_logs: list[float] = (STRETCH * plain - SLACK).tolist()
        self._proteins: list[int] = candidates.columns.tolist()
        self.scores = candidates.scores.astype(float)
        self.are_fragments: Bools = reference.are_fragments[self.candidates]
        self._logs: dict[int, float] = {}
        self.aligned: dict[int, Hit] = {}  # the hits that `hit` was asked for

    def any(self, among: Bools | None = None) -> bool:
        """True if any candidate is significant. `among` (n_candidates,) narrows the choice."""
        return any(self._log_evalue(place) <= SIGNIFICANT for place in self._places(among))

    def any_of_each(self, choices: Bools) -> Bools:
        """Answer `any` for each row of `choices` (n_choices, n_candidates)."""
        answers, is_open = np.zeros(len(choices), bool), choices.any(axis=1)
        for place in np.flatnonzero(choices.any(axis=0)).tolist():
            settled = is_open & choices[:, place]
            if settled.any() and self._log_evalue(place) <= SIGNIFICANT:
                answers |= settled
                is_open &= ~settled
                if not is_open.any():
                    break
        return answers

    def best(self, among: Bools | None = None, count: int = 1) -> list[int]:
        """Return the significant hits with the lowest E-values."""
        best: list[tuple[float, int]] = []
        for place in self._places(among):
            if len(best) == count and self._lowest_logs[place] > best[-1][0]:
                break
            log = self._log_evalue(place)
            if log <= SIGNIFICANT and (len(best) < count or log <= best[-1][0]):
                best = sorted([*best, (log, self._proteins[place])])[:count]
        return [protein for _, protein in best]

    def any_whole(self, among: Bools | None = None) -> bool:
        """True if most of a whole protein aligns, of the best few hits that are short enough."""
        lengths = self._reference.lengths[self.candidates]
        may_be_whole = (WHOLE * lengths <= len(self._query)) & ~self.are_fragments
        if among is not None:
            may_be_whole &= among
        return any(
            self.hit(protein).hit_coverage >= WHOLE
            for count in (1, TRIED)  # the best alone usually settles it, and costs less to find
            for protein in self.best(may_be_whole, count)
        )

    def evalues(self, proteins: Ints, scores: Floats) -> list[float]:
        """Return the E-values of any proteins, significant or not, from their scores."""
        is_new = [protein not in self._logs for protein in proteins.tolist()]
        if any(is_new):
            self._correct(proteins[is_new].astype(np.intp), scores[is_new].astype(float))
        return [math.exp(self._logs[protein]) for protein in proteins.tolist()]

    def hit(self, protein: int) -> Hit:
        """Align a hit that `best` gave, and return its identity and coverage."""
        if protein not in self.aligned:
            alignment = align_pair(self._query, self._reference.sequence(protein), self._scoring)
            self.aligned[protein] = Hit(
                self._spell(self._reference.ids[protein]),
                readable_name(self._reference.descriptions[protein]),
                math.exp(self._logs[protein]),
                alignment.identity,
                alignment.coverage,
                (alignment.query_start, alignment.query_end),
                (alignment.target_start, alignment.target_end),
                int(self._reference.lengths[protein]),
            )
        return self.aligned[protein]

    def _places(self, among: Bools | None) -> Iterable[int]:
        return range(len(self._proteins)) if among is None else among.nonzero()[0].tolist()

    def _log_evalue(self, place: int) -> float:
        if (protein := self._proteins[place]) not in self._logs:
            self._correct(self.candidates[place : place + 1], self.scores[place : place + 1])
        return self._logs[protein]

    def _correct(self, proteins: Ints, scores: Floats) -> None:
        logs = self._log_evalues_of(proteins, scores)
        self._logs.update(zip(proteins.tolist(), logs.tolist(), strict=True))
