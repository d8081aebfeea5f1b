"""The sets over which kernel learning descends: kernels of trace n, near given similarities."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy.special import softmax

from signpair.arrays import Floats

Loss = Callable[[Floats], tuple[float, Floats]]  # of a difference: its value and a subgradient

FLOOR = 0.01  # under the starting eigenvalues, whose mean is 1, so that they have logarithms


def _frobenius(difference: Floats) -> tuple[float, Floats]:
    length = float(np.linalg.norm(difference))
    return length, difference / (length or 1)


LOSSES: dict[str, Loss] = {
    "absolute": lambda difference: (np.abs(difference).sum(), np.sign(difference)),
    "frobenius": _frobenius,
    "squared": lambda difference: (np.square(difference).sum(), 2 * difference),
}


class KernelSet(Protocol):
    """A point is exp(logs), scaled to trace n. Gradients and logs have the shape of a point."""

    start: Floats  # the logs of the first point
    similarities: Sequence[Floats]  # that a kernel should stay near
    targets: Sequence[Floats]  # the same, in the shape of a point

    def point(self, logs: Floats) -> Floats: ...

    def kernel(self, point: Floats) -> Floats: ...

    def square(self, vector: Floats) -> Floats:
        """Return the gradient of vector' K vector."""


class AnyKernel:
    """Every positive semidefinite matrix. Each point costs an eigendecomposition."""

    def __init__(self, similarities: Sequence[Floats]) -> None:
        values, vectors = np.linalg.eigh(np.mean(similarities, axis=0))
        self.similarities = self.targets = similarities
        self.start = (vectors * _floored_logs(values)) @ vectors.T

    def point(self, logs: Floats) -> Floats:
        values, vectors = np.linalg.eigh(logs)
        return _compose(_shares(values), vectors)

    def kernel(self, point: Floats) -> Floats:
        return point

    def square(self, vector: Floats) -> Floats:
        return np.outer(vector, vector)


class SameEigenvectors:
    """The kernels with a similarity's own eigenvectors. A point is their eigenvalues."""

    def __init__(self, similarity: Floats) -> None:
        values, self._vectors = np.linalg.eigh(similarity)
        self.similarities: Sequence[Floats] = [similarity]
        self.targets: Sequence[Floats] = [values]
        self.start = _floored_logs(values)

    def point(self, logs: Floats) -> Floats:
        return _shares(logs)

    def kernel(self, point: Floats) -> Floats:
        return _compose(point, self._vectors)

    def square(self, vector: Floats) -> Floats:
        return np.asarray((vector @ self._vectors) ** 2)


def _floored_logs(values: Floats) -> Floats:
    return np.log(np.maximum(values, FLOOR))


def _shares(logs: Floats) -> Floats:
    return np.asarray(len(logs) * softmax(logs))


def _compose(values: Floats, vectors: Floats) -> Floats:
    root = vectors * np.sqrt(values)
    return root @ root.T
