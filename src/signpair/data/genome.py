"""A genome as it was read: its proteins, and all else that must be written out again."""

from dataclasses import dataclass, field
from typing import cast

from Bio.SeqFeature import CompoundLocation, SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from signpair.data.record import Record

Qualifiers = dict[str, list[str]]  # These are GenBank's qualifiers, or GFF3's attributes.

GENE_CALLER = "Pyrodigal"


@dataclass(eq=False, slots=True)
class GffLine:
    """A line of GFF3, without its escapes. The range counts from 1 and is closed."""

    contig: str
    source: str
    type: str
    start: int
    end: int
    score: str = "."
    strand: str = "."
    phase: str = "."
    attributes: Qualifiers = field(default_factory=dict)
    number: int = 0  # This is the line's number in its file.

    @property
    def id(self) -> str:
        return first(self.attributes, "ID")

    @property
    def parents(self) -> list[str]:
        return self.attributes.get("Parent", [])


@dataclass(frozen=True, eq=False)
class GenomeProtein:
    record: Record
    locus: str  # Isoforms share this id of their gene.
    given_product: str = ""
    translation: str = ""  # Unlike the record, it keeps U, O and inner stops.
    feature: SeqFeature | None = None  # This is its CDS, among the features of a contig.
    lines: tuple[GffLine, ...] = ()  # These are its CDS lines, if it came from GFF3.


@dataclass(frozen=True, eq=False)
class Genome:
    """The contigs hold the features in GenBank's terms, whatever format they came in."""

    proteins: list[GenomeProtein]
    contigs: list[SeqRecord] = field(default_factory=list)
    gff: list[GffLine | str] = field(default_factory=list)  # A string is a directive or a comment.
    taxon: int = 0
    organism: str = ""
    lineage: list[str] = field(default_factory=list)  # The root comes first.
    notes: list[str] = field(default_factory=list)  # These are sentences for the summary.
    has_called_genes: bool = False  # If so, it is a prokaryote's or a virus's.

    @property
    def has_coordinates(self) -> bool:
        return bool(self.contigs)

    @property
    def has_dna(self) -> bool:
        return any(has_bases(contig) for contig in self.contigs)


def has_bases(contig: SeqRecord) -> bool:
    """Return False for a contig of which only the features are known."""
    return contig.seq is not None and len(contig) > 0 and contig.seq.defined


def bases_of(contig: SeqRecord) -> str:
    return str(contig.seq) if has_bases(contig) else ""


def is_circular(contig: SeqRecord) -> bool:
    return contig.annotations.get("topology") == "circular"


def location_of(feature: SeqFeature) -> SimpleLocation | CompoundLocation:
    """Return the feature's location. The readers keep no feature that lacks one."""
    return cast(SimpleLocation | CompoundLocation, feature.location)


def is_pseudo(feature: SeqFeature) -> bool:
    return "pseudo" in feature.qualifiers or "pseudogene" in feature.qualifiers


def phase_of(feature: SeqFeature) -> int:
    """Return the number of bases before the first whole codon."""
    return {"2": 1, "3": 2}.get(first(feature.qualifiers, "codon_start"), 0)


def first(qualifiers: Qualifiers, *keys: str) -> str:
    """Return the first value of the first key that has one, or else an empty string."""
    for key in keys:
        if (values := qualifiers.get(key)) and values[0]:
            return values[0]
    return ""


class UniqueNames:
    """This hands out each name once, and numbers its repeats.

    >>> names = UniqueNames()
    >>> names.take("a"), names.take("a"), names.take("a_2")
    ('a', 'a_2', 'a_2_2')
    """

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}_{self._uses[wanted]}"
        self._uses[name] = 1
        return name
