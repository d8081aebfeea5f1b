"""For the formats that can hold only an ontology's terms."""

from collections.abc import Callable

from signpair.data.kinds import kinds_of
from signpair.data.labels import Term
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.model.trained import TrainedModel


def terms_of_one_ontology(model: TrainedModel) -> list[Term]:
    """List the model's terms. If it has GO, leave out the aspects beside it, such as EC.

    A merged category has no id, and a plain label no aspect. Those stay.
    """
    terms, kinds = model.labels.terms, kinds_of(model.labels.terms)
    if "go" not in kinds:
        return list(terms)
    return [
        term
        for term, kind in zip(terms, kinds, strict=True)
        if kind == "go" or (kind == "other" and not (term.id and term.aspect))
    ]


def writable_terms(
    model: TrainedModel, suits: Callable[[Term], object], format_name: str, log: InputLog
) -> set[str]:
    """Return the keys of the terms that suit a format. It is an error if there are none."""
    terms = terms_of_one_ontology(model)
    others = [term.key for term in terms if not suits(term)]
    if len(others) == len(terms):
        raise InputError(
            f"{format_name} format needs ontology terms such as GO:0007049, but the model's "
            f"categories have names such as {others[0]!r}. Use --format tsv."
        )
    log.add("the model", "skipped", "categories that are not ontology terms", len(others), others)
    return {term.key for term in terms} - set(others)
