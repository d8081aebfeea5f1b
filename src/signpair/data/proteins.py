"""A set of proteins, with all residues in one array so that compiled loops can read them."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from signpair.arrays import Bools, Bytes, Ints, check_array, stripes
from signpair.data.residues import ALPHABET
from signpair.errors import require


@dataclass(frozen=True, eq=False)
class Proteins:
    """The sequences are clean. They are empty if the dataset has only a ready matrix.

    >>> proteins = Proteins.of(["MKV", "GHHE"], ["a", "b"]).take([1])
    >>> proteins.ids, proteins.sequences, proteins.lengths.tolist()
    (['b'], ['GHHE'], [4])
    """

    ids: list[str]
    descriptions: list[str]
    residues: Bytes  # (n_residues,) ASCII letters, one protein after another
    offsets: Ints  # (n_proteins + 1,) where each protein starts, and where the last one ends
    taxa: Ints | None = None  # (n_proteins,) NCBI's ids, with 0 for unknown; None if all are

    @classmethod
    def of(
        cls,
        sequences: Sequence[str],
        ids: Iterable[str] | None = None,
        descriptions: Iterable[str] | None = None,
    ) -> Self:
        return cls(
            list(map(str, range(len(sequences))) if ids is None else ids),
            [""] * len(sequences) if descriptions is None else list(descriptions),
            np.frombuffer("".join(sequences).encode("ascii"), np.uint8),
            np.cumsum([0, *map(len, sequences)], dtype=np.int64),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def are_fragments(self) -> Bools:
        """UniProt's descriptions say if a sequence is only a part of its protein."""
        return np.array(["(Fragment" in description for description in self.descriptions], bool)

    @property
    def sequences(self) -> list[str]:
        return [self.sequence(position) for position in range(len(self))]

    def sequence(self, position: int) -> str:
        start, stop = self.offsets[position : position + 2]
        return self.residues[start:stop].tobytes().decode("ascii")

    def take(self, positions: Ints | Sequence[int]) -> Self:
        if len(positions) == len(self) and np.array_equal(positions, np.arange(len(self))):
            return self
        chosen = np.asarray(positions, dtype=np.intp)
        lengths = self.lengths[chosen]
        spans = zip(self.offsets[chosen].tolist(), lengths.tolist(), strict=True)
        letters = self.residues.data
        return type(self)(
            [self.ids[position] for position in chosen.tolist()],
            [self.descriptions[position] for position in chosen.tolist()],
            np.frombuffer(b"".join(letters[start : start + n] for start, n in spans), np.uint8),
            np.concatenate([[0], np.cumsum(lengths)]),
            None if self.taxa is None else self.taxa[chosen],
        )

    def checksum(self) -> str:
        """Return a checksum of the sequences alone."""
        checksum = hashlib.sha256(self.offsets.astype(np.int64).data)
        checksum.update(self.residues.data)
        return checksum.hexdigest()

    def check(self) -> None:
        require(len(set(self.ids)) == len(self), "a protein's id is repeated")
        matched = len(self.descriptions) == len(self) == len(self.offsets) - 1
        require(matched, "the ids do not match the sequences")
        check_array(self.offsets, "i", len(self) + 1)
        check_array(self.residues, "u", self.offsets[-1])
        known = self.lengths.min() > 0 or not self.offsets.any()
        require(self.offsets[0] == 0 and known, "a sequence is empty")
        pieces = (self.residues[stripe].tobytes() for stripe in stripes(len(self.residues), 1))
        foreign = any(piece.translate(None, ALPHABET.encode()) for piece in pieces)
        require(not foreign, "a sequence holds a letter that is no amino acid")
        if self.taxa is not None:
            check_array(self.taxa, "i", len(self))
            require(self.taxa.min() >= 0, "a taxon id is negative")
