"""What a model made of each sequence, in shards, so that no protein is embedded twice.

A shard holds every layer and pooling of one job's proteins. So other layers, another dataset with
the same proteins, and a run that starts again after a kill all find the work done.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from signpair.arrays import Floats
from signpair.files import atomic_write
from signpair.sources.esm.checkpoint import Checkpoint

if TYPE_CHECKING:
    from signpair.sources.esm.network import Network

CACHE_FORMAT = 2  # raise it when the windows or the poolings change
UNREADABLE = (FileNotFoundError, EOFError, ValueError)  # such a file is computed again


class Cache:
    def __init__(self, folder: Path, checkpoint: Checkpoint, dtype: str) -> None:
        self._folder = folder / f"{checkpoint.sha256[:16]}.{CACHE_FORMAT}"
        self._checkpoint, self._dtype = checkpoint, dtype

    def pooled(self, sequences: Sequence[str]) -> Floats:
        """Return what `Network.pooled` would, and compute only what is not kept yet."""
        keys = [hashlib.sha256(sequence.encode()).hexdigest()[:32] for sequence in sequences]
        by_key = dict(self._from_shards(keys))
        if self._dtype != "bfloat16":
            by_key |= self._from_single_files([key for key in keys if key not in by_key])
        if missing := {k: s for k, s in zip(keys, sequences, strict=True) if k not in by_key}:
            by_key |= zip(missing, self._compute(missing), strict=True)
        return np.array([by_key[key] for key in keys])

    def _from_shards(self, keys: list[str]) -> Iterator[tuple[str, Floats]]:
        wanted = set(keys)
        for path in sorted(self._folder.glob(f"{self._dtype.replace('auto', '*')}/*.keys")):
            with suppress(*UNREADABLE):
                if wanted.isdisjoint(held := path.read_text().split()):
                    continue
                pooled = np.load(path.with_suffix(".npy"), mmap_mode="r")
                yield from ((k, np.array(pooled[n])) for n, k in enumerate(held) if k in wanted)

    def _from_single_files(self, keys: list[str]) -> Iterator[tuple[str, Floats]]:
        """Version 0.1 kept a file for each protein, in float32."""
        if (folder := self._folder.with_suffix(".1")).is_dir():
            for key in keys:
                with suppress(*UNREADABLE):
                    yield key, np.load(folder / key[:2] / f"{key[2:]}.npy")

    def _compute(self, sequences: dict[str, str]) -> Floats:
        network = self._network
        pooled, keys = network.pooled(list(sequences.values())), "\n".join(sequences).encode()
        path = self._folder / network.dtype / f"{hashlib.sha256(keys).hexdigest()[:32]}.npy"
        with atomic_write(path) as stream:
            np.save(stream, pooled)
        with atomic_write(path.with_suffix(".keys")) as stream:  # last, so the shard is whole
            stream.write(keys)
        return pooled

    @cached_property
    def _network(self) -> "Network":
        from signpair.sources.esm.network import Network  # seconds, and perhaps not needed

        return Network(self._checkpoint, self._dtype)
