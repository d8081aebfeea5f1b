"""The rows of an edge list, of STRING's links file or of BioGRID's tab3, as edges."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.log import InputLog
from signpair.inputs.networks.edge_list import EdgeList, titles_of
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import Row, Table, read_table

Node = str  # as the file has it

# Of each interactor, from the surest id to the least sure.
BIOGRID_IDS = ("swiss prot accessions", "systematic name", "refseq accessions", "trembl accessions")
BIOGRID_FIELDS = (*BIOGRID_IDS, "entrez gene", "official symbol", "organism")

_TAXON_PREFIX = re.compile(r"^\d+\.(?=\S*[A-Za-z])")  # as in STRING's 4932.YAL001C


class Edges(NamedTuple):
    format: str
    table: Table
    rows: Iterator[tuple[Node, Node, float]]
    names: Callable[[list[Node]], list[list[str]]]  # the ids by which to join each node


def edges_of(file: InputFile, index: GeneIndex, log: InputLog) -> Edges:
    def spelt(name: str) -> str:
        return name if index.knows(name) else _TAXON_PREFIX.sub("", name)

    table = read_table(file, index.knows, literal=True)  # BioGRID has no quoting
    for row in table.sample:
        if any(f"{field} interactor a" in titles_of(row) for field in BIOGRID_FIELDS[:-1]):
            rows = _biogrid_rows(table, row)
            return Edges("BioGRID", table, rows, lambda nodes: _biogrid_names(nodes, index))
    proteins_of = lru_cache(2**16)(lambda cell: index.fitting(spelt(cell)).proteins)
    table = read_table(file, lambda cell: bool(proteins_of(cell)))
    found = EdgeList.of(table, proteins_of)
    name = "STRING" if "combined score" in titles_of(found.header) else "edge list"
    return Edges(name, table, found.edges(log), lambda nodes: [[spelt(node)] for node in nodes])


def _biogrid_rows(table: Table, header: Row) -> Iterator[tuple[Node, Node, float]]:
    """A node is its cells, joined by tabs. Scores are each study's own, so all edges weigh 1."""
    titles = (title.replace("organism id", "organism") for title in titles_of(header))  # as in tab2
    column = {title: number for number, title in enumerate(titles)}
    sides = [[column.get(f"{f} interactor {side}", 999) for f in BIOGRID_FIELDS] for side in "ab"]
    for row in table.rows:
        if row.line > header.line and row.cells[1:] != header.cells[1:]:
            first, second = ("\t".join(map(row.get, own)) for own in sides)
            if not (first.strip() and second.strip()):
                raise table.file.error("lacks an interactor. Download the file again.", row.line)
            yield first, second, 1


def _biogrid_names(nodes: Sequence[Node], index: GeneIndex) -> list[list[str]]:
    """Species share gene symbols, so those count only in the species that fits best."""

    def known(cells: Sequence[str]) -> list[str]:
        fields = ([name for name in cell.split("|") if index.knows(name)] for cell in cells)
        return next(filter(None, fields), [])

    split = [node.split("\t") for node in nodes]
    sure, symbols = [known(cells[:-2]) for cells in split], [known(cells[-2:-1]) for cells in split]
    species = Counter(
        c[-1] for c, own in zip(split, sure if any(sure) else symbols, strict=True) if own
    )
    main = max(species, key=species.__getitem__, default="")
    return [
        own or (symbol if cells[-1] == main else []) or [f"{cells[-2]} (taxon {cells[-1]})"]
        for cells, own, symbol in zip(split, sure, symbols, strict=True)
    ]
