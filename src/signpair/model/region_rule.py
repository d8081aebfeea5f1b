"""The constants by which a model divides its queries into regions."""

from dataclasses import dataclass

from signpair.errors import require

SHORTEST = 60  # residues; a shorter stretch is seldom a domain
EVALUE = 1e-6  # stricter than significance, since a false region would bring false calls
ROUNDS = 3  # each may take a search, and few proteins have more than four families
CROWDED = 0.75  # below 1, since the search ranks its list by rough scores
TRIED = 3  # each takes an alignment


@dataclass(frozen=True)
class RegionRule:
    """The model file keeps these fields, so retuning a constant changes no saved model."""

    shortest: int  # the fewest residues of a stretch that is looked at
    evalue: float  # a hit is good if its E-value is at most this
    rounds: int  # how many times the stretches that are left are looked at
    crowded: float  # if this share of a list's places hold good hits, others may be missing
    tried: int  # how many of the highest scores may turn out to come from composition alone

    def check(self) -> None:
        are_positive = min(self.shortest, self.evalue, self.rounds, self.crowded, self.tried) > 0
        require(are_positive, "a constant of the regions is not positive")


def default_region_rule() -> RegionRule:
    return RegionRule(SHORTEST, EVALUE, ROUNDS, CROWDED, TRIED)
