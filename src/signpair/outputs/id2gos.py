"""Each protein that has a call, and its terms, as goatools reads them."""

from collections.abc import Iterable, Iterator

from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.trained import TrainedModel
from signpair.outputs.terms import terms_of_one_ontology


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    writable = {term.key: term.id or term.key for term in terms_of_one_ontology(model)}
    for result in results:
        keys = (call.term.key for call in result.predictions)
        if terms := [writable[key] for key in keys if key in writable]:
            yield f"{result.protein}\t{';'.join(terms)}\n"
