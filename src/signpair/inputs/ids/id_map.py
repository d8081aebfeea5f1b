"""An `id_map` is the user's table that pairs the annotations' ids with the sequences' ids."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

from signpair.data.proteins import Proteins
from signpair.inputs.ids.genes import GeneIndex, whole_number
from signpair.inputs.ids.index import IdIndex, Positions, half_width
from signpair.inputs.ids.joining import no_ids_in_common
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import MISSING, Row, read_table, warn_of_comments

NO_PROTEIN = "-"
_BETWEEN_IDS = re.compile(r"[\s,;]+")


def gene_index(
    proteins: Proteins, id_map: InputFile | None, log: InputLog, files: Sequence[str | None] = ()
) -> GeneIndex:
    """Index the proteins by their ids, their headers and the `id_map`.

    While the taxa are not known, `files` tells species apart: it has each protein's file.
    """
    origins = files if proteins.taxa is None else proteins.taxa.tolist()
    index = GeneIndex(proteins.ids, proteins.descriptions, origins)
    if id_map:
        index.use_map(read_id_map(id_map, index, log))
    return index


def read_id_map(file: InputFile, index: GeneIndex, log: InputLog) -> dict[str, Positions]:
    """Return the proteins of each id. Ids may repeat, and the columns may be in either order."""

    @cache
    def proteins_in(cell: str) -> Positions:
        matches = map(index.match, _BETWEEN_IDS.split(cell))
        return tuple(p for match in matches if index.is_clear(match) for p in match.proteins)

    table = read_table(file, index.knows)
    rows = list(table.rows)
    warn_of_comments(table, index.knows, log)
    protein_column, pair_count = _protein_column(file, rows, proteins_in, index)
    id_map: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        proteins, names = row.get(protein_column), row.get(1 - protein_column)
        if proteins and names.casefold() not in MISSING:
            for name in filter(None, _BETWEEN_IDS.split(names)):
                id_map[whole_number(half_width(name))].update(proteins_in(proteins))
    reason = f"pairs of ids, with the proteins in column {protein_column + 1}"
    log.add(file, "read", reason, pair_count)
    log.add(file, "skipped", "rows without one of the proteins", len(rows) - pair_count)
    return {name: tuple(sorted(proteins)) for name, proteins in id_map.items()}


def _protein_column(
    file: InputFile, rows: list[Row], proteins_in: Callable[[str], Positions], index: GeneIndex
) -> tuple[int, int]:
    """Return the column that holds the proteins, and the number of rows in which it does."""

    def has_protein(row: Row, column: int) -> bool:
        return bool(proteins_in(row.get(column))) or (column > 0 and row.get(column) == NO_PROTEIN)

    width = max(2, max(len(row.cells) for row in rows))
    lines = [[row.line for row in rows if has_protein(row, column)] for column in range(width)]
    if not any(lines):
        names = dict.fromkeys(row.cells[-1] for row in rows)
        raise no_ids_in_common(file, names, IdIndex(index.ids))
    first_line = min(chain.from_iterable(lines))  # The titles above it may have any width.
    _check_pairs(file, [row for row in rows if row.line >= first_line])
    column = 0 if len(lines[0]) > 2 * len(lines[1]) else 1
    return column, len(lines[column])


def _check_pairs(file: InputFile, rows: list[Row]) -> None:
    widest = max(rows, key=lambda row: len(row.cells))
    if len(widest.cells) != 2:
        raise file.error(
            f"an `id_map` needs 2 columns, not {len(widest.cells)}. Give an id of the annotations "
            "and one of the sequences on each row.",
            widest.line,
        )
