"""The data of the protein search, packed small. search.js unpacks it.

Each number is rounded here, once, to the digits that the page shows.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from signpair.chosen.report.held_out import HeldOut
from signpair.chosen.report.predictions import Predictions
from signpair.data.headers import readable_name
from signpair.model.results import Evidence, Hit, Prediction, Result
from signpair.report import wording
from signpair.report.run import Run

MAX_LABELLED_ENTRIES = 100_000  # proteins and their categories: some 3 MB, and five times yeast's


def search_data(run: Run, predictions: Predictions, held_out: HeldOut) -> dict[str, Any]:
    """What rows share is listed once, and they refer to it by position."""
    packer = _Packer(run)
    rows = [packer.row(*row) for row in predictions.shown]
    labelled = list(packer.labelled(held_out))
    return {
        "categories": [(term.key, term.name or term.key) for term in run.labels.terms],
        "proteins": list(packer.proteins),
        "hits": list(packer.hits),
        "records": list(packer.records),
        "rows": rows,
        "labelled": labelled,
        "least": held_out.least,
        "complete": len(rows) == predictions.total and len(labelled) == len(run.labels.labelled()),
    }


class _Positions(dict[object, int]):
    def __missing__(self, entry: object) -> int:
        return self.setdefault(entry, len(self))


class _Packer:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.categories = {term.key: n for n, term in enumerate(run.labels.terms)}
        self.proteins, self.hits, self.records = _Positions(), _Positions(), _Positions()

    def row(self, result: Result, prediction: Prediction) -> list[object]:
        reasons = prediction.reasons
        return [
            self._record(result),
            self.categories[prediction.term.key],
            self._probability(prediction.probability),
            int(prediction.call),
            self._hit(prediction.best_hit),
            *map(_rounded, (prediction.log_odds, reasons.baseline, reasons.unlisted, reasons.head)),
            prediction.note,
            self.categories.get(prediction.via),
            [self._evidence(entry) for entry in reasons.evidence],
        ]

    def labelled(self, held_out: HeldOut) -> Iterator[list[object]]:
        """Each with whether it was tested, the categories that it has, and other probable ones."""
        proteins, positive = self.run.proteins, self.run.labels.positive
        tested: dict[int, dict[int, float]] = defaultdict(dict)
        for n, term, probability in held_out.notable.itertuples(index=False):
            tested[n][term] = probability
        room = MAX_LABELLED_ENTRIES
        for n in self.run.labels.labelled().tolist():
            has, own = positive.indices[slice(*positive.indptr[n : n + 2])].tolist(), tested[n]
            lacks = sorted(own.keys() - has, key=own.__getitem__, reverse=True)
            if (room := room - 1 - len(has) - len(lacks)) < 0:
                return
            yield [
                self.proteins[proteins.ids[n], readable_name(proteins.descriptions[n])],
                int(held_out.favourite[n] >= 0),
                *([(t, self._probability(own.get(t))) for t in terms] for terms in (has, lacks)),
            ]

    def _record(self, result: Result) -> int:
        protein = self.proteins[result.protein, readable_name(result.description)]
        return self.records[protein, result.note, result.homologue, self._hit(result.best_hit)]

    def _hit(self, hit: Hit | None) -> int | None:
        if hit is None:
            return None
        percentages = round(100 * hit.identity), round(100 * hit.coverage)
        return self.hits[self.proteins[hit.id, hit.name], f"{hit.evalue:.2g}", *percentages]

    def _evidence(self, entry: Evidence) -> list[object]:
        protein = entry.protein
        return [
            self.proteins[protein.id, protein.name],
            int(entry.positive),
            f"{protein.score:.7g}",
            wording.ground(protein),
            _rounded(entry.contribution),
        ]

    def _probability(self, value: float | None) -> str | None:
        return None if value is None else wording.probability(value, self.run.precision)


def _rounded(log_odds: float | None) -> float | None:
    return None if log_odds is None else round(log_odds, 3)
