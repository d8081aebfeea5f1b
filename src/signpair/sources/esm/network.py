"""Running ESM-2 on batches of proteins, and pooling each one's residues."""

import math
import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch

from signpair.arrays import Floats
from signpair.errors import InputError
from signpair.jit import processor
from signpair.sources.esm.checkpoint import Checkpoint
from signpair.sources.esm.transformer import Transformer

WINDOW = 1022  # residues: the longest that ESM-2 was trained on
CPU_BATCH, GPU_BATCH = 1024, 32_768  # residues: to stay in the cache, and to fill the device


class _OneCore:
    """Keeps torch on one core within a block, and then restores the caller's number of threads.

    Setting that number affects the calling thread and those that start later. So while any block
    is open, a new thread would read 1, and only the first block may read what to restore.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open_blocks = self._callers_threads = 0

    def __enter__(self) -> None:
        with self._lock:
            threads = torch.get_num_threads()  # This also makes a new thread's number its own.
            if not self._open_blocks:
                self._callers_threads = threads
            self._open_blocks += 1
            torch.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._open_blocks -= 1
            torch.set_num_threads(self._callers_threads)


_ONE_CORE = _OneCore()


class Network:
    """Threads may share a network. Each call uses one core, or the GPU."""

    def __init__(self, checkpoint: Checkpoint, dtype: str = "auto") -> None:
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        self._device = accelerator or torch.device("cpu")
        self.dtype = fastest_dtype(self._device) if dtype == "auto" else dtype
        tokens = (checkpoint.folder / "vocab.txt").read_text().split()
        self._numbers = {token: number for number, token in enumerate(tokens)}
        try:
            with _ONE_CORE:
                precision = getattr(torch, self.dtype)
                self._transformer = Transformer(checkpoint, self._device, precision)
            self.pooled(["M"])  # needs every weight
        except Exception as error:  # torch and safetensors have no common base for their errors
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            message = f"{checkpoint.folder}: the model is damaged ({cause}). Download it again."
            raise InputError(message) from error

    def pooled(self, sequences: Sequence[str]) -> Floats:
        """Return the mean and the maximum over all residues, (n_sequences, 2, n_layers, width)."""
        pieces = [windows(sequence) for sequence in sequences]
        room = CPU_BATCH if self._device.type == "cpu" else GPU_BATCH
        every = [window for protein in pieces for window in protein]
        summed = np.concatenate([self._summed(batch) for batch in _batches(every, room)])
        starts = np.cumsum([0, *map(len, pieces)])[:-1]
        lengths = np.array([len(sequence) for sequence in sequences], np.float32)
        means = np.add.reduceat(summed[:, 0], starts) / lengths[:, None, None]
        return np.stack([means, np.maximum.reduceat(summed[:, 1], starts)], axis=1)

    def _summed(self, batch: list[str]) -> Floats:
        """Return the sum and the maximum over each window, (n_windows, 2, n_layers, width)."""
        letters = [token for window in batch for token in ("<cls>", *window, "<eos>")]
        tokens = [self._numbers.get(letter, self._numbers["X"]) for letter in letters]
        lengths, layers = [len(window) + 2 for window in batch], []
        with _ONE_CORE, torch.inference_mode():
            for state in self._transformer.states(torch.tensor(tokens).to(self._device), lengths):
                inner = [residues[1:-1] for residues in state.split(lengths)]
                layers.append(torch.stack([torch.stack([r.sum(0), r.amax(0)]) for r in inner]))
            return np.asarray(torch.stack(layers, dim=2).cpu())


def fastest_dtype(device: torch.device) -> str:
    """bfloat16 pays with AMX and on AMD. On other Xeons it runs at half float32's speed."""
    if device.type == "cpu":
        features = set(processor()[2])
        fast = "amx-bf16" in features or {"avx512bf16", "sse4a"} <= features  # only AMD has sse4a
    else:
        fast = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return "bfloat16" if fast else "float32"


def windows(sequence: str) -> list[str]:
    """Cut a sequence into the fewest pieces that fit the model, of about equal length."""
    count = math.ceil(len(sequence) / WINDOW)
    cuts = (len(sequence) * number // count for number in range(count + 1))
    return [sequence[start:stop] for start, stop in pairwise(cuts)]


def _batches(pieces: list[str], room: int) -> Iterator[list[str]]:
    """Group consecutive windows, with at most this many residues in a group."""
    start = total = 0
    for number, piece in enumerate(pieces):
        if (total := total + len(piece)) > room:
            yield pieces[start:number]
            start, total = number, len(piece)
    yield pieces[start:]
