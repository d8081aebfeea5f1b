"""The terms that a query's clade does not have. docs/method.md states the rule."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from signpair.arrays import Bools, Ints
from signpair.data.kinds import aspects_of
from signpair.data.labels import Labels
from signpair.data.main_clades import UNIONS, lineage_of
from signpair.data.taxonomy import (
    ANIMALS,
    ARCHAEA,
    BACTERIA,
    CELLULAR,
    DOMAINS,
    FUNGI,
    GREEN_PLANTS,
    Taxonomy,
)
from signpair.errors import InputError
from signpair.model.constraints import ADDED_CONSTRAINTS, Constraint, go_constraints

KINGDOMS = {ANIMALS, FUNGI, GREEN_PLANTS}

# Smaller clades, and those with fewer proteins, show what was studied rather than what they have.
LEAST_PROTEINS, LEAST_SHARE = 1000, 0.1  # either is enough
LEAST_EXPECTED = 10
STRAY_SHARE = 0.02  # of the expected count: a few annotations are mistakes, or describe a host

# An enzyme that the reference has only in other clades is more often unstudied than missing.
ENZYMES = ("GO:0003824",)  # catalytic activity

# A prokaryote has organelles, such as the ribosome, but a homologue in a mitochondrion is no sign
# of one. So these are dropped, but not the terms below them, which can raise them again.
ORGANELLES = (
    *("GO:0043226", "GO:0043229", "GO:0044422", "GO:0044446"),  # any or intracellular, or a part
    *("GO:0043228", "GO:0043232"),  # without a membrane
    *("GO:0031974", "GO:0043233", "GO:0070013"),  # their lumen
    *("GO:0031090", "GO:0031967"),  # their membrane and envelope
)

# GO files these under terms that prokaryotes otherwise lack, such as "membrane-bounded organelle".
PROKARYOTIC = (
    "GO:0061701",  # bacterial outer membrane vesicle
    "GO:0097691",  # bacterial extracellular vesicle
    "GO:0030075",  # bacterial thylakoid
    "GO:0030077",  # plasma membrane light-harvesting complex
    "GO:0110143",  # magnetosome
    "GO:0044222",  # anammoxosome
    "GO:0044223",  # pirellulosome
    "GO:0044227",  # methane-oxidizing organelle
    "GO:0033099",  # attachment organelle
)

# NCBI files a sample of unknown kinship beside the named clades, though it may belong to one.
_UNPLACED = ("unclassified ", "environmental samples")


@dataclass(frozen=True)
class CladeRule:
    """A model keeps the constants above in these fields. The defaults are those of format 2."""

    least_proteins: int
    least_share: float
    least_expected: int
    stray_share: float
    organelles: tuple[str, ...]
    eukaryotic: tuple[str, ...] = ()  # what format 2 denies prokaryotes, in place of constraints
    prokaryotic: tuple[str, ...] = ()
    go_constraints: tuple[Constraint, ...] = ()
    added_constraints: tuple[Constraint, ...] = ()
    enzymes: tuple[str, ...] = ()  # the reference's counts drop neither these nor those below
    keeps_families: bool = False  # whether that holds for EC numbers, KO, COG and Pfam too


def default_clade_rule() -> CladeRule:
    return CladeRule(
        LEAST_PROTEINS,
        LEAST_SHARE,
        LEAST_EXPECTED,
        STRAY_SHARE,
        ORGANELLES,
        prokaryotic=PROKARYOTIC,
        go_constraints=go_constraints(),
        added_constraints=ADDED_CONSTRAINTS,
        enzymes=ENZYMES,
        keeps_families=True,
    )


@dataclass(frozen=True)
class _Verdict:
    """This is all that matters of a lineage. Thousands of species share a few dozen verdicts."""

    clades: tuple[int, ...]  # those whose proteins in the reference are counted
    of_go: tuple[Constraint, ...]  # the constraints that rule the lineage out
    added: tuple[Constraint, ...]


@dataclass(frozen=True, eq=False)
class Clades:
    labels: Labels
    taxa: Ints | None  # (n_reference,)
    taxonomy: Taxonomy
    rule: CladeRule = field(default_factory=default_clade_rule)
    # An evaluation asks about thousands of species, so each step keeps its answers.
    _lineages: dict[int, list[int]] = field(default_factory=dict)
    _placed: dict[int, bool] = field(default_factory=dict)
    _by_taxon: dict[int, Bools] = field(default_factory=dict)
    _by_verdict: dict[_Verdict, Bools] = field(default_factory=dict)
    _lacking_by_clade: dict[int, list[str]] = field(default_factory=dict)

    def absent(self, taxon: int) -> Bools:
        """Say which terms the taxon's clade lacks. An unknown taxon lacks none."""
        if taxon in UNIONS:
            return np.asarray(np.all([self.absent(part) for part in UNIONS[taxon]], axis=0))
        if taxon not in self._by_taxon:
            verdict = self._verdict(self._lineage(taxon))
            if verdict not in self._by_verdict:
                self._by_verdict[verdict] = self._absent(verdict)
            self._by_taxon[taxon] = self._by_verdict[verdict]
        return self._by_taxon[taxon]

    def _verdict(self, lineage: list[int]) -> _Verdict:
        placed = list(takewhile(self._is_placed, lineage))

        def broken(constraints: Iterable[Constraint]) -> tuple[Constraint, ...]:
            if set(placed).isdisjoint(DOMAINS):  # Such a sample may hold anything, even viruses.
                return ()
            return tuple(c for c in constraints if c.rules_out(placed, self._lineage))

        rule = self.rule
        return _Verdict(
            _clades(lineage), broken(rule.go_constraints), broken(rule.added_constraints)
        )

    def _is_placed(self, taxon: int) -> bool:
        if taxon not in self._placed:
            name = self.taxonomy.names and self.taxonomy.names.scientific(taxon)
            self._placed[taxon] = not (name and name.startswith(_UNPLACED))
        return self._placed[taxon]

    def _lineage(self, taxon: int) -> list[int]:
        if taxon not in self._lineages:
            self._lineages[taxon] = lineage_of(self.taxonomy, taxon)
        return self._lineages[taxon]

    def _absent(self, verdict: _Verdict) -> Bools:
        rule = self.rule
        absent = self._below(term for clade in verdict.clades for term in self._lacking(clade))
        absent |= self._below(term for constraint in verdict.added for term in constraint.terms)
        if BACTERIA in verdict.clades or ARCHAEA in verdict.clades:
            absent |= self._below(rule.eukaryotic) | set(rule.organelles)
            absent -= self._below(rule.prokaryotic)
        absent |= self._below(term for constraint in verdict.of_go for term in constraint.terms)
        return np.array([term.id in absent for term in self.labels.terms])

    def _below(self, terms: Iterable[str]) -> set[str]:
        tops = set(terms)
        return tops | self.labels.ontology.descendants(*tops)

    def _lacking(self, clade: int) -> list[str]:
        if clade not in self._lacking_by_clade:
            ids = [term.id for term in self.labels.terms]
            kept = self._below(self.rule.enzymes)
            if self.rule.keeps_families:
                kept.update(aspects_of(ids))
            rare = (ids[term] for term in self._rare_in(clade))
            self._lacking_by_clade[clade] = [term for term in rare if term and term not in kept]
        return self._lacking_by_clade[clade]

    def _rare_in(self, clade: int) -> Iterator[int]:
        """Find the terms that the reference has far less often in the clade than elsewhere."""
        if self.taxa is None:
            return
        taxa, positions = np.unique(self.taxa, return_inverse=True)
        inside = self.taxonomy.is_within(taxa, clade)[positions]
        outside = self.taxonomy.knows(taxa)[positions] & ~inside
        counts, elsewhere = (self.labels.counts_among(side) for side in (inside, outside))
        rule = self.rule
        for group in self.labels.groups:
            size = inside[group.labelled].sum()
            if size < min(rule.least_proteins, rule.least_share * len(group.labelled)):
                continue
            expected = size * elsewhere[group.terms] / max(outside[group.labelled].sum(), 1)
            rare = counts[group.terms] <= rule.stray_share * expected
            rare &= expected >= rule.least_expected
            yield from group.terms[rare]


def require_taxon(taxonomy: Taxonomy | None, taxon: int) -> None:
    if lineage_of(taxonomy, taxon):
        return
    if taxonomy is None:
        raise InputError(
            f"The model has no taxonomy, so it cannot tell what taxon {taxon} lacks. Train it "
            "with NCBI's nodes.dmp as `taxonomy`, give a domain or kingdom such as bacteria or "
            "fungi, or leave the taxon out."
        )
    raise InputError(
        f"Taxon {taxon} is not in the model's taxonomy. Give NCBI's id of the species, or of "
        "a genus or any clade above it, such as 2 for bacteria."
    )


def _clades(lineage: list[int]) -> tuple[int, ...]:
    """Pick the domain, or whatever else stands at the top, and the kingdom from a lineage."""
    below_root = [taxon for taxon in lineage[1:] if taxon != CELLULAR]
    return (*below_root[:1], *(taxon for taxon in below_root[1:] if taxon in KINGDOMS))
