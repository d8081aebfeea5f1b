"""This module reads labels from FASTA headers, as FunCat, SCOP and ASTRAL write them."""

from collections import defaultdict

from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.cells import split_cells
from signpair.inputs.labels.codes import embedded_labels, is_code_list
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta_entries import fasta_entries, is_fasta
from signpair.inputs.text.file import InputFile


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.is_text and is_fasta(opened.file)


def read(opened: AnnotationFile, context: Context) -> Annotations:
    file, index, log = opened.file, context.index, context.log
    headers = [(entry.id, entry.description) for entry in fasta_entries(file)]
    labels_in = _labels_by_description(file, [description for _, description in headers], log)
    joined = join_ids(file, (name for name, _ in headers), index, log)
    members: dict[str, set[int]] = defaultdict(set)
    for name, description in headers:
        if not labels_in[description]:
            log.add(file, "skipped", "headers without a code", examples=[name])
        elif name in joined:
            for label in labels_in[description]:
                members[label].update(joined[name])
    log.add(file, "read", "labels, from the FASTA headers", len(members))
    return Annotations(dict(members))


def _labels_by_description(
    file: InputFile, descriptions: list[str], log: InputLog
) -> dict[str, list[str]]:
    """Take the codes right after the id if most headers have them, or else GO and EC ids."""
    codes = {text: _leading_codes(text) for text in descriptions}
    if 2 * sum(bool(codes[text]) for text in descriptions) > sum(map(bool, descriptions)):
        labels_in = split_cells(file, set(codes.values()), log)
        return {text: labels_in[cell] for text, cell in codes.items()}
    embedded = {text: embedded_labels(text) for text in descriptions}
    if not any(embedded.values()):
        raise file.error(
            f"is a FASTA file whose headers carry no codes (the first has {descriptions[0][:60]!r} "
            "after its id). As annotations, give a GAF or a table of proteins and labels."
        )
    return embedded


def _leading_codes(description: str) -> str:
    """Return the codes that start a description. In "a.1.1.1 14 kDa protein", 14 is no code."""
    codes: list[str] = []
    for word in description.split():
        continues = not codes or codes[-1].endswith((";", ",")) or ":" in word
        if not (continues and is_code_list(word)):
            break
        codes.append(word)
    return " ".join(codes)
