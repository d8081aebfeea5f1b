"""The names of NCBI's taxa, packed so that millions fit in a model and one is found at once."""

import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from signpair.arrays import Bytes, Ints, check_array
from signpair.errors import require

IDS_PER_BLOCK = 1024


class NameKind(IntEnum):
    """Where taxa share a name, the lowest kind has the best claim to it."""

    SCIENTIFIC = 0
    SYNONYM = 1
    COMMON = 2


class TaxonName(NamedTuple):
    taxon: int
    kind: NameKind
    text: str


@dataclass(frozen=True, eq=False)
class TaxonNames:
    """The names of neighbouring ids are compressed together, and indexed by their checksums.

    >>> names = TaxonNames.of([TaxonName(380738, NameKind.SCIENTIFIC, "Candidatus Kuenenia")])
    >>> [name.taxon for name in names.find("kuenenia")], names.scientific(380738)
    ([380738], 'Candidatus Kuenenia')
    """

    packed: Bytes  # one compressed block after another; a line has a taxon, a kind and a name
    offsets: Ints  # (n_blocks + 1,) where each block starts, and where the last one ends
    first_ids: Ints  # (n_blocks,) the start of the range of ids that each block has names for
    checksums: Ints  # (n_names,) ascending, of each name's `search_key`
    taxa: Ints  # (n_names,) the taxon of each checksum

    @classmethod
    def of(cls, names: Iterable[TaxonName]) -> Self:
        """Pack names. They may come in any order, but pack best in the order of their taxa."""
        packed, offsets, first_ids = bytearray(), [0], []
        checksums, taxa = array("I"), array("i")
        for first_id, neighbours in groupby(names, lambda name: _first_id(name.taxon)):
            block = list(neighbours)
            lines = [f"{taxon}\t{kind}\t{text}" for taxon, kind, text in block]
            packed += zlib.compress("\n".join(lines).encode())
            offsets.append(len(packed))
            first_ids.append(first_id)
            checksums.extend([_checksum(name.text) for name in block])
            taxa.extend([name.taxon for name in block])
        order = np.argsort(checksums, kind="stable")
        return cls(
            np.frombuffer(packed, np.uint8),
            np.array(offsets, np.int64),
            np.array(first_ids, np.int32),
            np.array(checksums)[order],
            np.array(taxa)[order],
        )

    def find(self, text: str) -> list[TaxonName]:
        """List the names that have the same `search_key` as this text."""
        checksum, key = np.uint32(_checksum(text)), search_key(text)
        start = np.searchsorted(self.checksums, checksum, "left")
        end = np.searchsorted(self.checksums, checksum, "right")
        taxa = sorted(set(self.taxa[start:end].tolist()))
        return [name for t in taxa for name in self._names(t) if search_key(name.text) == key]

    def scientific(self, taxon: int) -> str | None:
        names = (name.text for name in self._names(taxon) if name.kind == NameKind.SCIENTIFIC)
        return next(names, None)

    def check(self) -> None:
        check_array(self.packed, "u", len(self.packed))
        check_array(self.first_ids, "i", len(self.first_ids))
        check_array(self.offsets, "i", len(self.first_ids) + 1)
        check_array(self.checksums, "u", len(self.checksums))
        check_array(self.taxa, "i", len(self.checksums))
        require(self.offsets[-1] == len(self.packed), "the names of the taxa are cut off")

    def _names(self, taxon: int) -> Iterator[TaxonName]:
        start = f"{taxon}\t"
        for block in np.flatnonzero(self.first_ids == _first_id(taxon)):
            packed = self.packed[self.offsets[block] : self.offsets[block + 1]]
            for line in zlib.decompress(packed.tobytes()).decode().split("\n"):
                if line.startswith(start):
                    _, kind, text = line.split("\t", 2)
                    yield TaxonName(taxon, NameKind(int(kind)), text)


def search_key(name: str) -> str:
    """Remove what varies between spellings of a name, such as the marks of a provisional one.

    >>> search_key("'Candidatus Kuenenia'"), search_key("[Clostridium]_innocuum")
    ('kuenenia', 'clostridium innocuum')
    """
    plain = name.casefold().replace("_", " ").replace("[", "").replace("]", "")
    words = plain.replace("'", "").replace('"', "").split()
    return " ".join(words).removeprefix("candidatus ").removeprefix("ca. ")


def _checksum(name: str) -> int:
    return zlib.crc32(search_key(name).encode(errors="replace"))


def _first_id(taxon: int) -> int:
    return taxon - taxon % IDS_PER_BLOCK
