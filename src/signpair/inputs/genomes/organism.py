"""This module finds what a genome's file says of its organism."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from Bio.SeqRecord import SeqRecord

from signpair.data.genome import Genome, first
from signpair.data.headers import header_taxon

# Prokka writes "Genus species" when it is told nothing.
_NO_ORGANISM = re.compile(r"(?i)\.?|genus species.*|unknown.*|unclassified\.?|unidentified")
_TAXON = re.compile(r"taxon:(\d{1,9})")
_SPECIES_DIRECTIVE = re.compile(r"##species\s.*?(?:id=|/)(\d{1,9})\s*")
_ORGANISM_IN_HEADER = re.compile(
    r"\bOS=(.+?)(?= [A-Z]{2}=|$)|\[organism=([^]]+)]|\[([A-Z][^]=]+)]$"
)


def with_organism(genome: Genome) -> Genome:
    """Add the organism that has the most bases. A plasmid or a prophage may name another."""
    bases: Counter[tuple[int, str, tuple[str, ...]]] = Counter()
    for contig in genome.contigs:
        if any(organism := _organism_of(contig)):
            bases[organism] += len(contig)
    taxon, name, lineage = max(bases, key=lambda key: bases[key], default=(0, "", ()))
    directives = (
        _SPECIES_DIRECTIVE.fullmatch(line) for line in genome.gff if isinstance(line, str)
    )
    taxon = taxon or next((int(match[1]) for match in directives if match), genome.taxon)
    return replace(genome, taxon=taxon, organism=name or genome.organism, lineage=list(lineage))


def organism_in_headers(descriptions: Sequence[str]) -> tuple[int, str]:
    """Return the taxon and the organism that most of a FASTA file's headers name, if any.

    >>> organism_in_headers(["Enolase OS=Bacillus subtilis OX=1423 GN=eno"])
    (1423, 'Bacillus subtilis')
    """
    matches = map(_ORGANISM_IN_HEADER.search, descriptions)
    names = Counter(match[match.lastindex or 0] for match in matches if match)
    taxa = Counter(filter(None, map(header_taxon, descriptions)))
    half = len(descriptions) / 2
    return (
        next((taxon for taxon, count in taxa.items() if count > half), 0),
        next((name for name, count in names.items() if count > half), ""),
    )


def _organism_of(contig: SeqRecord) -> tuple[int, str, tuple[str, ...]]:
    source = next((f.qualifiers for f in contig.features if f.type == "source"), {})
    taxa = (_TAXON.fullmatch(reference) for reference in source.get("db_xref", []))
    name = first(source, "organism") or str(contig.annotations.get("organism", ""))
    lineage = cast(list[str], contig.annotations.get("taxonomy", []))
    return (
        next((int(match[1]) for match in taxa if match), 0),
        "" if _NO_ORGANISM.fullmatch(name.strip(". ")) else name,
        tuple(rank for rank in lineage if not _NO_ORGANISM.fullmatch(rank)),
    )
