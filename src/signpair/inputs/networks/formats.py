"""This module reads the edges of an edge list, of STRING's links file or of BioGRID's tables."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.log import InputLog
from signpair.inputs.networks.edge_list import EdgeList, headings_of
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import Row, Table, read_table

Node = str  # A node is spelt as the file has it.

# Each interactor has these ids, from the surest to the least sure.
BIOGRID_IDS = ("swiss prot accessions", "systematic name", "refseq accessions", "trembl accessions")
BIOGRID_FIELDS = (*BIOGRID_IDS, "entrez gene", "official symbol", "organism")

_TAXON_PREFIX = re.compile(r"^\d+\.(?=\S*[A-Za-z])")  # STRING writes 4932.YAL001C.


class Edges(NamedTuple):
    format: str
    table: Table
    rows: Iterator[tuple[Node, Node, float]]
    names: Callable[[list[Node]], list[list[str]]]  # It gives the ids to match for each node.


def edges_of(file: InputFile, index: GeneIndex, log: InputLog) -> Edges:
    def without_taxon(name: str) -> str:
        return name if index.knows(name) else _TAXON_PREFIX.sub("", name)

    table = read_table(file, index.knows, literal=True)  # BioGRID has no quoting.
    for row in table.sample:
        if any(f"{field} interactor a" in headings_of(row) for field in BIOGRID_FIELDS[:-1]):
            rows = _biogrid_rows(table, row)
            return Edges("BioGRID", table, rows, lambda nodes: _biogrid_names(nodes, index))
    proteins_of = lru_cache(2**16)(lambda cell: index.match(without_taxon(cell)).proteins)
    table = read_table(file, lambda cell: bool(proteins_of(cell)))
    edge_list = EdgeList.of(table, proteins_of, log)
    name = "STRING" if "combined score" in headings_of(edge_list.header) else "edge list"
    rows = edge_list.edges(log)
    return Edges(name, table, rows, lambda nodes: [[without_taxon(node)] for node in nodes])


def _biogrid_rows(table: Table, header: Row) -> Iterator[tuple[Node, Node, float]]:
    """Yield edges of weight 1, since each study has its own scores.

    A node is the cells of one interactor, joined by tabs. The format tab2 writes "organism id"
    where tab3 writes "organism".
    """
    headings = (heading.replace("organism id", "organism") for heading in headings_of(header))
    column = {heading: number for number, heading in enumerate(headings)}
    sides = [
        [column.get(f"{field} interactor {side}", 999) for field in BIOGRID_FIELDS] for side in "ab"
    ]
    for row in table.rows:
        if row.line > header.line and row.cells[1:] != header.cells[1:]:
            first, second = ("\t".join(map(row.get, side_columns)) for side_columns in sides)
            if not (first.strip() and second.strip()):
                raise table.file.error("lacks an interactor. Download the file again.", row.line)
            yield first, second, 1


def _biogrid_names(nodes: Sequence[Node], index: GeneIndex) -> list[list[str]]:
    """Return each node's ids. Species share symbols, so those count only in the main species."""

    def known(cells: Sequence[str]) -> list[str]:
        fields = ([name for name in cell.split("|") if index.knows(name)] for cell in cells)
        return next(filter(None, fields), [])

    split = [node.split("\t") for node in nodes]
    ids, symbols = [known(cells[:-2]) for cells in split], [known(cells[-2:-1]) for cells in split]
    species = Counter(
        cells[-1] for cells, names in zip(split, ids if any(ids) else symbols, strict=True) if names
    )
    main = max(species, key=species.__getitem__, default="")
    return [
        names or (symbol if cells[-1] == main else []) or [f"{cells[-2]} (taxon {cells[-1]})"]
        for cells, names, symbol in zip(split, ids, symbols, strict=True)
    ]
