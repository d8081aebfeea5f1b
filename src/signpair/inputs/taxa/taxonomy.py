"""This module reads NCBI's nodes.dmp, alone or with the other tables of its taxdump archive."""

from array import array
from collections.abc import Iterator

import numpy as np

from signpair.arrays import Ints
from signpair.data.taxon_names import NameKind, TaxonName, TaxonNames
from signpair.data.taxonomy import ABSENT, MAX_TAXON, Taxonomy, positions_in, rootless
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import Lines, read_members

NODES, MERGED, NAMES = "nodes.dmp", "merged.dmp", "names.dmp"
_ADVICE = f"Give NCBI's whole {NODES}, or its taxdump archive."

# The other classes are not names of the whole taxon, but authorities, type strains and parts.
_NAME_KINDS = {
    "scientific name": NameKind.SCIENTIFIC,
    "synonym": NameKind.SYNONYM,
    "genbank synonym": NameKind.SYNONYM,
    "equivalent name": NameKind.SYNONYM,
    "anamorph": NameKind.SYNONYM,
    "genbank anamorph": NameKind.SYNONYM,
    "teleomorph": NameKind.SYNONYM,
    "common name": NameKind.COMMON,
    "genbank common name": NameKind.COMMON,
    "blast name": NameKind.COMMON,
    "acronym": NameKind.COMMON,
    "genbank acronym": NameKind.COMMON,
}


def read_taxonomy(file: InputFile, log: InputLog) -> Taxonomy:
    tables, names = {}, None
    for member, part, lines in read_members(file, NODES, MERGED, NAMES):
        if member == NAMES:
            names = TaxonNames.of(_read_names(part, lines))
        else:
            tables[member] = _read_rows(part, lines)
    no_rows = np.empty((3, 0), np.int32)
    taxa, parent_ids, is_species = tables.get(NODES, no_rows)
    old, new, _ = tables.get(MERGED, no_rows)
    if not is_species.any():
        fault = "no taxon of the rank species" if NODES in tables else f"no {NODES}"
        raise file.error(f"has {fault}. {_ADVICE}")
    merged_into = positions_in(taxa, new).astype(np.int32)
    kept = merged_into != ABSENT
    log.add(file, "read", "taxa", len(taxa))
    log.add(file, "read", "ids merged into other taxa", int(kept.sum()))
    log.add(file, "read", "names of taxa", len(names.taxa) if names else 0)
    parents = _parents(file, taxa, parent_ids)
    return Taxonomy(
        taxa.copy(), parents, is_species.astype(bool), old[kept], merged_into[kept], names
    )


def _read_names(file: InputFile, lines: Lines) -> Iterator[TaxonName]:
    for number, line in lines:
        try:
            first, rest = line.split("|", 1)
            text, _, name_class = rest.rstrip("|\t ").rsplit("|", 2)
            taxon = int(first)
        except ValueError:
            if _is_blank(line):
                continue
            taxon = 0
        if not 0 < taxon <= MAX_TAXON:
            fault = f"{line[:40]!r} is not 'taxon | name | unique name | class'"
            raise file.error(f"{fault}. {_ADVICE}", number)
        if (kind := _NAME_KINDS.get(name_class.strip())) is not None:
            yield TaxonName(taxon, kind, text.strip())


def _is_blank(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def _read_rows(file: InputFile, lines: Lines) -> Ints:
    """Return an array (3, n_rows), sorted by taxon.

    It holds each taxon, its parent or replacement, and whether it is a species.
    """
    cells = array("i")
    for number, line in lines:
        try:
            first, second, rank, *_ = f"{line}|".split("|", 3)
            taxon, target = int(first), int(second)
        except ValueError:
            if _is_blank(line):
                continue
            taxon = target = 0
        if not (0 < taxon <= MAX_TAXON and 0 < target <= MAX_TAXON):
            raise file.error(f"{line[:40]!r} does not start 'taxon | parent'. {_ADVICE}", number)
        cells.extend((taxon, target, rank.strip().lower() == "species"))
    rows = np.array(cells, np.int32).reshape(-1, 3)
    _, first_rows, first_of = np.unique(rows[:, 0], return_index=True, return_inverse=True)
    if len(clashes := rows[(rows != rows[first_rows[first_of]]).any(axis=1)]):
        raise file.error(f"taxon {clashes[0, 0]} has two rows that differ. Keep one.")
    return rows[first_rows].T


def _parents(file: InputFile, taxa: Ints, parent_ids: Ints) -> Ints:
    parents = positions_in(taxa, parent_ids).astype(np.int32)
    if len(orphans := np.flatnonzero(parents == ABSENT)):
        child, parent = taxa[orphans[0]], parent_ids[orphans[0]]
        raise file.error(f"lacks taxon {parent}, the parent of {child}. {_ADVICE}")
    if len(circling := rootless(parents)):
        raise file.error(f"the parents of taxon {taxa[circling[0]]} run in a circle. {_ADVICE}")
    return parents
