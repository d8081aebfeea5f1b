"""This module reads GMT, which has a gene set's name, description and members on each row."""

import re
from collections import defaultdict
from collections.abc import Sequence

from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID, canonical, embedded_labels
from signpair.inputs.text.table import MISSING, Row, read_table, warn_of_comments

NAME, DESCRIPTION, MEMBERS = 0, 1, 2


def recognises(opened: AnnotationFile, context: Context) -> bool:
    """GMT has no signature, but no other table spreads a row's proteins over its columns."""
    index, rows = context.index, [row for row in opened.table.sample if len(row.cells) > MEMBERS]
    names = {row.cells[NAME] for row in rows}
    if 2 * len(names) <= len(rows) or 2 * sum(map(index.knows, names)) >= len(names):
        return False
    if opened.table.delimiter != "\t" and 2 * sum(_ends_with_gene(n, index) for n in names) > len(
        names
    ):
        return False  # The term and its first gene have another delimiter between them.
    members_by_row = [_members(row, index) for row in rows]
    sets = [row for row, members in zip(rows, members_by_row, strict=True) if members]
    most = max(len(set(members.values())) for members in members_by_row)
    if most > 2:
        return len(sets) > 1 or len(rows) == 1  # A lone row may be the header of a matrix.
    columns = {column for members in members_by_row for column in members}
    cells = {cell for row in sets for cell in row.cells[MEMBERS:]}
    are_alike = set(map(id_shape, cells)) == {id_shape(cell) for cell in cells if index.knows(cell)}
    is_ragged = len({len(row.cells) for row in sets}) > 1
    is_spread = (are_alike and (most == 2 or is_ragged)) or (len(columns) > 3 and is_ragged)
    return (
        is_spread and len(columns) > 1 and len(names) == len(rows) and not context.columns_are_given
    )


def read(opened: AnnotationFile, context: Context) -> Annotations:
    file, index, log = opened.file, context.index, context.log
    table = read_table(file, index.knows)  # Quotes count here: any line could pass for a set.
    rows = list(table.rows)
    warn_of_comments(table, index.knows, log)
    first = DESCRIPTION if _lacks_descriptions(rows, index) else MEMBERS
    joined = join_ids(
        file, (cell for row in rows for cell in row.cells[first:] if cell), index, log
    )
    members, names = defaultdict(set), {}
    for row in rows:
        if not (proteins := [p for cell in row.cells[first:] for p in joined.get(cell, ())]):
            log.add(file, "skipped", "sets without any of the proteins", examples=row.cells[:1])
            continue
        if not row.cells[NAME]:
            raise file.error("the set has no name. Write one in column 1.", row.line)
        label, name = _label_and_name(row.cells[:first], context)
        members[label].update(proteins)
        if name and not context.ontology:
            names[label] = name
    log.add(file, "read", f"sets, with their members from column {first + 1} on", len(members))
    return Annotations(dict(members), names)


def _members(row: Row, index: GeneIndex) -> dict[int, tuple[int, ...]]:
    """Return the proteins in each column of the row that has any."""
    cells = enumerate(row.cells[MEMBERS:], MEMBERS)
    return {column: proteins for column, cell in cells if (proteins := index.match(cell).proteins)}


def _ends_with_gene(name: str, index: GeneIndex) -> bool:
    """A space sets a gene apart only after a GO id: "targets of RAS1" is a set's name."""
    return index.knows(re.split(r"[\s,;]+" if GO_ID.match(name) else r"[,;]\s*", name)[-1])


def id_shape(cell: str) -> str:
    """Reduce an id to its pattern of letters and digits: YAL001C becomes A9A."""
    return re.sub(r"\d+", "9", re.sub("[A-Za-z]+", "A", cell))


def _lacks_descriptions(rows: Sequence[Row], index: GeneIndex) -> bool:
    """Return True if column 2 holds proteins about as often as column 3."""
    second, third = (sum(index.knows(row.get(c)) for row in rows) for c in (DESCRIPTION, MEMBERS))
    return 2 * second > third


def _label_and_name(cells: list[str], context: Context) -> tuple[str, str]:
    """Return a set's label and its readable name.

    The set's name may hold a GO id, as in "translation (GO:0006412)". A description may be a link.
    """
    name, description = cells[NAME], "".join(cells[DESCRIPTION:])
    if context.ontology and GO_ID.fullmatch(description):
        return canonical(description), name
    if GO_ID.search(name) and len(codes := embedded_labels(name)) == 1:
        name = codes[0]
    is_name = description.casefold() not in MISSING and "://" not in description
    return canonical(name), description if is_name else ""
