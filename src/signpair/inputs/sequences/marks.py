"""This module notices what shows that a FASTA entry is a fragment or a broken gene."""

import re
from dataclasses import replace

from signpair.data.record import Record

_PSEUDO = re.compile(r"\[pseudo(=true)?]|\[pseudogene=|\b(gene|transcript)_biotype:\w*pseudogene")
_PARTIAL = re.compile(
    r"\[partial=(?!false)|\[location=[^\]]*[<>]|, partial( \[|$)"  # NCBI
    r"|\bpartial=(10|01|11)\b"  # Prodigal
    r"|\(Fragments?\)"  # UniProt
    r"|\btype:([35]prime_partial|internal)\b"  # TransDecoder
)
_EXCEPTION = re.compile(r"aa:(?!TERM)\w+\)")
# These proteins hold selenocysteine or pyrrolysine, whose codons are otherwise stops.
_READS_THROUGH = re.compile(
    r"(?i)seleno(protein|cysteine.containing)|pyrrolysine.containing|formate dehydrogenase"
    r"|methylamine.*methyltransferase|(glycine|sarcosine|betaine|proline) reductase"
    r"|glutathione peroxidase|iodothyronine deiodinase|thioredoxin reductase"
    r"|selenide, water dikinase"
)


def marked(record: Record, translation: str) -> Record:
    """Add what the header says, and the stops in the sequence as it was before cleaning."""
    header = record.description
    return replace(
        record,
        is_pseudo=bool(_PSEUDO.search(header)),
        is_partial=bool(_PARTIAL.search(header)),
        inner_stops=inner_stops(translation, header),
    )


def inner_stops(translation: str, description: str) -> int:
    """Count the stops that break a protein, and not those that its description explains.

    >>> inner_stops("MK*LV*", "enolase"), inner_stops("MK*LV*", "selenoprotein W")
    (1, 0)
    """
    if "*" not in translation:
        return 0
    stops = re.sub(r"[^A-Za-z*]+", "", translation).rstrip("*").count("*")
    if stops == 1 and _READS_THROUGH.search(description):
        return 0
    return max(0, stops - len(_EXCEPTION.findall(description)))
