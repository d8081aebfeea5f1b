"""Each protein that has a call, and its terms, as goatools reads them."""

from collections.abc import Iterable, Iterator

from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.trained import TrainedModel


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    for result in results:
        if terms := [call.term.id or call.term.key for call in result.predictions]:
            yield f"{result.protein}\t{';'.join(terms)}\n"
