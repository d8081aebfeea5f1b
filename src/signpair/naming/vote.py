"""The votes on a product name, on a family and on a gene symbol.

Each gives a candidate, with the features from which its probability is worked out.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from signpair.naming.families import families_of, family_name, is_member, is_whole_class
from signpair.naming.kingdoms import EUKARYOTES, PROKARYOTES, suits
from signpair.naming.names import Name
from signpair.naming.symbols import symbol_for
from signpair.naming.voters import Voter, Voters, mass
from signpair.naming.wording import PUTATIVE
from signpair.naming.words import RIGHT, Words, agreement, words_of

Named = Sequence[tuple[Voter, Name]]

FEATURES = (
    "agreement",  # the mean agreement of the voters with the candidate
    "support",  # the share of the voters for whom the candidate would be right
    "lead",  # the score of the best supporter over that of the best hit
    "identity",
    "log_bits",
    "log_supporters",
    "hit_coverage",  # of the best supporter; this and the next two are 0 where all is well
    "query_coverage",
    "completeness",  # it falls as the supporter reaches further beyond the query's ends
    "own_kingdom",  # -1 if the name is borne only in other kingdoms, which may have their own words
    "length",  # the log of the number of words
    "is_partial",
    "is_eukaryote",  # its relatives share a name down to a lower identity than a prokaryote's do
)


class Candidate(NamedTuple):
    text: str
    supporters: list[Voter]  # the heaviest first
    features: list[float]  # in the order of FEATURES


def vote_on_product(voters: Voters) -> Candidate | None:
    """Choose the name that is expected to agree best with the voters' names."""
    groups = _by_stem(voters.named)
    if not groups:
        return None
    shares = _shares(groups)
    stem = max(groups, key=lambda words: _mean_agreement(words, shares) + shares[words] / 10)
    supporters = [voter for voter, _ in groups[stem]]
    support = sum(share for words, share in shares.items() if agreement(stem, words) >= RIGHT)
    text = _spelling(groups[stem], voters)
    features = _features(voters, supporters, _mean_agreement(stem, shares), support, len(stem))
    return Candidate(text, supporters, features)


def vote_on_families(voters: Voters, named: Named) -> Iterator[Candidate]:
    """Yield the family that agrees best with the voters, and then a broader one that holds more.

    The families are those of the `named` voters, and all the voters judge them.
    """
    groups = _by_stem(voters.named)
    shares = _shares(groups, voters.rule.family_power)
    names = [(group[0][1], shares[words]) for words, group in groups.items()]
    families: dict[Words, str] = {}
    for group in list(_by_stem(named).values())[: voters.rule.most_families]:
        families = families_of(group[0][1].stem) | families
    if not families:
        return
    means = {family: _mean_agreement(family, shares) for family in families}
    supports = {
        family: sum(share for name, share in names if fits_family(name, family))
        for family in families
    }
    narrow = max(families, key=lambda family: means[family] + supports[family] / 4)
    broad = max(families, key=lambda family: means[family] / 4 + supports[family])
    for family in dict.fromkeys([narrow, broad]):
        supporters = [voter for voter, name in named if is_member(name, family)]
        features = _features(voters, supporters, means[family], supports[family], len(family))
        yield Candidate(family_name(families[family]), supporters, features)


def own_family(product: Candidate) -> Candidate | None:
    """Turn a name into that of its narrowest family, which has nearly the same words."""
    name = product.supporters[0].name
    assert name
    family = next(iter(families_of(name.stem).values()), None)
    return product._replace(text=family_name(family)) if family else None


def fits_family(name: Name, family: Words) -> bool:
    """A family is right if it would be right as a name, or if the name is that of a member."""
    belongs = is_member(name, family) and not is_whole_class(family)
    return belongs or agreement(family, name.words) >= RIGHT


def vote_on_symbol(voters: Voters, product: Candidate) -> Candidate | None:
    """Choose among the symbols of the hits that bear the product's name. Every hit has a vote."""
    groups: dict[str, list[Voter]] = defaultdict(list)
    for voter in voters.all:
        if symbol := symbol_for(voter.gene, voter.kingdom, voters.kingdom):
            groups[symbol.lower()].append(voter)
    bearers = {voter.protein for voter in product.supporters}
    masses = {symbol: mass(group) for symbol, group in groups.items()}
    eligible = [s for s, group in groups.items() if any(v.protein in bearers for v in group)]
    if not eligible:
        return None
    symbol = max(eligible, key=masses.__getitem__)
    supporters = groups[symbol]
    if _contradicts(symbol, product):
        return None
    identity = voters.coverage(supporters[0]).identity
    if voters.kingdom in EUKARYOTES and identity < voters.rule.orthologue_identity:
        return None  # each community of researchers has its own symbols
    share = masses[symbol] / sum(masses.values())
    support = sum(v.weight for v in supporters) / sum(v.weight for v in voters.all)
    text = symbol_for(supporters[0].gene, supporters[0].kingdom, voters.kingdom)
    return Candidate(text, supporters, _features(voters, supporters, share, support, 1))


def _contradicts(symbol: str, product: Candidate) -> bool:
    """True if the name holds another gene's symbol, or lacks the number that this one has."""
    words = words_of(product.text)
    genes = {voter.gene.lower() for voter in product.supporters}
    if symbol not in words and genes & words:
        return True
    names = [v.name for v in product.supporters if v.name and v.gene.lower() == symbol]
    numbers = {name.number[1:].lower() for name in names if name.number} - words
    return all(name.number for name in names) and symbol.endswith(tuple(numbers))


def _by_stem(named: Named) -> dict[Words, list[tuple[Voter, Name]]]:
    groups = defaultdict(list)
    for voter, name in named:
        groups[name.stem_words].append((voter, name))
    return groups


def _shares(groups: Mapping[Words, Named], power: float = 1) -> dict[Words, float]:
    masses = {words: mass(voter for voter, _ in group) ** power for words, group in groups.items()}
    total = sum(masses.values())
    return {words: weight / total for words, weight in masses.items()}


def _mean_agreement(words: Words, shares: Mapping[Words, float]) -> float:
    return sum(share * agreement(words, other) for other, share in shares.items())


def _spelling(group: Named, voters: Voters) -> str:
    """Write the name as its heaviest bearer does, without what cannot be known of the query."""
    (first, name), rule = group[0], voters.rule
    total = sum(voter.weight for voter, _ in group)
    is_orthologue = voters.coverage(first).identity >= rule.orthologue_identity

    numbered = [voter.weight for voter, other in group if other.number == name.number]
    is_shared = len(numbered) >= 3 and (
        voters.kingdom in PROKARYOTES or len(numbered) == len(group)
    )
    has_number = sum(numbered) >= rule.unanimous * total and (
        name.needs_its_number or is_shared or (is_orthologue and voters.kingdom in EUKARYOTES)
    )

    located = sum(voter.weight for voter, other in group if other.location == name.location)
    has_location = (
        located >= rule.unanimous * total
        and voters.query.kingdom in EUKARYOTES
        and suits(name.location, voters.kingdom)
    )
    doubtful = sum(voter.weight for voter, other in group if other.is_putative)
    return "".join(
        [
            PUTATIVE if name.is_putative and doubtful > total / 2 else "",
            name.stem + name.number if has_number else _without_number(name),
            name.location if has_location else "",
        ]
    )


def _without_number(name: Name) -> str:
    return name.stem.removesuffix(" type") if name.number else name.stem


def _features(
    voters: Voters, supporters: Sequence[Voter], mean: float, support: float, n_words: int
) -> list[float]:
    first, rule = voters.representative(supporters), voters.rule
    coverage = voters.coverage(first)
    return [
        mean,
        support,
        first.score / max(voter.score for voter in voters.all),
        coverage.identity,
        math.log(voters.bits(first)),
        math.log(len(supporters)),
        min(coverage.of_hit - rule.whole, 0),
        min(coverage.of_query - rule.whole, 0),
        min(rule.overhang - coverage.lacking, 0),
        -float(all(voters.is_foreign(voter) for voter in supporters)),
        math.log(n_words),
        float(voters.query.is_partial),
        float(voters.kingdom in EUKARYOTES),
    ]
