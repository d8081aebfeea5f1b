"""A row for each protein, with its best hit and its most specific calls."""

from collections.abc import Iterable, Iterator, Sequence

from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import HIT_COLUMNS, Prediction, Result, hit_cells
from signpair.model.trained import TrainedModel
from signpair.tsv import cell, line

COLUMNS = ("protein", "description", *HIT_COLUMNS, "categories", "names", "probabilities", "note")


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
        hit = hit_cells(result.best_hit)
        yield line([result.protein, result.description, *hit, *lists, result.note or _notes(calls)])


def _notes(calls: Sequence[Prediction]) -> str:
    noted = [call for call in calls if call.note]
    return f"{', '.join(call.term.key for call in noted)}: {noted[0].note}" if noted else ""
