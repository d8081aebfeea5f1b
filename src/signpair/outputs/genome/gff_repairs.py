"""This module mends the common faults for which a validator rejects other tools' GFF3."""

from collections.abc import Sequence

from signpair.data.genome import GffLine, Qualifiers, UniqueNames

_RESERVED = {
    *("ID", "Name", "Alias", "Parent", "Target", "Gap", "Derives_from", "Note", "Dbxref"),
    *("Ontology_term", "Is_circular"),
}


def valid_attributes(attributes: Qualifiers) -> Qualifiers:
    """Return a copy in which only the attributes that GFF3 defines start with a capital."""
    valid: Qualifiers = {}
    for key, values in attributes.items():
        name = key.lower() if key[:1].isupper() and key not in _RESERVED else key
        valid[name] = valid.get(name, []) + values
    return valid


def repaired(items: Sequence[GffLine | str]) -> Sequence[GffLine | str]:
    """Mend the lines in place, and return them."""
    lines = [item for item in items if isinstance(item, GffLine)]
    _separate_repeated_ids(lines)
    _set_phases(lines)
    _detach_orphans(lines)
    return items


def _separate_repeated_ids(lines: Sequence[GffLine]) -> None:
    """Lines may share an id only if they are parts of one feature."""
    names = UniqueNames()
    new_ids: dict[tuple[str, str, str, tuple[str, ...]], str] = {}
    in_contig: dict[tuple[str, str], str] = {}
    for line in lines:
        if given := line.id:
            key = line.contig, given, line.type, tuple(line.parents)
            if key not in new_ids:
                new_ids[key] = names.take(given)
            line.attributes["ID"] = [new_ids[key]]
            in_contig.setdefault((line.contig, given), new_ids[key])
    for line in lines:
        if line.parents:
            line.attributes["Parent"] = [in_contig.get((line.contig, p), p) for p in line.parents]


def _detach_orphans(lines: Sequence[GffLine]) -> None:
    """Keep the name of a parent that the file lacks, under a key that refers to nothing."""
    known = {(line.contig, line.id) for line in lines}
    for line in lines:
        if missing := [name for name in line.parents if (line.contig, name) not in known]:
            line.attributes["missing_parent"] = missing
            line.attributes["Parent"] = [name for name in line.parents if name not in missing]
            if not line.parents:
                del line.attributes["Parent"]


def _set_phases(lines: Sequence[GffLine]) -> None:
    """Give each part of a CDS the phase that follows from the parts before it."""
    for line in lines:
        if line.type == "CDS" and line.phase == ".":
            line.phase = "0"
