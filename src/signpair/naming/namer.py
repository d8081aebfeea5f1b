"""Naming one protein: the exact name if it is sure, else its family's, else none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from signpair.align.significance import Corrected
from signpair.arrays import Bytes, check_array
from signpair.data.annotation import HYPOTHETICAL
from signpair.data.proteins import Proteins
from signpair.errors import require
from signpair.naming.calibration import Calibration
from signpair.naming.enzymes import CLASSES, NumbersOf, is_complete, numbers_that_suit
from signpair.naming.families import family_name
from signpair.naming.kingdoms import Kingdom
from signpair.naming.vote import (
    FEATURES,
    Candidate,
    own_family,
    vote_on_families,
    vote_on_product,
    vote_on_symbol,
)
from signpair.naming.voters import Query, Voters, VoteRule

SUPPORTERS = 5


@dataclass(frozen=True)
class Naming:
    """What a protein is called."""

    product: str = HYPOTHETICAL
    product_probability: float | None = None
    gene: str = ""
    gene_probability: float | None = None
    ec: list[str] = field(default_factory=list)  # the EC calls that the name leaves standing
    supporters: list[str] = field(default_factory=list)  # the ids of the best hits of that name
    is_family: bool = False


@dataclass(frozen=True, eq=False)
class Namer:
    """The model file keeps these fields. The names stay in the reference's descriptions."""

    statistics: Corrected
    kingdoms: Bytes  # (n_proteins,) of the reference
    rule: VoteRule
    product: Calibration  # that the name is right
    exact: Calibration  # that it is right in nearly every word
    family: Calibration
    symbol: Calibration
    least_exact: float = 0.5  # below this probability of being exact, only the family is named
    least_near: float = 0.1  # below this one, the name does not even stand for its family
    least_agreement: float = 0.65  # nor does it if the voters agree with it less than this
    least_coverage: float = 0.35  # of the query, for an exact name

    def voters(self, query: Query, reference: Proteins) -> Voters:
        return Voters(query, reference, self.kingdoms, self.statistics, self.rule)

    def name(
        self,
        query: Query,
        reference: Proteins,
        precision: float,
        ec_calls: Mapping[str, float],
        numbers_of: NumbersOf,
    ) -> Naming:
        """Name a protein. `ec_calls` has the probability of each EC call, and of those above it."""
        choice = _Choice(self, self.voters(query, reference), reference, ec_calls, numbers_of)
        return (
            choice.exact_name(precision)
            or choice.family_name(precision)
            or choice.enzyme_name()
            or Naming()
        )

    def check(self, n_proteins: int) -> None:
        check_array(self.kingdoms, "u", n_proteins)
        require(self.kingdoms.max() < len(Kingdom), "a protein is of an unknown kingdom")
        for calibration in (self.product, self.exact, self.family, self.symbol):
            require(len(calibration.weights) == len(FEATURES) + 1, "the names lack a weight")


@dataclass(frozen=True, eq=False)
class _Choice:
    """The ways to name one query. Each gives None if it is not sure enough."""

    namer: Namer
    voters: Voters
    reference: Proteins
    ec_calls: Mapping[str, float]
    numbers_of: NumbersOf

    def exact_name(self, precision: float) -> Naming | None:
        namer = self.namer
        if not (product := self._product):
            return None
        probability = namer.product.probability(product.features)
        exactness = namer.exact.probability(product.features)
        if probability < precision or exactness < namer.least_exact:
            return None
        if self.voters.coverage(product.supporters[0]).of_query < namer.least_coverage:
            return None
        if not (naming := self._naming(product, probability)) or self._loses(naming, exactness):
            return None
        if symbol := vote_on_symbol(self.voters, product):
            probability = namer.symbol.probability(symbol.features)
            if probability >= precision:
                return replace(naming, gene=symbol.text, gene_probability=probability)
        return naming

    def family_name(self, precision: float) -> Naming | None:
        for family, probability in self._families():
            naming = self._naming(family, probability) if probability >= precision else None
            if naming and not self._loses(naming, probability):
                return replace(naming, is_family=True)
        return None

    def enzyme_name(self) -> Naming | None:
        """Name a protein after its surest EC number, since a hypothetical protein may have none.

        The name has the number's probability. A piece of an enzyme gets neither.
        """
        voters, complete = self.voters, sorted(filter(is_complete, self.ec_calls))
        if not complete:
            return None
        number = max(complete, key=self.ec_calls.__getitem__)
        enzymes = [voter for voter in voters.all if number in self.numbers_of(voter.protein)]
        if not enzymes or voters.is_piece_of(voters.representative(enzymes)):
            return None
        probability = self.ec_calls[number]
        named = [(voter, voter.name) for voter in enzymes if voter.name]
        for family in vote_on_families(voters, named):
            if (naming := self._naming(family, probability)) and number in naming.ec:
                return replace(naming, is_family=True)
        calls = [call for call in sorted(self.ec_calls) if call[0] == number[0]]
        return Naming(family_name(CLASSES[number[0]]), probability, ec=calls, is_family=True)

    def _families(self) -> Iterator[tuple[Candidate, float]]:
        """Yield ever broader families, with their probabilities."""
        namer, product = self.namer, self._product
        if product and self._stands_for_its_family(product) and (family := own_family(product)):
            yield family, namer.product.probability(family.features)
        for family in vote_on_families(self.voters, self.voters.named):
            yield family, namer.family.probability(family.features)

    def _stands_for_its_family(self, product: Candidate) -> bool:
        exactness = self.namer.exact.probability(product.features)
        agreement = product.features[FEATURES.index("agreement")]
        return exactness >= self.namer.least_near and agreement >= self.namer.least_agreement

    @cached_property
    def _product(self) -> Candidate | None:
        return vote_on_product(self.voters)

    def _naming(self, candidate: Candidate, probability: float) -> Naming | None:
        if not self.voters.is_significant(candidate.supporters[0]):
            return None
        ec = numbers_that_suit(candidate.text, self.ec_calls, self.voters, self.numbers_of)
        ids = [self.reference.ids[voter.protein] for voter in candidate.supporters[:SUPPORTERS]]
        return Naming(candidate.text, probability, ec=ec, supporters=ids)

    def _loses(self, naming: Naming, probability: float) -> bool:
        """True if the name would cost the protein an EC number that is surer than the name."""
        complete = {call: p for call, p in self.ec_calls.items() if is_complete(call)}
        return complete.keys().isdisjoint(naming.ec) and max([0, *complete.values()]) > probability
