"""This module reads the user's own division of the proteins into training and test sets."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from signpair.errors import suggest
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.labels.categories import Category, mask
from signpair.inputs.labels.codes import canonical
from signpair.inputs.log import InputLog
from signpair.inputs.tables.protein_table import ProteinTable, read_protein_table
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import read_table

EVERY_CATEGORY = ""
_IS_TEST = {"train": False, "training": False, "test": True, "testing": True}

Split = dict[int, bool]  # It says whether each listed protein is a test protein.


def apply_splits(
    file: InputFile, categories: list[Category], index: IdIndex, log: InputLog
) -> list[Category]:
    """Return the categories, each with the split that the file gives it."""
    table = read_protein_table(read_table(file, index.knows), index, log)
    splits = _read_splits(table)
    general = splits.pop(EVERY_CATEGORY, {})
    unused = [name for name in splits if not any(name in _spellings(c) for c in categories)]
    if not general and len(unused) == len(splits):
        advice = suggest(unused[0], [category.term.key for category in categories])
        raise file.error(f"names none of the categories; it has {unused[0]!r}. {advice}")
    log.add(file, "skipped", "splits of categories that are not in use", len(unused), unused)
    return [
        _with_split(file, category, general | _split_of(category, splits), log)
        for category in categories
    ]


def _read_splits(table: ProteinTable) -> dict[str, Split]:
    """Return the split of each category that is named, and under EVERY_CATEGORY the shared one."""
    role_column = _role_column(table)
    category_column = _category_column(table, role_column)
    splits: dict[str, Split] = defaultdict(dict)
    for row, protein in table.pairs():
        role = row.get(role_column)
        if (is_test := _IS_TEST.get(role.casefold())) is None:
            raise table.file.error(f"{role!r} is not a split. Write train or test.", row.line)
        name = EVERY_CATEGORY if category_column is None else _comparable(row.get(category_column))
        if splits[name].setdefault(protein, is_test) != is_test:
            message = "this protein is listed for both train and test. Keep one of its rows."
            raise table.file.error(message, row.line)
    return splits


def _role_column(table: ProteinTable) -> int:
    columns = [
        column
        for column in table.other_columns
        if any(cell.casefold() in _IS_TEST for cell in table.column(column))
    ]
    if len(columns) != 1:
        raise table.file.error(
            f"has {len(columns)} columns of train and test, and needs one. Write a protein, "
            "optionally a category, and train or test on each row."
        )
    return columns[0]


def _category_column(table: ProteinTable, role_column: int) -> int | None:
    others = [column for column in table.other_columns if column != role_column]
    headed = [column for column in others if table.heading(column).casefold() == "category"]
    if len(headed or others) > 1:
        raise table.file.error(
            f"{' and '.join(map(table.describe, others))} could each hold the category. "
            "Head one of them 'category', or remove the others."
        )
    return next(iter(headed or others), None)


def _comparable(name: str) -> str:
    return canonical(name).casefold()


def _spellings(category: Category) -> list[str]:
    return [_comparable(category.term.name), _comparable(category.term.key)]


def _split_of(category: Category, splits: dict[str, Split]) -> Split:
    return {
        protein: is_test
        for name in _spellings(category)
        for protein, is_test in splits.get(name, {}).items()
    }


def _with_split(file: InputFile, category: Category, split: Split, log: InputLog) -> Category:
    """Give a category its split.

    If the file lists training proteins too, an unlisted protein may be held out on purpose, so it
    becomes unlabelled.
    """
    if not split:
        log.add(
            file, "warning", "categories that the file does not split", examples=[category.term.key]
        )
        return category
    size = len(category.labelled)
    test = mask([protein for protein, is_test in split.items() if is_test], size)
    if not test.any():
        raise file.error(f"has no test protein for {category.term.key!r}. Mark some as test.")
    listed = mask(split, size)
    labelled = category.labelled if all(split.values()) else category.labelled & listed
    for reason, proteins in {
        "labelled proteins in neither train nor test": category.labelled & ~labelled,
        "listed proteins that are not labelled": listed & ~labelled,
    }.items():
        count = int(np.count_nonzero(proteins))
        log.add(file, "skipped", f"{reason}, summed over categories", count, [category.term.key])
    return replace(
        category, labelled=labelled, positive=category.positive & labelled, test=test & labelled
    )
