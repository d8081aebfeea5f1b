"""What a source of similarities must provide, and what it gets for free."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from signpair import archive
from signpair.arrays import Bools, Floats, Ints, stripes
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities, remapped, stacked
from signpair.data.statistics import Statistics
from signpair.digests import digest, file_sha256
from signpair.files import atomic_write
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.registry import Property, imported
from signpair.settings import AlignmentSettings, File, SearchSettings
from signpair.sources import SOURCES, SourceSettings
from signpair.threads import map_in_order

Part = tuple[int, int]  # a range of the reference's proteins


@dataclass(frozen=True)
class Context:
    """What a source may need in order to open."""

    reference: Proteins
    alignment: AlignmentSettings
    locate: Locator
    log: InputLog
    matrix_path: Path | None  # where an imported source writes its scores
    search: SearchSettings = field(default_factory=SearchSettings)
    all_terms: bool = False  # whether the dataset has `categories: all`
    everyone: Proteins | None = None  # the whole dataset, if `reference` has only the labelled
    id_map: File | None = None


class Cost(NamedTuple):
    """Cautious figures for a search, from which jobs ask for their resources."""

    seconds_per_residue: float = 1e-3  # of the queries
    extra_bytes: float = 0


@dataclass(frozen=True, eq=False)
class Source(ABC):
    """Compares proteins with its reference. The model file keeps its fields.

    A new source needs `search`. Training takes the reference's search of itself: jobs `compute` its
    `parts`, `merge` joins those into a file, and `recall` opens that as `search` would return it.
    """

    kind: str  # its key in SOURCES
    reference: Proteins

    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        """Check the settings and files, before anything costly starts."""
        return cls(settings.kind, context.reference)

    @abstractmethod
    def search(self, queries: Proteins) -> Similarities:
        """A query's scores depend on no other query. Threads may call this at once."""

    def search_batch(
        self, queries: Proteins, threads: int, report: Callable[[float], None] | None = None
    ) -> Similarities:
        """Search with all threads, and tell `report` now and then what share is done."""
        if len(queries.residues) <= 2 * self.batch:
            return self.search(queries)
        parts = [queries.take(range(*part)) for part in even_parts(queries, self.batch)]
        searched = []
        for similarities in map_in_order(self.search, parts, threads):
            searched.append(similarities)
            if report:
                report(len(searched) / len(parts))
        return stacked(searched, queries)

    def search_to_save(self, queries: Proteins, threads: int) -> NDArray[Any] | None:
        """Search, and return an array for `from_saved_search`. A quick source saves nothing."""
        return None

    def from_saved_search(self, queries: Proteins, saved: NDArray[Any] | None) -> Similarities:
        """Return what `search` would, given what `search_to_save` returned."""
        return self.search(queries)

    def prepare(self) -> None:  # noqa: B027 (most sources have nothing to load)
        """Load what `search` needs, or say at once why there can be no search."""

    def check(self) -> None:  # noqa: B027
        """Raise a MismatchError unless the fields, as read from a file, fit together."""

    @property
    def properties(self) -> list[Property]:
        return ["non_negative", "self_scores"]

    @property
    def statistics(self) -> Statistics | None:
        return None

    @property
    def dimensions(self) -> int:
        """This is the length of the source's vectors, or 0 if `search` gives no Vectors."""
        return 0

    @property
    def batch(self) -> int:
        """So many residues of queries are best searched at once."""
        return 20_000

    def cost(self) -> Cost:
        return Cost()

    def only_for(self, needed: Bools) -> Self:
        """Allow the self-search to skip the other proteins' rows, which will never be read."""
        return self

    def for_model(self, kept: Ints, self_search: Similarities) -> Self:
        """Keep only these proteins as the reference, given the whole reference's self-search."""
        return replace(self, reference=self.reference.take(kept))

    def for_all_terms(self, self_search: Similarities) -> Self:
        """Return the source as a model of all terms keeps it, given the reference's self-search."""
        return self

    def cached_in(self, folder: Path) -> "Source":
        """Return the same source, but with a `search` that keeps its costly work in this folder."""
        return self

    def key(self) -> str:
        """Digest all that decides the parts. Datasets with the same key share them."""
        fields = {k: v for k, v in archive.fields_of(self).items() if k != "reference"}
        code = file_sha256(Path(inspect.getfile(type(self))))
        return digest([repr(fields), code, self.reference.checksum()])

    def parts(self) -> list[Part]:
        return even_parts(self.reference, SOURCES[self.kind].job_residues)

    def compute(self, part: Part, engine: str, cache: Path) -> NDArray[Any]:
        """Return a row for each protein of the part. Neither engine nor cache may change it."""
        return self.search(self.reference.take(range(*part))).dense()

    def merge(self, parts: Mapping[Part, Path], path: Path) -> None:
        """Stack the parts as one .npy file."""
        first = np.load(parts[min(parts)], mmap_mode="r")
        header = np.lib.format.header_data_from_array_1_0(first)
        header |= {"shape": (len(self.reference), *first.shape[1:]), "fortran_order": False}
        with atomic_write(path) as stream:
            np.lib.format.write_array_header_1_0(stream, header)
            for part in sorted(parts):
                stream.write(np.load(parts[part]).tobytes())

    def recall(self, path: Path) -> Similarities:
        scores = np.load(path, mmap_mode="r")
        self_scores = _diagonal(scores)
        return Similarities(
            scores, self.reference, self.reference, self_scores, self_scores, self.statistics
        )


def even_parts(proteins: Proteins, residues: float) -> list[Part]:
    """Cut the proteins into ranges of like size, with no more than about so many residues."""
    ends = proteins.offsets[1:]
    count = math.ceil(ends[-1] / residues)
    cuts = np.searchsorted(ends, ends[-1] * np.arange(1, count) / count) + 1
    return list(pairwise(sorted({0, *cuts.tolist(), len(ends)})))


def source_class(kind: str) -> type[Source]:
    """Import the class that the table of sources names."""
    source: type[Source] = imported("signpair.sources", SOURCES[kind].code)
    return source


def source_from(fields: dict[str, Any]) -> Source:
    """Rebuild a source of any kind from the plain fields that an archive holds."""
    return archive.typed(source_class(fields["kind"]), fields)


def _diagonal(scores: NDArray[Any]) -> Floats:
    pieces = (remapped(scores).diagonal()[stripe] for stripe in stripes(*scores.shape))
    return np.concatenate([piece.astype(np.float32) for piece in pieces])
