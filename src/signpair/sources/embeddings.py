"""ESM-2 embeddings. Their similarity is exp(3 (cos - 1)), once each dimension is standardised."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from signpair.archive import fields_of
from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.data.vectors import SHARPNESS, Vectors
from signpair.digests import code_digest, digest
from signpair.errors import InputError, require
from signpair.registry import Property
from signpair.sources import DTYPES, POOLINGS, EmbeddingSettings, SourceSettings
from signpair.sources.esm.cache import Cache
from signpair.sources.esm.checkpoint import Checkpoint, find_checkpoint
from signpair.sources.source import Context, Cost, Part, Source, even_parts
from signpair.threads import map_in_order

FLOPS = 1e10  # a cautious figure for one core


@dataclass(frozen=True, eq=False)
class Embeddings(Source):
    model: str  # its name on Hugging Face, or its folder
    sha256: str  # of its weights
    layers: list[int]  # counted from 1
    pooling: list[str]
    dtype: str
    sharpness: float
    vectors: Floats | None = None  # (n_reference, n_dimensions) in a model; no rows for all terms
    needed: Bools | None = None  # (n_reference,) in training; the others get vectors of zeros

    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        """The default is the upper half of the layers, which predicts better than the last."""
        assert isinstance(settings, EmbeddingSettings)
        checkpoint, pooling = find_checkpoint(settings.embeddings), settings.pooling or ["mean"]
        layers = sorted(settings.layers or range(checkpoint.layers // 2 + 1, checkpoint.layers + 1))
        if layers[-1] > checkpoint.layers:
            raise InputError(
                f"Config, source {settings.name!r} > layers: {checkpoint.name} has no layer "
                f"{layers[-1]}. Choose from 1 to {checkpoint.layers}."
            )
        reason = f"layers of the language model with sha256 {checkpoint.sha256[:16]}"
        used = [f"{' and '.join(pooling)} of layers {' '.join(map(str, layers))}"]
        context.log.add(settings.embeddings, "read", reason, len(layers), used)
        return cls(
            settings.kind,
            context.reference,
            checkpoint.name,
            checkpoint.sha256,
            layers,
            pooling,
            settings.dtype,
            SHARPNESS,
        )

    def prepare(self) -> None:
        try:
            checkpoint = self.checkpoint
        except InputError as error:
            hint = "signpair predict takes another folder as --language-model."
            raise InputError(f"{error} {hint}") from error
        fits = self.layers[-1] <= checkpoint.layers
        if not (fits and self.select(self._network(["M"])).size == self.dimensions):
            raise InputError(f"The model's vectors do not fit {self.model}. Train it again.")

    def search(self, queries: Proteins) -> Similarities:
        return self.from_saved_search(queries, self.search_to_save(queries, threads=1))

    def search_to_save(self, queries: Proteins, threads: int) -> Floats:
        if threads == 1:
            return self.select(self._network(queries.sequences))
        parts = even_parts(queries, len(queries.residues) / threads)
        shares = (queries.take(range(*part)).sequences for part in parts)
        return np.concatenate(list(map(self.select, map_in_order(self._network, shares, threads))))

    def from_saved_search(self, queries: Proteins, saved: Floats | None) -> Similarities:
        assert saved is not None
        return Vectors.of(
            queries,
            saved,
            self.reference,
            lambda: np.asarray(self.vectors),
            sharpness=self.sharpness,
        )

    def check(self) -> None:
        require(self.vectors is not None and self.vectors.ndim == 2, "the embeddings are missing")
        assert self.vectors is not None
        check_array(self.vectors, "f", len(self.vectors) and len(self.reference), self.dimensions)
        require(self.layers == sorted(self.layers) and min(self.layers) > 0, "a layer is unknown")
        require(self.pooling and set(self.pooling) <= set(POOLINGS), "a pooling is unknown")
        require(self.dtype in DTYPES, "a language model's dtype is unknown")
        require(self.sharpness > 0, "a source's constant is not positive")

    @property
    def properties(self) -> list[Property]:
        return super().properties if self.vectors is None or len(self.vectors) else []

    @property
    def dimensions(self) -> int:
        return 0 if self.vectors is None else self.vectors.shape[1]

    def cost(self) -> Cost:
        """A residue takes about as many operations as the weights have bytes."""
        size = self.checkpoint.size
        return Cost(size / FLOPS, 1e9 + 3 * size)

    def only_for(self, needed: Bools) -> Self:
        return self if needed.all() else replace(self, needed=needed)

    def for_model(self, kept: Ints, self_search: Similarities) -> Self:
        return replace(
            super().for_model(kept, self_search), vectors=np.array(self_search.scores[kept])
        )

    def for_all_terms(self, self_search: Similarities) -> Self:
        return replace(self, vectors=np.array(self_search.scores[:0]), needed=None)

    def cached_in(self, folder: Path) -> Source:
        return _Cached(**fields_of(self), cache=folder)

    def key(self) -> str:
        code = code_digest("sources")
        recipe = self.sha256, self.layers, self.pooling, self.dtype
        needed = None if self.needed is None else np.flatnonzero(self.needed).tolist()
        return digest([recipe, needed, code, self.reference.checksum()])

    def compute(self, part: Part, engine: str, cache: Path) -> Floats:
        proteins = np.arange(*part)
        is_needed = np.ones(len(proteins), bool) if self.needed is None else self.needed[proteins]
        width = len(self.pooling) * len(self.layers) * self.checkpoint.width
        vectors = np.zeros((len(proteins), width), np.float32)
        if sequences := self.reference.take(proteins[is_needed]).sequences:
            pooled = Cache(cache, self.checkpoint, self.dtype).pooled(sequences)
            vectors[is_needed] = self.select(pooled)
        return vectors

    def recall(self, path: Path) -> Similarities:
        vectors = np.load(path, mmap_mode="r")
        return Vectors.of(
            self.reference, vectors, self.reference, lambda: vectors, sharpness=self.sharpness
        )

    def select(self, pooled: Floats) -> Floats:
        """Cut (n_proteins, all poolings, all layers, width) down to (n_proteins, n_dimensions)."""
        poolings = [POOLINGS.index(name) for name in self.pooling]
        return pooled[:, poolings][:, :, np.subtract(self.layers, 1)].reshape(len(pooled), -1)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        checkpoint = find_checkpoint(self.model)
        if checkpoint.sha256 != self.sha256:
            raise InputError(
                f"{self.model} does not have the weights that were trained on, whose sha256 is "
                f"{self.sha256}. Use that version of the language model, or train again."
            )
        return checkpoint

    @cached_property
    def _network(self) -> Callable[[Sequence[str]], Floats]:
        from signpair.sources.esm.network import Network  # needs the optional extra

        return Network(self.checkpoint, self.dtype).pooled


@dataclass(frozen=True, eq=False, kw_only=True)
class _Cached(Embeddings):
    cache: Path

    @cached_property
    def _network(self) -> Callable[[Sequence[str]], Floats]:
        return Cache(self.cache, self.checkpoint, self.dtype).pooled
