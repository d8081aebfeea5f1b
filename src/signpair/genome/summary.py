"""How much of a genome was annotated, as counts and as sentences for a paper."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Summary:
    """Each count after `proteins` says how many of them have such a thing."""

    genome: str
    proteins: int
    hit: int
    product: int
    gene: int
    ec: int
    go: int
    precision: float
    sentences: list[str]
    warnings: list[str]
