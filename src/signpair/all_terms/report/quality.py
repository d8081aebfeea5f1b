"""How each aspect did on the held-out proteins, and what that says of a new genome."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from signpair.all_terms.aspect import Aspect
from signpair.report.run import Row, Run, as_read, rows

METHODS = {"ensemble": "signpair", "hit_share": "Hit share", "frequency": "Frequency"}


@dataclass(frozen=True, eq=False)
class Quality:
    """Of one aspect. Without test proteins its tables are empty."""

    name: str
    has_rare_terms: bool  # or else all its calls count as specific
    methods: dict[str, Row]  # of aspects.tsv
    curves: pd.DataFrame
    bins: pd.DataFrame

    @classmethod
    def of_each(cls, run: Run, aspects: Sequence[Aspect]) -> list[Self]:
        tables = [run.table(name) for name in ("aspects", "precision_recall", "reliability")]
        found = []
        for aspect in aspects:
            measures, curves, bins = (t[t["aspect"] == as_read(aspect.name)] for t in tables)
            methods = {row["method"]: row for row in rows(measures) if row["method"] in METHODS}
            found.append(cls(aspect.name, bool(aspect.specific.any()), methods, curves, bins))
        return found

    def specific(self, measure: str, method: str = "ensemble") -> float:
        """The precision or the recall of the specific calls."""
        return float(
            self.methods[method][f"specific_{measure}" if self.has_rare_terms else measure]
        )

    @property
    def beaten(self) -> bool:
        """Whether a baseline has a higher weighted Fmax."""
        scores = {method: row["fmax_weighted"] for method, row in self.methods.items()}
        return any(score > scores["ensemble"] for score in scores.values())
