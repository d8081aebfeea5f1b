"""This module reads a file that gives each label a name, such as the FunCat scheme."""

from collections.abc import Collection

from signpair.inputs.labels.codes import canonical, lineage
from signpair.inputs.log import InputLog
from signpair.inputs.text.delimiters import SPACES
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import Row, Table, read_table


def read_names(file: InputFile, written: Collection[str], log: InputLog) -> dict[str, str]:
    """Read labels from column 1 and names from column 2. The annotations use `written`."""
    labels = {ancestor for label in written for ancestor in lineage(label)}
    table = read_table(file, lambda cell: canonical(cell) in labels)
    names: dict[str, str] = {}
    for row in table.rows:
        label, name = canonical(row.cells[0]), _name(table, row)
        if not (label and name):
            log.add(file, "skipped", "rows without a label and a name", examples=row.cells)
        elif names.setdefault(label, name) != name:
            message = f"{label} is named both {names[label]!r} and {name!r}. Keep one name."
            raise file.error(message, row.line)
    used = sum(label in labels for label in names)
    if not used:
        sides = [f"this file has {list(names)[:3]}", f"the annotations have {sorted(labels)[:3]}"]
        log.add(file, "warning", "no label in common with the annotations", examples=sides)
    log.add(file, "read", "names of labels in use", used)
    return names


def _name(table: Table, row: Row) -> str:
    return " ".join(row.cells[1:] if table.delimiter == SPACES else row.get(1).split())
