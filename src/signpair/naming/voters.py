"""The hits that vote on one query's name, and the weight of each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from signpair.align.significance import Corrected
from signpair.align.traceback import align_pair
from signpair.arrays import Bytes, Floats, Ints
from signpair.data.headers import uniprot_names
from signpair.data.proteins import Proteins
from signpair.data.statistics import SIGNIFICANT_EVALUE
from signpair.naming.kingdoms import PROKARYOTES, Kingdom, suits
from signpair.naming.names import Name, parse_name
from signpair.naming.words import Words

FRAGMENT = "(Fragment"  # how UniProt marks the name of an incomplete sequence


class Span(NamedTuple):
    """Where a query and a hit align. Ranges count from 1 and are closed."""

    identity: float
    query_range: tuple[int, int]
    hit_range: tuple[int, int]


class Coverage(NamedTuple):
    identity: float
    of_query: float
    of_hit: float
    lacking: float  # the share of the hit that reaches beyond the query's ends


@dataclass(frozen=True, eq=False)
class Query:
    """A protein, or one region of it, and what its search found."""

    sequence: str
    hits: Ints  # (n_hits,) positions in the reference, in any order
    scores: Floats  # (n_hits,) Smith-Waterman
    kingdom: Kingdom = Kingdom.UNKNOWN
    is_partial: bool = False  # True if the gene is known to lack its start or its end
    significant: Mapping[int, Span] = field(default_factory=dict)  # any hits that are known to be


@dataclass(frozen=True)
class VoteRule:
    """The constants of the vote. A model saves them."""

    score_power: float = 4.0
    length_power: float = 2.0  # a hit that is longer than the query cannot align in full
    family_power: float = 0.5  # of the weights, so that remote hits have more say in the family
    most_families: int = 8  # the number of names whose families are candidates
    most_voters: int = 50
    least_weight: float = 0.003  # beside the heaviest voter's 1
    least_representative: float = 0.1  # of the weight of the heaviest supporter
    prokaryotic_share: float = 0.1  # from here a query without a taxon may be a prokaryote's
    unanimous: float = 0.85  # the share that a number or a location needs to stay in a name
    orthologue_identity: float = 0.8
    whole: float = 0.8  # an alignment that covers less of either protein lowers the probability
    overhang: float = 0.3  # so does lacking more than this share of the hit


class Voter(NamedTuple):
    protein: int
    score: float
    weight: float
    kingdom: Kingdom
    name: Name | None  # None if it says nothing, or does not suit the query's kingdom
    gene: str
    is_fragment: bool


class Voters:
    """One query's voters, the heaviest first. A hit is aligned only once that is needed."""

    def __init__(
        self,
        query: Query,
        reference: Proteins,
        kingdoms: Bytes,
        statistics: Corrected,
        rule: VoteRule,
    ) -> None:
        self.query, self.rule = query, rule
        self._reference, self._statistics = reference, statistics
        self._spans = dict(query.significant)
        hits, scores, weights = self._weighed()
        self.kingdom = query.kingdom or _likely_kingdom(kingdoms[hits], weights, rule)
        columns = hits.tolist(), scores.tolist(), weights.tolist(), kingdoms[hits].tolist()
        self.all = _with_one_name_a_gene([self._voter(*row) for row in zip(*columns, strict=True)])
        self.named = [(voter, voter.name) for voter in self.all if voter.name]

    def representative(self, supporters: Sequence[Voter]) -> Voter:
        """Return the supporter whose alignment speaks for them all.

        It is the heaviest that is a whole protein and that the query is long enough to cover.
        """
        whole = [voter for voter in supporters if not voter.is_fragment] or supporters
        longest = len(self.query.sequence) / (1 - self.rule.overhang)
        least = self.rule.least_representative * whole[0].weight
        lengths = self._reference.lengths
        fitting = (v for v in whole if v.weight >= least and lengths[v.protein] <= longest)
        return whole[0] if self.query.is_partial else next(fitting, whole[0])

    def coverage(self, voter: Voter) -> Coverage:
        """Measure the alignment. A partial gene is not blamed for what lies beyond its ends."""
        identity, (query_start, query_end), (hit_start, hit_end) = self._span(voter.protein)
        length, hit_length = len(self.query.sequence), int(self._reference.lengths[voter.protein])
        before = max(hit_start - query_start, 0)
        after = max((hit_length - hit_end) - (length - query_end), 0)
        if self.query.is_partial:
            hit_length, before, after = hit_length - before - after, 0, 0
        of_query = (query_end - query_start + 1) / length
        of_hit = (hit_end - hit_start + 1) / hit_length
        return Coverage(identity, of_query, of_hit, (before + after) / hit_length)

    def is_piece_of(self, voter: Voter) -> bool:
        return self.coverage(voter).lacking > self.rule.overhang

    def is_foreign(self, voter: Voter) -> bool:
        """True if the hit's kingdom is known, and the query is not known to share it."""
        return voter.kingdom not in (Kingdom.UNKNOWN, self.kingdom)

    def bits(self, voter: Voter) -> float:
        return float(self._statistics.lam * voter.score / np.log(2))

    def is_significant(self, voter: Voter) -> bool:
        """Judge the hit by its E-value, corrected for length and composition."""
        if voter.protein in self.query.significant:
            return True
        proteins, scores = np.array([voter.protein], np.intp), np.array([voter.score])
        log_evalues = self._statistics.for_query(self._as_proteins, 0, self._reference)
        return bool(log_evalues(proteins, scores)[0] <= np.log(SIGNIFICANT_EVALUE))

    @cached_property
    def _as_proteins(self) -> Proteins:
        return Proteins.of([self.query.sequence])

    def _span(self, protein: int) -> Span:
        if protein not in self._spans:
            target = self._reference.sequence(protein)
            pair = align_pair(self.query.sequence, target, self._statistics.scoring)
            ranges = (pair.query_start, pair.query_end), (pair.target_start, pair.target_end)
            self._spans[protein] = Span(pair.identity, *ranges)
        return self._spans[protein]

    def _weighed(self) -> tuple[Ints, Floats, Floats]:
        query, rule, statistics = self.query, self.rule, self._statistics
        chances = statistics.k * len(query.sequence) * len(self._reference.residues)
        significant = query.scores >= np.log(chances / SIGNIFICANT_EVALUE) / statistics.lam
        hits, scores = query.hits[significant], query.scores[significant].astype(float)
        if not len(hits):
            return hits, scores, scores
        weights = (scores / scores.max()) ** rule.score_power
        if not query.is_partial:
            coverable = np.minimum(len(query.sequence) / self._reference.lengths[hits], 1)
            weights *= coverable**rule.length_power
        weights /= weights.max()
        order = np.lexsort((hits, -weights))[: rule.most_voters]
        order = order[weights[order] >= rule.least_weight]
        return hits[order], scores[order], weights[order]

    def _voter(self, protein: int, score: float, weight: float, kingdom: int) -> Voter:
        text, gene = uniprot_names(self._reference.descriptions[protein])
        name = parse_name(text)
        if name and not (suits(name.stem, self.kingdom) and suits(name.stem, self.query.kingdom)):
            name = None
        return Voter(protein, score, weight, Kingdom(kingdom), name, gene, FRAGMENT in text)


def mass(voters: Iterable[Voter]) -> float:
    """Return the weight of voters who agree. A crowd of equals counts as the root of its size."""
    weights = [voter.weight for voter in voters]
    return float((max(weights, default=0) * sum(weights)) ** 0.5)


def _with_one_name_a_gene(voters: list[Voter]) -> list[Voter]:
    """Give hits that share a gene symbol their heaviest name, so that synonyms do not split a vote.

    "50S ribosomal protein L16" and "large ribosomal subunit protein uL16" are both rplP.
    """
    by_gene: dict[str, dict[Words, list[Voter]]] = defaultdict(lambda: defaultdict(list))
    for voter in voters:
        if voter.gene and voter.name:
            by_gene[voter.gene.lower()][voter.name.stem_words].append(voter)
    renamed: dict[int, Voter] = {}
    for by_name in by_gene.values():
        if len(by_name) > 1:
            heaviest = max(by_name.values(), key=mass)
            others = (
                voter for group in by_name.values() if group is not heaviest for voter in group
            )
            renamed |= {voter.protein: voter._replace(name=heaviest[0].name) for voter in others}
    return [renamed.get(voter.protein, voter) for voter in voters]


def _likely_kingdom(kingdoms: Bytes, weights: Floats, rule: VoteRule) -> Kingdom:
    """Guess the kingdom from the hits. In doubt it is a prokaryote, whose names claim the least."""
    totals = np.bincount(kingdoms, weights, len(Kingdom))
    prokaryotes = sorted(PROKARYOTES)
    if totals[prokaryotes].sum() > rule.prokaryotic_share * totals.sum():
        return prokaryotes[totals[prokaryotes].argmax()]
    return Kingdom(int(totals.argmax()))
