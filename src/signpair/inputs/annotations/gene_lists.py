"""This module reads tables that have a term on each row, and then its genes.

The genes may share one cell, or fill the rest of the row. Each gets a row of its own, and the
result is read as any other table.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from signpair.inputs.annotations.any_table import read_cells
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.annotations.gmt import id_shape
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.text.table import Row, Table, read_table

MIN_SHARE_LIKE_IDS = 0.9
_BETWEEN_GENES = re.compile(r"[\s,;/]+")


def recognises(opened: AnnotationFile, context: Context) -> bool:
    is_tabbed = opened.table.delimiter == "\t"
    rows = (opened.table if is_tabbed else _table(opened, context.index)).sample
    return _genes_fill_rows(rows, context) or _list_column(rows, context.index) is not None


def read(opened: AnnotationFile, context: Context) -> Annotations:
    table, index = _table(opened, context.index), context.index
    if _genes_fill_rows(table.sample, context):
        table = replace(table, rows=_single_rows(map(_term_and_list, table.rows), 1, index))
    elif (column := _list_column(table.sample, index)) is not None:
        table = replace(table, rows=_single_rows(table.rows, column, index))
    return read_cells(table, context)


def _table(opened: AnnotationFile, index: GeneIndex) -> Table:
    """Count a list as an id, or the commas within the lists would pass for the delimiter."""

    def is_id_or_list(cell: str) -> bool:
        return index.knows(cell) or _are_gene_lists([_genes_in(cell, index)], index)

    return read_table(opened.file, is_id_or_list)


def _genes_fill_rows(rows: Sequence[Row], context: Context) -> bool:
    """Return True if nothing but ids follows the terms, and no header names further columns."""
    index = context.index
    if context.columns_are_given or any(index.knows(row.cells[0]) for row in rows):
        return False
    lists = [_genes_in(_term_and_list(row).get(1), index) for row in rows]
    is_headed = not (_count_genes(lists[0], index) or GO_ID.match(rows[0].cells[0]))
    if is_headed and len(rows[0].cells) > 2:
        return False
    is_rectangular = len({len(row.cells) for row in rows}) == 1
    if is_rectangular and all(map(str.isdecimal, lists[-1])):
        return False  # A column of counts would pass for GeneIDs.
    return _are_gene_lists(lists, index)


def _list_column(rows: Sequence[Row], index: GeneIndex) -> int | None:
    """Return the column that lists several genes in a cell, if the rows have no other ids."""
    width = max(len(row.cells) for row in rows)
    with_id = [sum(index.knows(row.get(column)) for row in rows) for column in range(width)]
    for column in range(width):
        lists = [_genes_in(row.get(column), index) for row in rows]
        here = sum(any(map(index.knows, genes)) for genes in lists)
        elsewhere = sum(with_id) - with_id[column]
        if 2 * elsewhere < here and _are_gene_lists(lists, index):
            return column
    return None


def _are_gene_lists(lists: Sequence[list[str]], index: GeneIndex) -> bool:
    """Return True if a list has several genes, and nearly all words are shaped like known ids."""
    words = [word for genes in lists if any(map(index.knows, genes)) for word in genes]
    shapes = set(map(id_shape, filter(index.knows, words)))
    are_ids = sum(id_shape(word) in shapes for word in words) >= MIN_SHARE_LIKE_IDS * len(words)
    return are_ids and any(_count_genes(genes, index) > 1 for genes in lists)


def _term_and_list(row: Row) -> Row:
    """Put all that follows the term in one cell. A GO id may share its cell with the first gene."""
    term, *genes = row.cells
    if go_id := GO_ID.match(term):
        words = term[go_id.end() :].replace(",", " ").replace(";", " ").lstrip(":").split()
        if len(words) == 1:
            term, genes = go_id[0], words + genes
    return Row(row.line, [term, ",".join(genes)]) if genes else row


def _single_rows(rows: Iterable[Row], column: int, index: GeneIndex) -> Iterator[Row]:
    for row in rows:
        genes = _genes_in(row.get(column), index)
        if not any(map(index.knows, genes)):
            yield row  # It stays whole, since it may be the header.
            continue
        for gene in genes:
            yield Row(row.line, [*row.cells[:column], gene, *row.cells[column + 1 :]])


def _count_genes(names: Iterable[str], index: GeneIndex) -> int:
    """Count the known genes. Several names for the same proteins count once."""
    count, seen = 0, set[int]()
    for name in names:
        proteins = index.match(name).proteins
        if proteins and seen.isdisjoint(proteins):
            count += 1
        seen.update(proteins)
    return count


def _genes_in(cell: str, index: GeneIndex) -> list[str]:
    """Split a list. A bar may also be part of an id, as in sp|P12345|RAS1_YEAST."""
    if index.exact(cell) is not None:
        return [cell]
    genes: list[str] = []
    for word in filter(None, _BETWEEN_GENES.split(cell)):
        genes += [word] if index.is_clear(index.match(word)) else word.split("|")
    return genes
