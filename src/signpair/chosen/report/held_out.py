"""What a page needs of tables/held_out.tsv, which may be too long to hold in memory."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from signpair.arrays import Ints
from signpair.report.run import Run, as_read

NOTABLE = 0.1  # a probability below this is kept only where the protein has the category


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Proteins and terms are positions in the run's."""

    notable: pd.DataFrame  # protein, category and probability
    least: float  # the smallest probability that is always kept
    favourite: Ints  # (n_proteins,) the most probable term; -1 for a protein that was never tested

    @classmethod
    def read(cls, run: Run) -> Self:
        proteins = {as_read(name): n for n, name in enumerate(run.proteins.ids)}
        terms = {as_read(term.key): n for n, term in enumerate(run.labels.terms)}
        least, notable, leaders = min(NOTABLE, run.precision), [], []
        for chunk in run.chunks("held_out"):
            chunk["protein"] = chunk["protein"].map(proteins).astype(int)
            chunk["category"] = chunk["category"].map(terms).astype(int)
            notable.append(chunk[chunk["label"] | (chunk["probability"] >= least)])
            leaders.append(_most_probable(chunk))
        best, favourite = _most_probable(pd.concat(leaders)), np.full(len(run.proteins), -1)
        favourite[best["protein"]] = best["category"]
        kept = pd.concat(notable)[["protein", "category", "probability"]]
        return cls(kept, least, favourite)


def _most_probable(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.loc[rows.groupby("protein")["probability"].idxmax()]
