"""The GO terms of UniProt's flat file, which inputs/uniprot.py parses for its sequences too."""

from signpair.inputs.annotations.context import Context, Opened
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.sequences import uniprot


def recognises(opened: Opened, context: Context) -> bool:
    return opened.is_text and uniprot.is_flat_file(opened.file)


def read(opened: Opened, context: Context) -> Annotations:
    file, evidence = opened.file, context.evidence_filter()
    entries = context.entries(file)
    return uniprot.annotations_of(file, entries, context.index, context.taxa, evidence, context.log)
