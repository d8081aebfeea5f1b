"""This module gathers each protein's taxon, from a table of taxa and from the other files."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from signpair.arrays import Ints
from signpair.data.taxonomy import MAX_TAXON, UNKNOWN, Taxonomy
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.log import InputLog
from signpair.inputs.tables.protein_table import ProteinTable, read_protein_table
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import MISSING, read_table

# pandas writes 9606.0 in a column that has gaps, and R writes 100000 as 1e+05.
_TAXON = re.compile(
    r"(?i)(?:(?:ncbi[ _]?)?(?:taxon|taxid|txid|ox)[:=_ ]?)?(\d{1,10}|\de\+0\d)(?:[.,]00?)?"
)
STRAINS_ADVICE = "If these are strains of one species, give the dataset a `taxonomy`."
_HEADING = re.compile(r"(?i)tax|txid|ncbi|organism|species|strain|^ox$")


class Taxa:
    """The taxa become known file by file. The first file to give a protein's taxon decides it."""

    def __init__(
        self, ids: Sequence[str], taxonomy: Callable[[], Taxonomy | None], log: InputLog
    ) -> None:
        """`taxonomy` is called only once two taxa differ, since it takes seconds to read."""
        self.by_protein = [UNKNOWN] * len(ids)
        self._ids, self._taxonomy, self._log = ids, taxonomy, log
        self._species: dict[int, int] = {}

    def agree(self, one: int, other: int) -> bool:
        """Return True if two taxa may be one species: unknown, equal, or strains of one."""
        if one == other or UNKNOWN in (one, other):
            return True
        return self.species_of(one) == self.species_of(other)

    def add(self, file: object, taxa: Iterable[tuple[int, int]]) -> None:
        """Record pairs of a protein and its taxon, and warn if they contradict earlier ones."""
        for protein, taxon in taxa:
            if (known := self.by_protein[protein]) == UNKNOWN:
                self.by_protein[protein] = taxon
            elif not self.agree(known, taxon):
                reason = "proteins that already have another taxon, which is kept"
                reason += "" if self._taxonomy() else "; `taxonomy` would recognise strains"
                example = f"{self._ids[protein]}: {known}, not {taxon}"
                self._log.add(file, "warning", reason, examples=[example])

    def finish(self) -> Ints | None:
        """Log the counts. Return the taxa, of shape (n_proteins,), or None if none is known."""
        taxa = np.array(self.by_protein, np.int32)
        known = taxa[taxa != UNKNOWN]
        self._log.add("taxa", "read", "proteins with a taxon", len(known))
        self._log.add("taxa", "read", "distinct taxa", len(np.unique(known)))
        return taxa if len(known) else None

    def species_of(self, taxon: int) -> int:
        if taxon not in self._species:
            tree = self._taxonomy()
            self._species[taxon] = int(tree.species(np.array([taxon]))[0]) if tree else taxon
        return self._species[taxon]


def parse_taxon(text: str) -> int | None:
    """Return the taxon id in a cell, UNKNOWN for an empty cell, or None for other text.

    >>> parse_taxon("taxon:9606"), parse_taxon("1e+05"), parse_taxon("NA"), parse_taxon("human")
    (9606, 100000, 0, None)
    """
    if match := _TAXON.fullmatch(text):
        return taxon if (taxon := int(float(match[1]))) <= MAX_TAXON else None
    return UNKNOWN if text.casefold() in MISSING else None


def read_taxa(file: InputFile, index: IdIndex, log: InputLog) -> dict[int, int]:
    """Return the taxon of each protein that has one in a table."""
    table = read_protein_table(read_table(file, index.knows), index, log)
    column, parsed = _taxon_column(table), cache(parse_taxon)
    taxa: dict[int, int] = {}
    for row, protein in table.pairs():
        if (taxon := parsed(row.get(column))) is None:
            fault = f"{row.get(column)!r} is not a taxon id"
            raise file.error(f"{fault}. Write NCBI's number, such as 9606.", row.line)
        if taxon != UNKNOWN and taxa.setdefault(protein, taxon) != taxon:
            fault = f"{index.ids[protein]} has both the taxa {taxa[protein]} and {taxon}"
            raise file.error(f"{fault}. Keep one.", row.line)
    log.add(file, "read", f"taxa of proteins, from {table.describe(column)}", len(taxa))
    return taxa


def _taxon_column(table: ProteinTable) -> int:
    """Find the column of taxa. Lengths are numbers too, so any heading must speak of taxa."""
    headings = {c: table.heading(c) for c in table.other_columns}
    # What was taken for a header may be the row of a protein that is not in the dataset.
    is_headed = table.header and not any(map(parse_taxon, headings.values()))
    candidates = [c for c in headings if not is_headed or _HEADING.search(headings[c])]
    if len(candidates) > 1:
        candidates = [c for c in candidates if any(map(parse_taxon, set(table.column(c))))]
    if len(candidates) != 1:
        raise table.file.error(
            f"has {len(candidates)} columns that could hold taxon ids, and needs one. "
            "Give two columns, headed protein and taxon, with NCBI's numbers, such as 9606."
        )
    return candidates[0]
