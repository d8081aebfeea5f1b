"""This module mends the common faults for which a validator rejects other tools' GFF3."""

from collections.abc import Iterator, Sequence

from signpair.data.genome import Genome, GffLine, Qualifiers, first, is_circular

_RESERVED = {
    *("ID", "Name", "Alias", "Parent", "Target", "Gap", "Derives_from", "Note", "Dbxref"),
    "Ontology_term",
}


def valid_attributes(attributes: Qualifiers) -> Qualifiers:
    """Return a copy in which only the attributes that GFF3 defines start with a capital."""
    valid: Qualifiers = {}
    for key, values in attributes.items():
        is_defined = values == ["true"] if key == "Is_circular" else key in _RESERVED
        name = key.lower() if key[:1].isupper() and not is_defined else key
        valid[name] = valid.get(name, []) + values
    return valid


def detach_orphans(lines: Sequence[GffLine]) -> None:
    """Keep the name of a parent that the file lacks, under a key that refers to nothing."""
    known = {(line.contig, line.id) for line in lines}
    for line in lines:
        if missing := [name for name in line.parents if (line.contig, name) not in known]:
            line.attributes["missing_parent"] = missing
            line.attributes["Parent"] = [name for name in line.parents if name not in missing]
            if not line.parents:
                del line.attributes["Parent"]


def set_phases(parts: Sequence[GffLine]) -> None:
    """Give each part of a CDS, from 5' to 3', the phase that follows from those before it."""
    phase = int(parts[0].phase) if parts and parts[0].phase != "." else 0
    for part in parts:
        part.phase = str(phase)
        phase = (phase - (part.end - part.start + 1)) % 3


def circular_regions(genome: Genome, lines: Sequence[GffLine]) -> Iterator[GffLine]:
    """Yield a line for each circular contig that has none to say so."""
    marked = {line.contig for line in lines if first(line.attributes, "Is_circular")}
    for contig in genome.contigs:
        if is_circular(contig) and contig.id not in marked:
            attributes = {"Is_circular": ["true"]}
            yield GffLine(str(contig.id), ".", "region", 1, len(contig), attributes=attributes)
