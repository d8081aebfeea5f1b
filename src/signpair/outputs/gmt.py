"""Each called term, its name and its proteins. No line can be written before the last query."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.trained import TrainedModel


def lines(
    results: Iterable[Result], model: TrainedModel, request: Request, log: InputLog
) -> Iterator[str]:
    members: dict[str, list[str]] = defaultdict(list)
    for result in results:
        for call in result.predictions:
            members[call.term.key].append(result.protein)
    for term in model.labels.terms:
        if term.key in members:
            cells = term.id or term.key, term.name, *dict.fromkeys(members[term.key])
            yield "\t".join(" ".join(text.split()) for text in cells) + "\n"
