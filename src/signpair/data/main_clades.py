"""The domains and kingdoms, which every model knows by id and by name, whatever its taxonomy."""

import numpy as np

from signpair.data.taxon_names import NameKind, TaxonName, TaxonNames
from signpair.data.taxonomy import (
    ANIMALS,
    ARCHAEA,
    BACTERIA,
    CELLULAR,
    EUKARYOTES,
    FUNGI,
    GREEN_PLANTS,
    MAX_TAXON,
    OPISTHOKONTS,
    ROOT,
    VIRUSES,
    Taxonomy,
)

# NCBI has no id for "Bacteria or Archaea", which is what is known of many a metagenome.
PROKARYOTES = MAX_TAXON
# Nor has it one for what is known of contigs whose genes Pyrodigal can find.
NOT_EUKARYOTES = MAX_TAXON - 1
# Each of our own taxa is a union of these.
UNIONS = {PROKARYOTES: (BACTERIA, ARCHAEA), NOT_EUKARYOTES: (BACTERIA, ARCHAEA, VIRUSES)}

# Each clade has its parent, its scientific name, and then its common names.
_CLADES = {
    ROOT: (ROOT, ["root"]),
    CELLULAR: (ROOT, ["cellular organisms"]),
    VIRUSES: (ROOT, ["Viruses", "virus", "viral", "phage", "phages", "bacteriophage"]),
    BACTERIA: (CELLULAR, ["Bacteria", "bacterium", "bacterial", "eubacteria"]),
    ARCHAEA: (CELLULAR, ["Archaea", "archaeon", "archaeal"]),
    PROKARYOTES: (CELLULAR, ["Bacteria or Archaea", "prokaryotes", "prokaryote", "Prokaryota"]),
    NOT_EUKARYOTES: (ROOT, ["prokaryotes or viruses"]),
    EUKARYOTES: (CELLULAR, ["Eukaryota", "Eukarya", "eukaryotes", "eukaryote"]),
    OPISTHOKONTS: (EUKARYOTES, ["Opisthokonta"]),
    ANIMALS: (OPISTHOKONTS, ["Metazoa", "Animalia", "animals", "animal"]),
    FUNGI: (OPISTHOKONTS, ["Fungi", "fungus"]),
    GREEN_PLANTS: (EUKARYOTES, ["Viridiplantae", "Plantae", "green plants", "plants", "plant"]),
}


def _as_taxonomy() -> Taxonomy:
    taxa = sorted(_CLADES)
    parents = [taxa.index(_CLADES[taxon][0]) for taxon in taxa]
    names = TaxonNames.of(
        TaxonName(taxon, NameKind.COMMON if position else NameKind.SCIENTIFIC, text)
        for taxon in taxa
        for position, text in enumerate(_CLADES[taxon][1])
    )
    is_species, none_merged = np.zeros(len(taxa), bool), np.empty(0, int)
    return Taxonomy(np.array(taxa), np.array(parents), is_species, none_merged, none_merged, names)


MAIN_CLADES = _as_taxonomy()


def lineage_of(taxonomy: Taxonomy | None, taxon: int) -> list[int]:
    """List the taxa from the root down to this one. An unknown taxon has none."""
    return (taxonomy.lineage(taxon) if taxonomy else []) or MAIN_CLADES.lineage(taxon)


def ncbi_id(taxon: int) -> int:
    """Return the id to write in a file: that of the lowest NCBI taxon that holds this one."""
    return _CLADES[taxon][0] if taxon in UNIONS else taxon
