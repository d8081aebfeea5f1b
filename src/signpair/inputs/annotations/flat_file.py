"""This module takes the GO terms and the taxa from the entries of UniProt's flat file."""

from signpair.data.headers import header_taxon
from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.annotations.go_rows import collect_go_rows
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.evidence import IN_FLAT_FILE
from signpair.inputs.sequences import uniprot


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.is_text and uniprot.is_flat_file(opened.file)


def read(opened: AnnotationFile, context: Context) -> Annotations:
    file = opened.file
    entries = context.flat_file_entries(file)
    joined = join_ids(file, (entry.id for entry in entries), context.index, context.log)
    known = [entry for entry in entries if entry.id in joined]
    taxa = (
        (protein, header_taxon(entry.description) or UNKNOWN)
        for entry in known
        for protein in joined[entry.id]
    )
    context.taxa.add(file, taxa)
    rows = ((entry.id, term, code, "") for entry in known for term, code in entry.terms)
    return collect_go_rows(file, rows, IN_FLAT_FILE, context).join(joined)
