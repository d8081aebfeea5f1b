"""What was called in one set of proteins: the queries, or the dataset's unlabelled ones."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from signpair.arrays import Bools, Ints
from signpair.data.labels import Labels
from signpair.model.predict import ENOUGH_TO_JUDGE, FEW_HITS
from signpair.model.results import Result


@dataclass(frozen=True, eq=False)
class Calls:
    most_specific: csr_array  # bool (n_proteins, n_terms)
    has_hit: Bools  # (n_proteins,)
    searched: int  # proteins that could be compared with the reference
    noted: int  # fragments, repeats and records that could not be scored

    @classmethod
    def of(cls, results: Iterable[Result], labels: Labels) -> Self:
        position = {term.key: n for n, term in enumerate(labels.terms)}
        terms, ends = array("i"), array("q", [0])
        has_hit = []
        searched = noted = 0
        for result in results:
            terms.extend(position[call.term.key] for call in result.predictions)
            ends.append(len(terms))
            has_hit.append(bool(result.homologue))
            searched += result.homologue is not None
            noted += any(note.bars_calls or note.kind == "unscored" for note in result.notes)
        cells = np.ones(len(terms), bool), np.array(terms), np.array(ends)
        matrix = csr_array(cells, shape=(len(has_hit), len(position)))
        return cls(matrix, np.array(has_hit, bool), searched, noted)

    @property
    def proteins(self) -> int:
        return len(self.has_hit)

    @property
    def with_hit(self) -> int:
        return int(self.has_hit.sum())

    @property
    def few_hits(self) -> bool:
        return self.searched >= ENOUGH_TO_JUDGE and self.with_hit < FEW_HITS * self.searched

    def has_any_of(self, terms: Ints) -> Bools:
        """Mark the proteins that have one of these terms among their most specific calls."""
        return np.asarray(np.diff(self.most_specific[:, terms].indptr) > 0)
