"""A ridge regression from a protein's vectors to all the common terms of an aspect at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from signpair.all_terms.reduction import Reduction
from signpair.arrays import Floats, Ints, check_array, stripes
from signpair.data.similarities import Similarities
from signpair.data.vectors import Scaling, Vectors
from signpair.errors import require
from signpair.jit import compiled

RANDOM_FEATURES = 500
PENALTY = 1000.0
INTERCEPT_SCALE = 1000.0  # a long constant feature leaves the intercept all but unpenalised
LEAST_POSITIVES = 25  # a rarer term keeps its frequency
FLOOR = 0.3


@dataclass(frozen=True, eq=False)
class Expansion:
    """One source's vectors, scaled or reduced, beside the positive parts of random projections.

    Those let a linear head follow interactions, such as a signal peptide without a later helix.
    """

    source: str
    scaling: Scaling | Reduction
    projection: Floats  # (n_dimensions after the scaling, RANDOM_FEATURES)
    offsets: Floats  # (RANDOM_FEATURES,)

    @classmethod
    def fit(
        cls, source: str, vectors: Vectors, training: Ints, reduction: Reduction | None
    ) -> Self:
        random = np.random.default_rng(0)
        width = (reduction.axes if reduction else vectors.scores).shape[1]
        length = np.linalg.norm(np.broadcast_to(vectors.emphasis, width))
        projection = 1.2 * random.normal(size=(width, RANDOM_FEATURES)) / length
        offsets = 0.6 * random.normal(size=RANDOM_FEATURES)
        scaling = reduction or vectors.scaling(training)
        return cls(source, scaling, projection.astype(np.float32), offsets.astype(np.float32))

    @property
    def width(self) -> int:
        return sum(self.projection.shape)

    def __call__(self, vectors: Floats) -> Floats:
        scaled = self.scaling(vectors)
        return np.hstack([scaled, np.maximum(scaled @ self.projection + self.offsets, 0)])

    def check(self, n_dimensions: int) -> None:
        self.scaling.check(n_dimensions)
        width = len(self.scaling(np.zeros(n_dimensions, np.float32)))
        check_array(self.projection, "f", width, len(self.offsets))
        check_array(self.offsets, "f", len(self.offsets))


def features(
    expansions: list[Expansion], constant: float, vectors: Mapping[str, Similarities], rows: Ints
) -> Floats:
    """Return the head's input, (n_rows, n_features). The last feature is the constant."""
    blocks = [expansion(vectors[expansion.source].scores[rows]) for expansion in expansions]
    return np.hstack([*blocks, np.full((len(rows), 1), constant, np.float32)])


def feature_count(expansions: list[Expansion]) -> int:
    """Return the number of columns that `features` gives."""
    return sum(expansion.width for expansion in expansions) + 1


@dataclass(frozen=True, eq=False)
class Head:
    terms: Ints  # (n_common,) positions among the aspect's terms
    weights: Floats  # (n_common, n_features)
    floor: float  # the share of a term's prior, and of its absence, that a guess must leave

    @classmethod
    def without_terms(cls, expansions: list[Expansion]) -> Self:
        """Return a head that leaves every guess at the term's prior."""
        return cls(np.arange(0), np.empty((0, feature_count(expansions)), np.float32), FLOOR)

    def guess(self, features: Floats, priors: Floats) -> Floats:
        """Return probabilities (n_proteins, n_terms), from features (n_proteins, n_features)."""
        guesses, usual = np.tile(priors, (len(features), 1)), priors[self.terms]
        lowest, highest = self.floor * usual, 1 - self.floor * (1 - usual)
        _guess(self.terms, self.weights, features, lowest, highest, guesses)
        return guesses

    def check(self, n_terms: int, n_features: int) -> None:
        check_array(self.terms, "i", len(self.terms))
        check_array(self.weights, "f", len(self.terms), n_features)
        require(np.isin(self.terms, np.arange(n_terms)).all(), "a head has an unknown term")
        require(0 < self.floor <= 1, "a head's floor is out of range")


@compiled
def _guess(
    terms: Ints, weights: Floats, features: Floats, lowest: Floats, highest: Floats, guesses: Floats
) -> None:
    """The weights are read once for all proteins.

    Unlike in a BLAS's matrix product, no protein's last bits depend on the others.
    """
    for n in range(len(terms)):
        for protein in range(len(features)):
            total = np.float32(0)
            for column in range(features.shape[1]):
                total += weights[n, column] * features[protein, column]
            guesses[protein, terms[n]] = min(max(total, lowest[n]), highest[n])


class _Sums(NamedTuple):
    """All that a ridge regression needs to know of some proteins."""

    squares: Floats  # (n_features, n_features)
    products: Floats  # (n_common, n_features)


def fit_heads(
    expansions: list[Expansion],
    vectors: Mapping[str, Vectors],
    positive: csr_array,
    folds: list[Ints],
) -> Iterator[Head]:
    """Yield a head that has not seen each fold in turn, and then one that has seen all.

    `positive` is (n_proteins, n_terms of the aspect). `folds` hold its labelled proteins.
    """
    common = np.flatnonzero(positive.sum(axis=0) >= LEAST_POSITIVES) if expansions else np.arange(0)
    labels = positive[:, common]
    sums = [_sums(expansions, vectors, labels, fold) for fold in folds]
    total = reduce(lambda a, b: _Sums(a.squares + b.squares, a.products + b.products), sums)
    for fold in sums:
        yield _solve(common, _Sums(total.squares - fold.squares, total.products - fold.products))
    yield _solve(common, total)


def _sums(
    expansions: list[Expansion], vectors: Mapping[str, Vectors], labels: csr_array, proteins: Ints
) -> _Sums:
    width = feature_count(expansions)
    squares, products = np.zeros((width, width)), np.zeros((labels.shape[1], width))
    cells_per_protein = width + sum(source.scores.shape[1] for source in vectors.values())
    for stripe in stripes(len(proteins), cells_per_protein):
        X = features(expansions, INTERCEPT_SCALE, vectors, proteins[stripe]).astype(np.float64)
        squares += X.T @ X
        products += labels[proteins[stripe]].T @ X
    return _Sums(squares, products)


def _solve(terms: Ints, sums: _Sums) -> Head:
    system = sums.squares + PENALTY * np.eye(len(sums.squares))
    weights = np.linalg.solve(system, sums.products.T).T
    return Head(terms, np.ascontiguousarray(weights, np.float32), FLOOR)
