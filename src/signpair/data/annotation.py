"""What `annotate` says of one protein. Every file that it writes is made from these."""

from dataclasses import dataclass, field

HYPOTHETICAL = "hypothetical protein"


@dataclass(frozen=True)
class Call:
    id: str  # such as GO:0004634, or 2.7.1.-
    name: str
    aspect: str  # such as molecular_function, or ec
    probability: float
    supporters: list[str] = field(default_factory=list)  # the best few hits that have the term
    note: str = ""


@dataclass(frozen=True)
class AlignedHit:
    """Ranges count from 1 and are closed."""

    id: str
    name: str
    evalue: float
    identity: float
    query_range: tuple[int, int]
    hit_range: tuple[int, int]
    hit_length: int


@dataclass(frozen=True)
class Annotation:
    protein: str
    locus: str
    length: int
    given_product: str = ""
    product: str = HYPOTHETICAL
    product_probability: float | None = None
    gene: str = ""
    ec: list[Call] = field(default_factory=list)  # the most specific calls, the most probable first
    go: list[Call] = field(default_factory=list)
    other: list[Call] = field(default_factory=list)  # of other kinds of label, such as KO
    hits: list[AlignedHit] = field(default_factory=list)  # a few significant ones, the best first
    note: str = ""
