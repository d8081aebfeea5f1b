"""Protein, term and score, as cafaeval reads them. CAFA's scores lie in (0, 1].

A protein's most probable terms come first, since cafaeval's cap on their number keeps the first.
"""

import re
from collections.abc import Iterable, Iterator

from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.trained import TrainedModel
from signpair.outputs.terms import writable_terms

_TERM = re.compile(r"\w+:\S+")


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    writable = writable_terms(model, lambda term: _TERM.fullmatch(term.id), "CAFA", log)
    return (
        f"{result.protein}\t{prediction.term.id}\t{score:.3f}\n"
        for result in results
        for prediction in sorted(result.predictions, key=lambda row: -(row.probability or 0))
        if (score := round(prediction.probability or 0, 3)) and prediction.term.key in writable
    )
