"""A row for each protein and category."""

from collections.abc import Iterable, Iterator

from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import COLUMNS, Result
from signpair.model.trained import TrainedModel
from signpair.tsv import line


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    yield line(COLUMNS)
    for result in results:
        yield from map(line, result.rows())
