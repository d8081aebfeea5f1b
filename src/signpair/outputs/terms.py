"""For the formats that can hold only an ontology's terms."""

from collections.abc import Callable

from signpair.data.labels import Term
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.model.trained import TrainedModel


def writable_terms(
    model: TrainedModel, suits: Callable[[Term], object], format_name: str, log: InputLog
) -> set[str]:
    """Return the keys of the terms that suit a format. It is an error if there are none."""
    others = [term.key for term in model.labels.terms if not suits(term)]
    if len(others) == len(model.labels.terms):
        raise InputError(
            f"{format_name} format needs ontology terms such as GO:0007049, but the model's "
            f"categories have names such as {others[0]!r}. Use --format tsv."
        )
    log.add("the model", "skipped", "categories that are not ontology terms", len(others), others)
    return {term.key for term in model.labels.terms} - set(others)
