"""What a method must provide. It fits many terms at once, so that they share the work."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import logit

from signpair.arrays import Bools, Floats, Ints
from signpair.data.similarities import Similarities
from signpair.methods import METHODS
from signpair.methods.options import Options
from signpair.registry import imported


class Predictor(ABC):
    """A fitted method: a frozen dataclass, whose fields are what the model file keeps.

    After `fit` it has an output for each term and lambda, numbered term * n_lambdas + lambda.
    Training then selects one output for each term.
    """

    @classmethod
    @abstractmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> tuple[Self, Floats]:
        """Return the predictor, and each output's duality gap or NaN.

        `training` is (n_training, n_training), and may be overwritten. `labels` is
        (n_terms, n_training).
        """

    @abstractmethod
    def score(self, similarities: Similarities) -> Floats:
        """Return scores (n_outputs, n_queries). A higher score means more likely positive."""

    @abstractmethod
    def select(self, outputs: Ints) -> Self: ...

    def explain(self, similarities: Similarities, query: int, terms: Ints) -> tuple[Floats, Floats]:
        """Split one query's scores into constants (n_terms,) and parts (n_terms, n_training).

        Only the ensemble's members need this, and `check`. A `summed` method has a single part.
        """
        raise NotImplementedError

    def check(self, n_terms: int, n_training: int) -> None:
        """Raise a MismatchError unless the fields, as read from a file, have these sizes."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class LabelsOnly(Predictor):
    """A method that scores from the training labels themselves, so its `fit` is given no rows."""

    labels: Bools  # (n_terms, n_training)

    @classmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> tuple[Self, Floats]:
        return cls(labels), no_gaps(labels)

    def select(self, outputs: Ints) -> Self:
        return replace(self, labels=self.labels[outputs])


def predictor_class(method: str) -> type[Predictor]:
    """Import the class that the table of methods names."""
    predictor: type[Predictor] = imported("signpair.methods", METHODS[method].code)
    return predictor


def no_gaps(labels: Bools) -> Floats:
    """A method that solves nothing has no duality gaps."""
    return np.full(len(labels), np.nan)


def prior_log_odds(labels: Bools) -> Floats:
    """Return the log-odds of each term's positives. Half a protein a side keeps them finite."""
    log_odds: Floats = logit((labels.sum(axis=1) + 0.5) / (labels.shape[1] + 1))
    return log_odds
