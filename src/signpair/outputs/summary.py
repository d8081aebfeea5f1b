"""A row for each protein, with its best hit and its most specific calls."""

from collections.abc import Iterable, Iterator, Sequence

from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import HIT_COLUMNS, Prediction, Result, hit_cells, hit_coverage_cell
from signpair.model.trained import TrainedModel
from signpair.tsv import cell, line

COLUMNS = (
    *("protein", "description", *HIT_COLUMNS),
    *("categories", "names", "probabilities", "note", "hit_coverage"),
)


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    yield line(COLUMNS)
    for result in results:
        calls = sorted(result.predictions, key=lambda call: -(call.probability or 0))
        lists = (
            "; ".join(call.term.key for call in calls),
            "; ".join(call.term.name.replace("; ", ", ") for call in calls),
            "; ".join(cell(call.probability) for call in calls),
        )
        hit, coverage = hit_cells(result.best_hit), hit_coverage_cell(result.best_hit)
        note = "; ".join(filter(None, [result.note, *_notes(calls)]))
        yield line([result.protein, result.description, *hit, *lists, note, coverage])


def _notes(calls: Sequence[Prediction]) -> list[str]:
    """Give each of the calls' notes once, after the terms that have it."""
    terms: dict[str, list[str]] = {}
    for call in calls:
        if call.note:
            terms.setdefault(call.note, []).append(call.term.key)
    return [f"{', '.join(keys)}: {note}" for note, keys in terms.items()]
