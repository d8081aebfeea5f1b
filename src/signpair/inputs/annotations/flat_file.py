"""This module takes the GO terms, EC numbers and taxa from the entries of UniProt's flat file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from signpair.data.headers import header_taxon
from signpair.data.kinds import EC
from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.annotations.go_rows import collect_go_rows
from signpair.inputs.ids.index import Positions
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import canonical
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
    annotations = collect_go_rows(file, rows, IN_FLAT_FILE, context).join(joined)
    annotations.updated = max((entry.updated for entry in known), default="")
    if context.settings.all_terms and any(entry.ec_numbers for entry in known):
        annotations.other_kinds[EC] = _enzymes(known, joined)
        if not any(entry.terms for entry in known):
            annotations.keys_used.clear()  # No choice of `evidence` would give it GO terms.
    return annotations


def _enzymes(
    entries: Sequence[uniprot.UniProtEntry], joined: Mapping[str, Positions]
) -> Annotations:
    """Read the EC numbers, whatever their evidence. An entry without one is no enzyme."""
    members: dict[str, set[int]] = defaultdict(set)
    negatives: set[int] = set()
    for entry in entries:
        for number in entry.ec_numbers:
            members[canonical(number)].update(joined[entry.id])
        if not entry.ec_numbers:
            negatives.update(joined[entry.id])
    return Annotations(dict(members), negatives=negatives)
