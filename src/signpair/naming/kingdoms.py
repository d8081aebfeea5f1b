"""The broad groups of organisms that differ in their organelles, or in how they name genes."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from signpair.arrays import Bytes
from signpair.data import main_clades
from signpair.data import taxonomy as taxa
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import Taxonomy


class Kingdom(IntEnum):
    """Models save these numbers."""

    UNKNOWN = 0
    BACTERIA = 1
    ARCHAEA = 2
    VIRUSES = 3
    FUNGI = 4
    ANIMALS = 5
    PLANTS = 6
    EUKARYOTES = 7  # any other, or one of which no more is known


PROKARYOTES = frozenset({Kingdom.BACTERIA, Kingdom.ARCHAEA})
EUKARYOTES = frozenset({Kingdom.FUNGI, Kingdom.ANIMALS, Kingdom.PLANTS, Kingdom.EUKARYOTES})

_BY_TAXON = {  # a clade comes before those within it
    taxa.BACTERIA: Kingdom.BACTERIA,
    taxa.ARCHAEA: Kingdom.ARCHAEA,
    main_clades.PROKARYOTES: Kingdom.BACTERIA,
    taxa.VIRUSES: Kingdom.VIRUSES,
    taxa.EUKARYOTES: Kingdom.EUKARYOTES,
    taxa.FUNGI: Kingdom.FUNGI,
    taxa.ANIMALS: Kingdom.ANIMALS,
    taxa.GREEN_PLANTS: Kingdom.PLANTS,
}

_PLASTID = r"chloroplast|\bplastid|(?:amylo|chromo|apico|leuco)plast|cyanelle|chromatophore"
_ORGANELLE = (
    r"mitochondri|(?:peroxi|glyoxy|glyco|hydrogeno|lyso|endo|micro|centro|spliceo)som|golgi"
    r"|(?:endo|sarco)plasmic|\bER\b|\bnuclear\b|nucleolar|vacuol|kinetochore|\beukaryotic\b"
)
_TISSUE = (
    r"\b(?:brain|liver|hepatic|muscle|cardiac|kidney|renal|testis|sperm|pancreatic|neuron(?:al)?"
    r"|erythrocyte|leukocyte|lymphocyte|platelet|placental|venom|tumor|cancer|syndrome)\b"
)
_NOT_IN_PROKARYOTES = re.compile(
    f"{_PLASTID}|{_ORGANELLE}|{_TISSUE}|(?:28|37|39|40|54|60)S (?:acidic )?ribosomal", re.IGNORECASE
)
_FOREIGN = {
    Kingdom.UNKNOWN: re.compile(f"{_PLASTID}|mitochondri", re.IGNORECASE),
    Kingdom.BACTERIA: _NOT_IN_PROKARYOTES,
    Kingdom.ARCHAEA: _NOT_IN_PROKARYOTES,
    Kingdom.VIRUSES: re.compile(f"{_PLASTID}|mitochondri|peroxisom|{_TISSUE}", re.IGNORECASE),
    Kingdom.FUNGI: re.compile(f"{_PLASTID}|thylakoid|{_TISSUE}", re.IGNORECASE),
    Kingdom.ANIMALS: re.compile(f"{_PLASTID}|thylakoid", re.IGNORECASE),
    Kingdom.PLANTS: re.compile(_TISSUE, re.IGNORECASE),
}
_LOCATION = re.compile(
    rf", [^,]*(?:{_PLASTID}|{_ORGANELLE}|{_TISSUE}|cytoplasmic|cytosolic|chromosomal|plasmid"
    r"|isoform|isozyme)[^,]*$",
    re.IGNORECASE,
)


def kingdom_of(lineage: Sequence[int]) -> Kingdom:
    """The lineage runs from the root down."""
    known = (_BY_TAXON[taxon] for taxon in reversed(lineage) if taxon in _BY_TAXON)
    return next(known, Kingdom.UNKNOWN)


def kingdoms_of(proteins: Proteins, taxonomy: Taxonomy | None) -> Bytes:
    if proteins.taxa is None or taxonomy is None:
        return np.full(len(proteins), Kingdom.UNKNOWN, np.uint8)
    distinct, places = np.unique(proteins.taxa, return_inverse=True)
    kingdoms = np.full(len(distinct), Kingdom.UNKNOWN, np.uint8)
    for clade, kingdom in _BY_TAXON.items():
        kingdoms[taxonomy.is_within(distinct, clade)] = kingdom
    return kingdoms[places]


@lru_cache(maxsize=2**16)
def suits(name: str, kingdom: Kingdom) -> bool:
    """False if the name speaks of an organelle or a tissue that the kingdom lacks, or may lack.

    >>> suits("mitochondrial carrier", Kingdom.FUNGI), suits("Golgi protein", Kingdom.ARCHAEA)
    (True, False)
    """
    return kingdom not in _FOREIGN or not _FOREIGN[kingdom].search(name)


def split_location(name: str) -> tuple[str, str]:
    """Split off the end that says where one organism keeps the protein.

    >>> split_location("serine acetyltransferase 3, mitochondrial")
    ('serine acetyltransferase 3', ', mitochondrial')
    """
    location = _LOCATION.search(name)
    return (name[: location.start()], location[0]) if location else (name, "")
