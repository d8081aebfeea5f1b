"""The user's own pairs of an id in the annotations and an id of the sequences."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from signpair.data.proteins import Proteins
from signpair.inputs.ids.genes import GeneIndex, whole_number
from signpair.inputs.ids.index import IdIndex, Positions, narrowed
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
    """The proteins of each id. Either side may repeat, and the columns may be in either order."""

    @cache
    def proteins_in(cell: str) -> Positions:
        matches = map(index.fitting, _BETWEEN_IDS.split(cell))
        return tuple(p for match in matches if index.is_clear(match) for p in match.proteins)

    table = read_table(file, index.knows)
    rows = list(table.rows)
    warn_of_comments(table, index.knows, log)
    width = max(len(row.cells) for row in rows)
    fitting = [
        [row for row in rows if proteins_in(row.get(c)) or (c and row.get(c) == NO_PROTEIN)]
        for c in range(max(width, 2))
    ]
    if not any(fitting):
        names = dict.fromkeys(row.cells[-1] for row in rows)
        raise no_ids_in_common(file, names, IdIndex(index.ids))
    first = min(found[0].line for found in fitting if found)  # titles may be of any width
    _check_pairs(file, [row for row in rows if row.line >= first])
    own, other = (0, 1) if len(fitting[0]) > 2 * len(fitting[1]) else (1, 0)
    id_map: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        if row.get(own) and row.get(other).casefold() not in MISSING:
            for name in filter(None, _BETWEEN_IDS.split(row.get(other))):
                id_map[whole_number(narrowed(name))].update(proteins_in(row.get(own)))
    log.add(file, "read", f"pairs of ids, with the proteins in column {own + 1}", len(fitting[own]))
    log.add(file, "skipped", "rows without one of the proteins", len(rows) - len(fitting[own]))
    return {name: tuple(sorted(proteins)) for name, proteins in id_map.items()}


def _check_pairs(file: InputFile, rows: list[Row]) -> None:
    widest = max(rows, key=lambda row: len(row.cells))
    if len(widest.cells) != 2:
        raise file.error(
            f"an `id_map` needs 2 columns, not {len(widest.cells)}. Give an id of the annotations "
            "and one of the sequences on each row.",
            widest.line,
        )
