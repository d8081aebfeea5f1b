"""Taxon constraints: statements that some terms occur only in certain clades, or never in them."""

import csv
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from signpair.bundle import TAXON_CONSTRAINTS
from signpair.data.taxonomy import ARCHAEA, BACTERIA, GREEN_PLANTS, VIRUSES

Relation = Literal["only_in", "never_in"]


@dataclass(frozen=True)
class Constraint:
    """It holds for its terms and for all terms below them. Several taxa stand for their union."""

    terms: tuple[str, ...]
    relation: Relation
    taxa: tuple[int, ...]
    # The domain or kingdom around each taxon, which stands in for one that a taxonomy lacks.
    main_clades: tuple[int, ...] = ()

    def rules_out(self, lineage: list[int], lineage_of: Callable[[int], list[int]]) -> bool:
        """Say whether no organism of the lineage's last taxon can have these terms.

        A taxon above the constraint's proves nothing: an animal may well be a vertebrate.
        """
        clades = [lineage_of(taxon) for taxon in self.taxa]
        if self.relation == "never_in":
            return any(clade[-1] in lineage for clade in clades if clade)
        stand_ins = [lineage_of(taxon) for taxon in self.main_clades]
        clades = [clade or stand_in for clade, stand_in in zip(clades, stand_ins, strict=True)]
        return not any(clade[-1] in lineage or lineage[-1] in clade for clade in clades)


@cache
def go_constraints() -> tuple[Constraint, ...]:
    """Read the Gene Ontology's own constraints, which resources/README.md describes."""
    terms = defaultdict(list)
    for row in csv.DictReader(TAXON_CONSTRAINTS.read_text().splitlines(), delimiter="\t"):
        relation: Relation = "only_in" if row["relation"] == "only_in" else "never_in"
        terms[relation, _ids(row["taxa"]), _ids(row["main_clades"])].append(row["term"])
    return tuple(Constraint(tuple(ids), *statement) for statement, ids in terms.items())


def _ids(cell: str) -> tuple[int, ...]:
    return tuple(map(int, cell.split()))


_SINGLE_CELLED = (
    33630,  # alveolates, such as Plasmodium and the ciliates
    33682,  # euglenozoans, such as Trypanosoma
    5738,  # diplomonads, such as Giardia
    5719,  # parabasalids, such as Trichomonas
    5758,  # Entamoeba
    2836,  # diatoms
    6029,  # microsporidia
)
_VASCULAR_PLANTS, _SEED_PLANTS = 58023, 58024

# GO constrains what curators get wrong. These are further mistakes, which homology invites.
ADDED_CONSTRAINTS = (
    Constraint(
        (
            "GO:0043227",  # membrane-bounded organelle
            "GO:0012505",  # endomembrane system
            "GO:0005819",  # spindle
            "GO:0006997",  # nucleus organization
            "GO:0007005",  # mitochondrion organization
            "GO:0006839",  # mitochondrial transport
            "GO:0051169",  # nuclear transport
            "GO:0048193",  # Golgi vesicle transport
            "GO:0006366",  # transcription by RNA polymerase II
            "GO:0006357",  # regulation of it
        ),
        "never_in",
        (BACTERIA, ARCHAEA),
    ),
    Constraint(
        (
            "GO:0043226",  # organelle; a virus uses "host cell nucleus" and the like
            "GO:0044422",  # organelle part, in older releases
            "GO:0031974",  # membrane-enclosed lumen
            "GO:0012505",  # endomembrane system
        ),
        "never_in",
        (VIRUSES,),
    ),
    Constraint(
        ("GO:0032501",),  # multicellular organismal process
        "never_in",
        (VIRUSES, *_SINGLE_CELLED),
    ),
    Constraint(
        (
            "GO:0022622",  # root system development
            "GO:0010087",  # phloem or xylem histogenesis
            "GO:0010051",  # xylem and phloem pattern formation
        ),
        "only_in",
        (_VASCULAR_PLANTS,),
        (GREEN_PLANTS,),
    ),
    Constraint(
        (
            "GO:0048316",  # seed development
            "GO:0009845",  # seed germination
            "GO:0010029",  # regulation of it
            "GO:0009856",  # pollination
            "GO:0090406",  # pollen tube
        ),
        "only_in",
        (_SEED_PLANTS,),
        (GREEN_PLANTS,),
    ),
)
