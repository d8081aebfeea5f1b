"""This module finds the proteins of a gene or transcript, by suffixes, headers and `id_map`."""

import re
from collections.abc import Hashable, Sequence
from functools import cached_property

from signpair.data.headers import gene_name, other_ids
from signpair.inputs.ids.index import (
    NO_MATCH,
    IdIndex,
    Match,
    MatchKind,
    Positions,
    fields_of,
    half_width,
    positions_by_name,
    surest_match,
    unprefixed,
    unversioned,
)

# A bare _1 is no such suffix: Prodigal numbers the genes of a contig so.
_SUFFIX = re.compile(
    r"(?:\.p\d*|[.:]pep"  # TransDecoder, Phytozome, PomBase
    r"|(?<=\d)_(?:i|seq)\d+"  # Trinity
    r"|\.t\d+|-T\d+"  # AUGUSTUS and BRAKER, funannotate
    r"|-[RP][A-Z]{1,2}|[-._]mRNA[-._]?\d*"  # FlyBase, MAKER
    r"|_[TP]\d{2,3})$"  # maize
)
_GENE_ID = re.compile(r"ENS[A-Z]*[GT]\d{6,}(?:\.\d+)?|FBgn\d+|WBGene\d+")


class GeneIndex(IdIndex):
    """This index also knows the names of genes, each of which matches all the gene's isoforms.

    >>> index = GeneIndex(["g1.t1", "g1.t2", "ENSP1.4"], ["", "", "pep gene:ENSG7.2"])
    >>> index.match("g1").proteins, index.match("ENSG7").proteins
    ((0, 1), (2,))
    """

    advice_if_unmatched = "Use files with the same kind of id, or pair the ids in an `id_map`"
    advice_if_doubtful = "In an `id_map`, pair each with its protein, or with - if it has none"

    def __init__(
        self, ids: Sequence[str], descriptions: Sequence[str], origins: Sequence[Hashable] = ()
    ) -> None:
        super().__init__(ids, origins)
        self._descriptions = descriptions
        self._map: dict[str, Positions] = {}
        self._map_keys = IdIndex([])
        self._symbol_matches: dict[str, Match] = {}

    def use_map(self, id_map: dict[str, Positions]) -> None:
        self._map, self._map_keys = id_map, IdIndex(list(id_map))

    def mapped(self, name: str) -> Match | None:
        """Return what `id_map` says of a name, which may be that it has no protein."""
        if not self._map or (name in self._exact and not self._map.get(name)):
            return None
        key = self._map_keys.match(name)
        if len(key.proteins) != 1 or key.kind is MatchKind.CASE:
            return None
        return Match(self._map[self._map_keys.ids[key.proteins[0]]], MatchKind.MAPPED)

    def match(self, name: str, *, symbols: bool = True) -> Match:
        if name not in self._exact:
            name = whole_number(half_width(name))
        if mapped := self.mapped(name):
            return mapped
        if (best := super().match(name)).kind is MatchKind.ID:
            return best
        if (of_gene := self._of_gene(name)).kind <= best.kind:
            best = of_gene
        if (
            symbols
            and best.kind > MatchKind.SYMBOL
            and (named := self._of_symbol(name)).kind < best.kind
        ):
            return named
        return best

    def is_clear(self, match: Match) -> bool:
        """Several proteins are an unambiguous match only if they share a gene and a species."""
        if len(match.proteins) < 2 or match.kind is MatchKind.MAPPED:
            return bool(match.proteins)
        first, *others = match.proteins
        shared = self._gene_of(first)
        for protein in others:
            shared &= self._gene_of(protein)
            if not shared or (self.origins and self.origins[protein] != self.origins[first]):
                return False
        return True

    def _of_gene(self, name: str) -> Match:
        for spelling in (name, unprefixed(name)):
            if proteins := self._by_gene.get(spelling.casefold()):
                kinds = {
                    p: MatchKind.GENE if spelling in self._other_ids(p) else MatchKind.CASE
                    for p in proteins
                }
                return surest_match(kinds)
        return NO_MATCH

    def _of_symbol(self, name: str) -> Match:
        """Match a gene symbol. The result is cached, since a thousand species may share it."""
        if name not in self._symbol_matches and (proteins := self._by_symbol.get(name.casefold())):
            kinds = {
                p: MatchKind.SYMBOL if name == self._symbol(p) else MatchKind.CASE for p in proteins
            }
            self._symbol_matches[name] = surest_match(kinds)
        return self._symbol_matches.get(name, NO_MATCH)

    @cached_property
    def _by_gene(self) -> dict[str, list[int]]:
        return positions_by_name(map(self._other_ids, range(len(self))))

    @cached_property
    def _by_symbol(self) -> dict[str, list[int]]:
        return positions_by_name(filter(None, [self._symbol(p)]) for p in range(len(self)))

    def _symbol(self, protein: int) -> str:
        return gene_name(self._descriptions[protein])

    def _other_ids(self, protein: int) -> set[str]:
        fields = fields_of(self.ids[protein])
        names = {*other_ids(self._descriptions[protein]), *filter(_GENE_ID.fullmatch, fields)}
        return names.union(map(unversioned, names), *map(stems, fields))

    def _gene_of(self, protein: int) -> set[str]:
        """Return the names of a protein's gene.

        Paralogues may share a symbol, so a symbol counts only in a header without other ids.
        """
        symbol = "" if other_ids(self._descriptions[protein]) else self._symbol(protein)
        return self._other_ids(protein) | ({symbol} - {""})


def whole_number(name: str) -> str:
    """Undo pandas' habit of writing the GeneID 71 as 71.0 in a column that has gaps."""
    return bare if (bare := name.removesuffix(".0")).isdecimal() else name


def stems(name: str) -> list[str]:
    """Return the ids of the transcript and the gene from which a program has made this id.

    >>> stems("TRINITY_DN5_c0_g1_i2.p1"), stems("AT1G01010.2"), stems("contig_7_1")
    (['TRINITY_DN5_c0_g1_i2', 'TRINITY_DN5_c0_g1'], ['AT1G01010'], [])
    """
    if name.startswith("evm.model."):  # EVidenceModeler
        return [name.replace("model", "TU", 1)]
    shorter: list[str] = []
    while (suffix := _SUFFIX.search(name, 1)) and len(shorter) < 3:
        shorter.append(name := name[: suffix.start()])
    return shorter if (bare := unversioned(name)) == name else [*shorter, bare]
