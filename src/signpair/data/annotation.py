"""What `annotate` says of one protein. Every file that it writes is made from these."""

from dataclasses import dataclass, field

HYPOTHETICAL = "hypothetical protein"


@dataclass(frozen=True)
class Call:
    id: str  # Examples are GO:0004634 and 2.7.1.-.
    name: str
    aspect: str  # Examples are molecular_function and ec.
    probability: float
    supporters: list[str] = field(default_factory=list)  # These best few hits have the term.
    note: str = ""
    # This says whether a significant hit has the term by experiment, if the model can tell.
    by_experiment: bool | None = None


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
    """The calls are the most specific ones. In each list of calls or hits, the best is first."""

    protein: str
    locus: str
    length: int
    given_product: str = ""
    product: str = HYPOTHETICAL
    product_probability: float | None = None
    gene: str = ""
    ec: list[Call] = field(default_factory=list)
    go: list[Call] = field(default_factory=list)
    other: list[Call] = field(default_factory=list)  # These are of other kinds, such as KO.
    hits: list[AlignedHit] = field(default_factory=list)  # These are a few significant ones.
    note: str = ""
