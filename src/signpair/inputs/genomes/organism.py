"""This module finds what a genome's file says of its organism."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from Bio.SeqRecord import SeqRecord

from signpair.data.genome import Genome, first

# Prokka writes "Genus species" when it is told nothing.
_NO_ORGANISM = re.compile(r"(?i)\.?|genus species.*|unknown.*|unclassified\.?|unidentified")
_TAXON = re.compile(r"taxon:(\d{1,9})")
_SPECIES_DIRECTIVE = re.compile(r"##species\s.*?(?:id=|/)(\d{1,9})\s*")
_BAKTA_COMMENT = re.compile(r"# organism (.+)")


def with_organism(genome: Genome) -> Genome:
    """Add the organism that has the most bases. A plasmid or a prophage may name another."""
    bases: Counter[tuple[int, str, tuple[str, ...]]] = Counter()
    for contig in genome.contigs:
        if any(organism := _organism_of(contig)):
            bases[organism] += len(contig)
    taxon, name, lineage = max(bases, key=lambda key: bases[key], default=(0, "", ()))
    comments = [line for line in genome.gff if isinstance(line, str)]
    taxon = taxon or int(_first_value(_SPECIES_DIRECTIVE, comments) or genome.taxon)
    name = name or _first_value(_BAKTA_COMMENT, comments) or genome.organism
    return replace(genome, taxon=taxon, organism=name, lineage=list(lineage))


def _first_value(pattern: re.Pattern[str], lines: Sequence[str]) -> str:
    return next((match[1] for match in map(pattern.fullmatch, lines) if match), "")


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
