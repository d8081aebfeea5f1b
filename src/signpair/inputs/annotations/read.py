"""A dataset's annotation files: recognising the format of each, and putting them together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.annotations.formats import FORMATS
from signpair.inputs.annotations.gaf import Gaf, join_gafs
from signpair.inputs.ids.joining import MIN_SHARE_IN_COMMON
from signpair.inputs.labels.annotations import COLUMNS, EVIDENCE, Annotations
from signpair.inputs.text.file import InputFile
from signpair.settings import Columns


class _Read(NamedTuple):
    file: InputFile
    annotations: Annotations


def read_annotations(files: Sequence[InputFile], context: Context) -> Annotations:
    parts = list(_read_each(files, context))
    _warn_of_unused(parts, context)
    _check_evidence(parts, context)
    if len(parts) == 1:
        return parts[0].annotations
    _excuse_shares(parts, context)
    together = Annotations({})
    for part in parts:
        together.add(part.annotations)
    return together


def _read_each(files: Sequence[InputFile], context: Context) -> Iterator[_Read]:
    """GAFs are joined last, when all taxa are known, since species share gene symbols."""
    gafs = []
    for file in files:
        opened = AnnotationFile(file, context.index.knows)
        name = next(name for name in FORMATS if FORMATS[name].recognises(opened, context))
        context.log.add(file, "read", f"format: {name}")
        if isinstance(found := FORMATS[name].read(opened, context), Gaf):
            gafs.append(found)
        else:
            yield _Read(file, found)
    yield from map(_Read._make, join_gafs(gafs, context))


def _warn_of_unused(parts: list[_Read], context: Context) -> None:
    for key in (EVIDENCE, COLUMNS):
        is_set = getattr(context.settings, key) not in (None, Columns(), "all")
        if is_set and not any(key in part.annotations.heeded for part in parts):
            context.log.add(parts[0].file, "warning", f"`{key}` has no effect on this kind of file")


def _check_evidence(parts: list[_Read], context: Context) -> None:
    fault = f"no annotation of these proteins passes `evidence: {context.evidence}`"
    for part in parts:
        if EVIDENCE in part.annotations.heeded and not part.annotations.members:
            if not any(other.annotations.members for other in parts):
                raise part.file.error(f"{fault}. Set `evidence: all`, or list the codes to accept.")
            context.log.add(part.file, "warning", fault)


def _excuse_shares(parts: list[_Read], context: Context) -> None:
    """A file has few ids in common only if it misses many proteins that no other file has."""
    reached = [part.annotations.proteins() for part in parts]
    missed = len(context.index) - len(set().union(*reached))
    for part, own in zip(parts, reached, strict=True):
        if len(own) >= MIN_SHARE_IN_COMMON * (len(own) + missed):
            context.log.withdraw(part.file, "few_ids_in_common")
