"""The terms that a query's clade does not have. docs/method.md states the rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from signpair.arrays import Bools, Ints
from signpair.data.labels import Labels
from signpair.data.taxonomy import UNKNOWN, Taxonomy
from signpair.errors import InputError

CELLULAR, BACTERIA, ARCHAEA = 131567, 2, 2157
KINGDOMS = {33208, 4751, 33090}  # animals, fungi and green plants

# Smaller clades, and those with fewer proteins, show what was studied rather than what they have.
LEAST_PROTEINS, LEAST_SHARE = 1000, 0.1  # either is enough
LEAST_EXPECTED = 10
STRAY_SHARE = 0.02  # of the expected count: a few annotations are mistakes, or describe a host

# These need no evidence from the reference, which may hold no prokaryote at all.
EUKARYOTIC = (
    "GO:0043227",  # membrane-bounded organelle
    "GO:0005634",  # nucleus
    "GO:0005739",  # mitochondrion
    "GO:0009536",  # plastid
    "GO:0012505",  # endomembrane system
    "GO:0005929",  # cilium
    "GO:0005819",  # spindle
    "GO:0000278",  # mitotic cell cycle
    "GO:0051321",  # meiotic cell cycle
    "GO:0006997",  # nucleus organization
    "GO:0007005",  # mitochondrion organization
    "GO:0140053",  # mitochondrial gene expression
    "GO:0032543",  # mitochondrial translation
    "GO:0006839",  # mitochondrial transport
    "GO:0051169",  # nuclear transport
    "GO:0048193",  # Golgi vesicle transport
    "GO:0006366",  # transcription by RNA polymerase II
    "GO:0006357",  # regulation of it
)

# A prokaryote has organelles, such as the ribosome, but a homologue in a mitochondrion is no sign
# of one. So these are dropped, but not the terms below them, which can raise them again.
ORGANELLES = (
    *("GO:0043226", "GO:0043229", "GO:0044422", "GO:0044446"),  # any or intracellular, or a part
    *("GO:0043228", "GO:0043232"),  # without a membrane
    *("GO:0031974", "GO:0043233", "GO:0070013"),  # their lumen
    *("GO:0031090", "GO:0031967"),  # their membrane and envelope
)


@dataclass(frozen=True)
class CladeRule:
    """A model keeps the constants above in these fields."""

    least_proteins: int
    least_share: float
    least_expected: int
    stray_share: float
    eukaryotic: tuple[str, ...]
    organelles: tuple[str, ...]


def default_clade_rule() -> CladeRule:
    return CladeRule(
        LEAST_PROTEINS, LEAST_SHARE, LEAST_EXPECTED, STRAY_SHARE, EUKARYOTIC, ORGANELLES
    )


@dataclass(frozen=True, eq=False)
class Clades:
    labels: Labels
    taxa: Ints | None  # (n_reference,)
    taxonomy: Taxonomy
    rule: CladeRule = field(default_factory=default_clade_rule)
    _known: dict[tuple[int, ...], Bools] = field(default_factory=dict)

    def absent(self, taxon: int) -> Bools:
        """Say which terms the taxon's clade lacks. An unknown taxon lacks none."""
        if (clades := _clades(self.taxonomy.lineage(taxon))) not in self._known:
            tops = {term for clade in clades for term in self._lacking(clade)}
            below: set[str] = set()
            if BACTERIA in clades or ARCHAEA in clades:
                tops.update(self.rule.eukaryotic)
                below.update(self.rule.organelles)
            below |= tops | self.labels.ontology.descendants(*tops)
            self._known[clades] = np.array([term.id in below for term in self.labels.terms])
        return self._known[clades]

    def _lacking(self, clade: int) -> Iterator[str]:
        if self.taxa is None:
            return
        taxa, positions = np.unique(self.taxa, return_inverse=True)
        lineages = [self.taxonomy.lineage(taxon) for taxon in taxa.tolist()]
        inside = np.array([clade in lineage for lineage in lineages])[positions]
        outside = np.array([bool(lineage) for lineage in lineages])[positions] & ~inside
        counts, elsewhere = (self.labels.counts_among(side) for side in (inside, outside))
        rule = self.rule
        for group in self.labels.groups:
            size = inside[group.labelled].sum()
            if size < min(rule.least_proteins, rule.least_share * len(group.labelled)):
                continue
            expected = size * elsewhere[group.terms] / max(outside[group.labelled].sum(), 1)
            rare = counts[group.terms] <= rule.stray_share * expected
            rare &= expected >= rule.least_expected
            yield from filter(None, (self.labels.terms[term].id for term in group.terms[rare]))


def require_taxon(taxonomy: Taxonomy | None, taxon: int) -> None:
    if taxonomy is None:
        raise InputError(
            f"The model has no taxonomy, so it cannot tell what taxon {taxon} lacks. Train it "
            "with NCBI's nodes.dmp as `taxonomy`, or leave the taxon out."
        )
    if taxon == UNKNOWN or not taxonomy.lineage(taxon):
        raise InputError(
            f"Taxon {taxon} is not in the model's taxonomy. Give NCBI's id of the species, or of "
            "a genus or any clade above it, such as 2 for bacteria."
        )


def _clades(lineage: list[int]) -> tuple[int, ...]:
    """Pick the domain, or whatever else stands at the top, and the kingdom from a lineage."""
    below_root = [taxon for taxon in lineage[1:] if taxon != CELLULAR]
    return (*below_root[:1], *(taxon for taxon in below_root[1:] if taxon in KINGDOMS))
