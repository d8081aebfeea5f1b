"""From a candidate's features to the probability that it is right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from signpair.arrays import Bools, Floats

FIRMNESS = 0.5  # of the prior on each weight: one over its variance
N_SIGNED = 10  # the first features are evidence for a name, and so never count against it


@dataclass(frozen=True)
class Calibration:
    """A logistic regression. It has a weight for each of `vote.FEATURES`, and then an intercept."""

    weights: list[float]

    def probability(self, features: Sequence[float]) -> float:
        return float(expit(np.dot(self.weights, [*features, 1])))

    def refitted(self, features: Floats, is_right: Bools) -> Self:
        """Fit new weights, with these as their prior. Few examples leave them nearly as they are.

        `features` is (n_examples, n_features).
        """
        from scipy.optimize import minimize  # slow to import, and only for training

        X, prior = np.column_stack([features, np.ones(len(features))]), np.array(self.weights)

        def loss(weights: Floats) -> tuple[float, Floats]:
            log_odds, change = X @ weights, weights - prior
            log_loss = np.sum(np.logaddexp(0, log_odds) - is_right * log_odds)
            gradient = X.T @ (expit(log_odds) - is_right) + FIRMNESS * change
            return log_loss + FIRMNESS * change @ change / 2, gradient

        bounds = [(0, None)] * N_SIGNED + [(None, None)] * (len(prior) - N_SIGNED)
        weights = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
        return type(self)(weights.round(4).tolist())
