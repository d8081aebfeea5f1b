"""Reading a dataset for training: within the limits, and with enough examples of each term."""

from collections.abc import Sequence

from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.errors import InputError
from signpair.inputs.dataset import DatasetReader
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.formats import open_matrix
from signpair.reference.data import Reference
from signpair.reference.examples import large_enough, least_of_each_class
from signpair.reference.limits import excess, excess_for_all_terms, excess_of_terms
from signpair.settings import Limits, ReferenceSettings
from signpair.sources import MatrixSettings


def read_reference(
    settings: ReferenceSettings,
    matrices: Sequence[MatrixSettings],
    folds: int,
    limits: Limits,
    locate: Locator,
    log: InputLog,
    without: tuple[str, ...] = (),
) -> Reference:
    """Read and check a dataset. `without` are evidence codes to leave out in any case."""

    def refuse(fault: str | None) -> None:
        if fault:
            raise InputError(f"Dataset {settings.name!r} {fault}")

    opened = [open_matrix(source.matrix, source.ids, locate.logging_to(log)) for source in matrices]
    reader = DatasetReader(settings, locate, log, without)
    proteins = reader.proteins(opened)
    require_within_limits(settings, proteins, limits)
    least = max(settings.min_positives or 0, least_of_each_class(folds))
    proteins, labels = reader.labelled(proteins, least)
    if settings.all_terms:
        refuse(excess_of_terms(len(labels.terms), limits))
        refuse(_nothing_to_learn(labels))
        return Reference(proteins, labels, reader.taxonomy)
    return Reference(proteins, large_enough(labels, folds, log), reader.taxonomy)


def require_within_limits(settings: ReferenceSettings, proteins: Proteins, limits: Limits) -> None:
    lengths = dict(zip(proteins.ids, proteins.lengths.tolist(), strict=True))
    if fault := (excess_for_all_terms if settings.all_terms else excess)(lengths, limits):
        raise InputError(f"Dataset {settings.name!r} {fault}")


def _nothing_to_learn(labels: Labels) -> str | None:
    if any((labels.counts[group.terms] < len(group.labelled)).any() for group in labels.groups):
        return None
    some = ", ".join(term.id for term in labels.terms[:3])
    return (
        f"gives every labelled protein the same labels ({some}), so any query would get them too. "
        "Add proteins with other labels to its `annotations`, or with a 0 in a yes/no table."
    )
