"""Reads what the page needs of tables/held_out.tsv, which may be too long to hold in memory."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from signpair.arrays import Ints
from signpair.report.run import Run, as_read

NOTABLE = 0.1  # A probability below this is kept only where the protein has the category.


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Proteins and categories are given as positions in the run's proteins and terms."""

    notable: pd.DataFrame  # The columns are protein, category and probability.
    floor: float  # Every probability from this one up is notable.
    most_probable: Ints  # (n_proteins,) a category, or -1 for a protein that was never tested

    @classmethod
    def read(cls, run: Run) -> Self:
        proteins = {as_read(name): n for n, name in enumerate(run.proteins.ids)}
        terms = {as_read(term.key): n for n, term in enumerate(run.labels.terms)}
        floor = min(NOTABLE, run.precision)
        notable, leaders = [], []
        for chunk in run.chunks("held_out"):
            chunk["protein"] = chunk["protein"].map(proteins).astype(int)
            chunk["category"] = chunk["category"].map(terms).astype(int)
            notable.append(chunk[chunk["label"] | (chunk["probability"] >= floor)])
            leaders.append(_most_probable_rows(chunk))
        best = _most_probable_rows(pd.concat(leaders))
        most_probable = np.full(len(run.proteins), -1)
        most_probable[best["protein"]] = best["category"]
        columns = ["protein", "category", "probability"]
        return cls(pd.concat(notable)[columns], floor, most_probable)


def _most_probable_rows(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.loc[rows.groupby("protein")["probability"].idxmax()]
