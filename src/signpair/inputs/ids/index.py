"""Finding the proteins that an id stands for, where two files spell ids differently."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

_DATABASE_TAGS = {"sp", "tr", "gi", "ref", "gb", "emb", "dbj", "pdb", "pir", "lcl", "gnl", ""}
_UNIPROT = re.compile(r"(?:sp|tr)\|([^|]+)")
_PREFIXED = re.compile(r"[A-Za-z][\w-]*:(\S+)")
_VERSIONED = re.compile(r"([A-Za-z]\S*)\.\d+")
_PROSE = re.compile(r"[\s,;]")

Positions = tuple[int, ...]  # of proteins: one, or the isoforms of a gene


class How(IntEnum):
    """What joins a name to its proteins, from the surest way to the least sure."""

    MAPPED = 0  # by the user's `id_map`
    ID = 1  # the id, or a field of it
    GENE = 2  # the id without a suffix, or another id in the header
    SYMBOL = 3  # the gene symbol in the header
    VERSION = 4  # the id, once the name has lost a suffix
    CASE = 5  # any of these in another letter case
    SYNONYM = 6  # of a gene in a GAF
    NOTHING = 7

    @property
    def is_loose(self) -> bool:
        """Whether the name may as well be that of something else."""
        return self > How.GENE


class Match(NamedTuple):
    proteins: Positions
    how: How


NO_MATCH = Match((), How.NOTHING)


class IdIndex:
    """Finds ids exactly, else whatever their case, else by a part, where that is unique.

    >>> index = IdIndex(["sp|P12345|RAS1_YEAST", "YBL013W"])
    >>> index.find("P12345"), index.find("YBL013w"), index.find("P1234")
    (0, 1, None)
    """

    remedy = "Use files with the same kind of id"  # for ids that are not joined
    verdict = "Spell the ids alike in both files"  # for those that are, but in doubt

    def __init__(self, ids: Sequence[str], origins: Sequence[Hashable] = ()) -> None:
        self.ids = ids
        self.origins = origins  # each protein's taxon or else its file, if they are of several
        self._exact = {name: position for position, name in enumerate(ids)}

    def __len__(self) -> int:
        return len(self.ids)

    def exact(self, name: str) -> int | None:
        return self._exact.get(name)

    def peers(self, proteins: Iterable[int]) -> int:
        """How many proteins are of the same origin as any of these."""
        if not self.origins:
            return len(self)
        origins = {self.origins[protein] for protein in proteins}
        return sum(origin in origins for origin in self.origins)

    def knows(self, name: str) -> bool:
        return bool(self.fitting(name).proteins)

    def find(self, name: str) -> int | None:
        """The one protein whose own id this is."""
        matches = self._candidates(name)
        return next(iter(matches)) if len(matches) == 1 else None

    def fitting(self, name: str) -> Match:
        """All that the name fits in the surest way, whether or not they belong together."""
        if name in self._exact:
            return Match((self._exact[name],), How.ID)
        if not (found := self._candidates(name)):
            return NO_MATCH
        found.update(self._parts.get(name.casefold(), ()))
        return surest({protein: _how(name, self.ids[protein]) for protein in found})

    def is_clear(self, match: Match) -> bool:
        return len(match.proteins) == 1

    def _candidates(self, name: str) -> set[int]:
        if name in self._exact:
            return {self._exact[name]}
        if (narrow := narrowed(name)) != name:
            return self._candidates(narrow)
        folded = name.casefold()
        if matches := self._folded.get(folded) or self._parts.get(folded):
            return set(matches)
        if _PROSE.search(folded):
            return set()  # prose or a list, which may mention an id without being one
        if accession := _UNIPROT.match(folded):
            return self._candidates(accession[1]) or self._whole_ids_among(_parts(folded))
        return self._whole_ids_among(_parts(folded)) or self._without_prefix(folded)

    @cached_property
    def _folded(self) -> dict[str, list[int]]:
        return positions_by_name([name] for name in self.ids)

    @cached_property
    def _parts(self) -> dict[str, list[int]]:
        return positions_by_name(map(_parts, self.ids))

    def _whole_ids_among(self, parts: set[str]) -> set[int]:
        """Parts are never matched with parts: AT1G01010.1 is not AT1G01010.2."""
        return {position for part in parts for position in self._folded.get(part, ())}

    def _without_prefix(self, folded: str) -> set[int]:
        """UniProtKB:P12345 is sp|P12345|RAS1_YEAST, but MGI:7 is neither RGD:7 nor gi|7."""
        if (bare := unprefixed(folded)) == folded or bare.isdecimal():
            return set()
        return {p for p in self._parts.get(bare, ()) if f":{bare}" not in self.ids[p].casefold()}


def surest(ways: dict[int, How]) -> Match:
    how = min(ways.values(), default=How.NOTHING)
    return Match(tuple(sorted(protein for protein in ways if ways[protein] == how)), how)


def narrowed(name: str) -> str:
    """East Asian keyboards type digits and letters in full width."""
    if name.isascii():
        return name
    return narrow if (narrow := unicodedata.normalize("NFKC", name)).isascii() else name


def unprefixed(name: str) -> str:
    return found[1] if ":" in name and (found := _PREFIXED.fullmatch(name)) else name


def unversioned(name: str) -> str:
    return found[1] if "." in name and (found := _VERSIONED.fullmatch(name)) else name


def fields_of(name: str) -> set[str]:
    """Those between bars, each also without its database prefix."""
    fields = {field for field in name.split("|") if field.casefold() not in _DATABASE_TAGS}
    return fields | set(map(unprefixed, fields)) if ":" in name else fields


def positions_by_name(names_of_each: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """The keys are in lower case."""
    positions = defaultdict(list)
    for position, names in enumerate(names_of_each):
        for name in names:
            positions[name.casefold()].append(position)
    return positions


def _parts(name: str) -> set[str]:
    fields = fields_of(name)
    return fields | set(map(unversioned, fields)) if "." in name else fields


def _how(name: str, protein: str) -> How:
    """For a name that fits the protein's id in some way, but is not that id."""
    if f"|{name}|" in protein:  # as nearly all are
        return How.ID
    if name.casefold() == protein.casefold():
        return How.CASE
    ours, theirs = fields_of(name), fields_of(protein)
    if ours & theirs:
        return How.ID
    if ours & _parts(protein):
        return How.GENE
    return How.VERSION if _parts(name) & theirs else How.CASE
