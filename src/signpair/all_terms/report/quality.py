"""How the model and its baselines did on the held-out proteins, in each aspect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from signpair.all_terms.aspect import Aspect
from signpair.report.networks import NetworkGains, arrange_gains
from signpair.report.run import Row, Run, as_read, rows
from signpair.report.wording import aspect_name

METHODS = {"ensemble": "signpair", "hit_share": "Hit share", "frequency": "Frequency"}


@dataclass(frozen=True, eq=False)
class Quality:
    """The measures of one aspect. Its tables are empty if it had no test proteins."""

    name: str
    has_rare_terms: bool  # If it has none, all its calls count as specific.
    methods: dict[str, Row]  # the rows of aspects.tsv
    curves: pd.DataFrame
    bins: pd.DataFrame

    @classmethod
    def by_aspect(cls, run: Run, aspects: Sequence[Aspect]) -> list[Self]:
        tables = [run.table(name) for name in ("aspects", "precision_recall", "reliability")]
        qualities = []
        for aspect in aspects:
            measures, curves, bins = (t[t["aspect"] == as_read(aspect.name)] for t in tables)
            methods = {row["method"]: row for row in rows(measures) if row["method"] in METHODS}
            qualities.append(cls(aspect.name, bool(aspect.specific.any()), methods, curves, bins))
        return qualities

    def specific(self, measure: str, method: str = "ensemble") -> float:
        """Return the precision or the recall of the specific calls."""
        return float(
            self.methods[method][f"specific_{measure}" if self.has_rare_terms else measure]
        )

    @property
    def beaten(self) -> bool:
        """True if a baseline has a higher weighted Fmax."""
        scores = {method: row["fmax_weighted"] for method, row in self.methods.items()}
        return any(score > scores["ensemble"] for score in scores.values())


def network_gains(run: Run) -> NetworkGains:
    """Compare the model with and without its networks, in each aspect."""
    table = run.table("networks")
    table["aspect"] = table["aspect"].map(aspect_name)
    measures = {"fmax_weighted": "Weighted Fmax", "precision": "Precision of calls"}
    return arrange_gains(table, "aspect", "Aspect", measures)
