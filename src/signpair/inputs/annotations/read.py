"""This module recognises the format of each annotation file, reads it, and merges the files."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from signpair.inputs.annotations import (
    any_table,
    eggnog,
    fasta_headers,
    flat_file,
    gaf,
    gene2go,
    gene_lists,
    gff3,
    gmt,
    go_slim,
    gpad,
    interproscan,
)
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.annotations.gaf import Gaf, join_gafs
from signpair.inputs.ids.joining import MIN_SHARE_IN_COMMON
from signpair.inputs.labels.annotations import COLUMNS, EVIDENCE, Annotations
from signpair.inputs.labels.kinds import sort_by_kind
from signpair.inputs.text.file import InputFile
from signpair.settings import Columns


class Format(NamedTuple):
    recognises: Callable[[AnnotationFile, Context], bool]
    read: Callable[[AnnotationFile, Context], Annotations | Gaf]  # GAFs are joined last.


# The first format that recognises a file reads it.
FORMATS = {
    "FASTA headers": Format(fasta_headers.recognises, fasta_headers.read),
    "UniProt flat file": Format(flat_file.recognises, flat_file.read),
    "GAF": Format(gaf.recognises, gaf.read),
    "GPAD": Format(gpad.recognises, gpad.read),
    "gene2go": Format(gene2go.recognises, gene2go.read),
    "GFF3": Format(gff3.recognises, gff3.read),
    "eggNOG-mapper": Format(eggnog.recognises, eggnog.read),
    "InterProScan": Format(interproscan.recognises, interproscan.read),
    "SGD's GO slim mapping": Format(go_slim.recognises, go_slim.read),
    "GMT": Format(gmt.recognises, gmt.read),
    "lists of genes": Format(gene_lists.recognises, gene_lists.read),
    "table": Format(lambda *_: True, any_table.read),
}


class _Part(NamedTuple):
    file: InputFile
    annotations: Annotations


def read_annotations(files: Sequence[InputFile], context: Context) -> Annotations:
    parts = list(_read_files(files, context))
    _warn_of_unused_keys(parts, context)
    _check_evidence(parts, context)
    if len(parts) > 1:
        _withdraw_overlap_warnings(parts, context)
    by_file = [part.annotations for part in parts]
    if context.settings.all_terms:
        by_file = sort_by_kind(by_file, context.ontology)
    merged, *others = by_file
    for annotations in others:
        merged.add(annotations)
    return merged


def _read_files(files: Sequence[InputFile], context: Context) -> Iterator[_Part]:
    """Read each file. GAFs are joined last, once the taxa are known: species share symbols."""
    gafs = []
    for file in files:
        opened = AnnotationFile(file, context.index.knows)
        name = next(name for name in FORMATS if FORMATS[name].recognises(opened, context))
        context.log.add(file, "read", f"format: {name}")
        if isinstance(result := FORMATS[name].read(opened, context), Gaf):
            gafs.append(result)
        else:
            yield _Part(file, result)
    yield from map(_Part._make, join_gafs(gafs, context))


def _warn_of_unused_keys(parts: list[_Part], context: Context) -> None:
    for key in (EVIDENCE, COLUMNS):
        is_set = getattr(context.settings, key) not in (None, Columns(), "all")
        if is_set and not any(key in part.annotations.keys_used for part in parts):
            context.log.add(parts[0].file, "warning", f"`{key}` has no effect on this kind of file")


def _check_evidence(parts: list[_Part], context: Context) -> None:
    """Warn if `evidence` rejects all of a file, and raise if no other file has a label."""
    fault = f"no annotation of these proteins passes `evidence: {context.evidence}`"
    for part in parts:
        if EVIDENCE in part.annotations.keys_used and not part.annotations.members:
            if not any(other.annotations.members for other in parts):
                raise part.file.error(f"{fault}. Set `evidence: all`, or list the codes to accept.")
            context.log.add(part.file, "warning", fault)


def _withdraw_overlap_warnings(parts: list[_Part], context: Context) -> None:
    """Keep the warning of few ids in common only if the other files do not fill the gap."""
    reached = [part.annotations.proteins() for part in parts]
    missed = len(context.index) - len(set().union(*reached))
    for part, proteins in zip(parts, reached, strict=True):
        if len(proteins) >= MIN_SHARE_IN_COMMON * (len(proteins) + missed):
            context.log.withdraw(part.file, "few_ids_in_common")
