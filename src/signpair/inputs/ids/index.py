"""This module finds the proteins that an id stands for, where two files spell ids differently."""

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

Positions = tuple[int, ...]  # These number one protein, or the isoforms of a gene.


class MatchKind(IntEnum):
    """These are the ways in which a name can match a protein, from the surest to the least sure."""

    MAPPED = 0  # The user's `id_map` pairs them.
    ID = 1  # The name is the protein's id, or a field of it.
    GENE = 2  # The name is the id without its suffix, or another id in the header.
    SYMBOL = 3  # The name is the gene symbol in the header.
    VERSION = 4  # The name without its version is the id.
    CASE = 5  # One of the above holds in another letter case.
    SYNONYM = 6  # A GAF lists the id as a synonym of the gene.
    NOTHING = 7

    @property
    def is_loose(self) -> bool:
        """A loose match may be a coincidence, since another gene could have the same name."""
        return self > MatchKind.GENE


class Match(NamedTuple):
    proteins: Positions
    kind: MatchKind


NO_MATCH = Match((), MatchKind.NOTHING)


class IdIndex:
    """The index looks for an id exactly, then in any letter case, then by a part of it.

    >>> index = IdIndex(["sp|P12345|RAS1_YEAST", "YBL013W"])
    >>> index.find("P12345"), index.find("YBL013w"), index.find("P1234")
    (0, 1, None)
    """

    advice_if_unmatched = "Use files with the same kind of id"
    advice_if_doubtful = "Spell the ids alike in both files"

    def __init__(self, ids: Sequence[str], origins: Sequence[Hashable] = ()) -> None:
        self.ids = ids
        self.origins = origins  # Each protein's origin is its taxon, or else its file.
        self._exact = {name: position for position, name in enumerate(ids)}

    def __len__(self) -> int:
        return len(self.ids)

    def exact(self, name: str) -> int | None:
        return self._exact.get(name)

    def count_same_origin(self, proteins: Iterable[int]) -> int:
        """Count the proteins that have the same origin as any of these."""
        if not self.origins:
            return len(self)
        origins = {self.origins[protein] for protein in proteins}
        return sum(origin in origins for origin in self.origins)

    def knows(self, name: str) -> bool:
        return bool(self.match(name).proteins)

    def find(self, name: str) -> int | None:
        """Return the one protein that has this id, or None if none or several have it."""
        matches = self._candidates(name)
        return next(iter(matches)) if len(matches) == 1 else None

    def match(self, name: str) -> Match:
        """Return all the proteins that the name matches in the surest way, related or not."""
        if name in self._exact:
            return Match((self._exact[name],), MatchKind.ID)
        if not (candidates := self._candidates(name)):
            return NO_MATCH
        candidates.update(self._parts.get(name.casefold(), ()))
        return surest_match(
            {protein: _match_kind(name, self.ids[protein]) for protein in candidates}
        )

    def is_clear(self, match: Match) -> bool:
        """Return True if the match is unambiguous."""
        return len(match.proteins) == 1

    def _candidates(self, name: str) -> set[int]:
        if name in self._exact:
            return {self._exact[name]}
        if (narrow := half_width(name)) != name:
            return self._candidates(narrow)
        folded = name.casefold()
        if matches := self._folded.get(folded) or self._parts.get(folded):
            return set(matches)
        if _PROSE.search(folded):
            return set()  # Prose or a list may mention an id without being one.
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


def surest_match(kinds: dict[int, MatchKind]) -> Match:
    kind = min(kinds.values(), default=MatchKind.NOTHING)
    return Match(tuple(sorted(protein for protein in kinds if kinds[protein] == kind)), kind)


def half_width(name: str) -> str:
    """Turn the full-width digits and letters of East Asian keyboards into ASCII."""
    if name.isascii():
        return name
    return narrow if (narrow := unicodedata.normalize("NFKC", name)).isascii() else name


def unprefixed(name: str) -> str:
    return match[1] if ":" in name and (match := _PREFIXED.fullmatch(name)) else name


def unversioned(name: str) -> str:
    return match[1] if "." in name and (match := _VERSIONED.fullmatch(name)) else name


def fields_of(name: str) -> set[str]:
    """Return the fields between an id's bars, each with and without its database prefix."""
    fields = {field for field in name.split("|") if field.casefold() not in _DATABASE_TAGS}
    return fields | set(map(unprefixed, fields)) if ":" in name else fields


def positions_by_name(names_by_protein: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """Map each name, in lower case, to the positions of the proteins that have it."""
    positions = defaultdict(list)
    for position, names in enumerate(names_by_protein):
        for name in names:
            positions[name.casefold()].append(position)
    return positions


def _parts(name: str) -> set[str]:
    fields = fields_of(name)
    return fields | set(map(unversioned, fields)) if "." in name else fields


def _match_kind(name: str, protein: str) -> MatchKind:
    """Say how a name matches a protein's id, given that it does and is not the id itself."""
    if f"|{name}|" in protein:  # This is by far the commonest case.
        return MatchKind.ID
    if name.casefold() == protein.casefold():
        return MatchKind.CASE
    name_fields, protein_fields = fields_of(name), fields_of(protein)
    if name_fields & protein_fields:
        return MatchKind.ID
    if name_fields & _parts(protein):
        return MatchKind.GENE
    return MatchKind.VERSION if _parts(name) & protein_fields else MatchKind.CASE
