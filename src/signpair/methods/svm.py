"""SVM-pairwise: a linear SVM on a protein's similarities to the training proteins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.similarities import Similarities
from signpair.errors import require
from signpair.methods import FEATURE_MAPS
from signpair.methods.features import FeatureMap, label_signs
from signpair.methods.options import Options
from signpair.methods.predictor import Predictor
from signpair.solvers.frank_wolfe import follow_path
from signpair.solvers.passes import many_scores
from signpair.solvers.problem import Problem, Settings, Solution
from signpair.solvers.registry import choose_solver


@dataclass(frozen=True, eq=False)
class PairwiseSVM(Predictor):
    feature_map: FeatureMap
    weights: Floats  # (n_outputs, n_training)

    @classmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> tuple[Self, Floats]:
        """Follow the grid from strong to weak regularisation, each fit starting from the last."""
        cosine = options.features == "cosine"
        scores = training.normalized(overwrite=True) if cosine else training.dense()
        feature_map, X = FeatureMap.fit_transform(options.features, scores)
        constrained = options.method == "sign_constrained"
        problems = [_problem(X, positive, constrained) for positive in labels]
        solutions = _solve(problems, [lambda_n / len(X) for lambda_n in options.grid], options)
        weights = np.array([solution.w for solution in solutions])
        return cls(feature_map, weights), np.array([solution.gap for solution in solutions])

    def score(self, similarities: Similarities) -> Floats:
        return many_scores(self._features(similarities), len(similarities.queries), self.weights)

    def select(self, outputs: Ints) -> Self:
        return replace(self, weights=self.weights[outputs])

    def explain(self, similarities: Similarities, query: int, terms: Ints) -> tuple[Floats, Floats]:
        return np.zeros(len(terms)), self.weights[terms] * self._features(similarities)[query]

    def check(self, n_terms: int, n_training: int) -> None:
        check_array(self.weights, "f", n_terms, n_training)
        check_array(self.feature_map.column_means, "f", n_training)
        require(self.feature_map.name in FEATURE_MAPS, "a feature map is unknown")
        require(self.feature_map.scale > 0, "a feature map's scale is not positive")

    def _features(self, similarities: Similarities) -> Floats:
        cosine = self.feature_map.name == "cosine"
        scores = similarities.normalized() if cosine else similarities.dense(copy=True)
        return self.feature_map.transform(scores)


def _problem(X: Floats, positive: Bools, constrained: bool) -> Problem:
    signs = label_signs(positive)
    mask = signs if constrained else np.zeros_like(signs)
    return Problem(X, signs.astype(float), np.ones(len(X)), mask, lam=1.0)  # the path sets lam


def _solve(problems: Sequence[Problem], lams: Sequence[float], options: Options) -> list[Solution]:
    """Solve every problem at every lambda. The solutions are by problem, and then by lambda."""
    settings = Settings(options.solver.tol, options.solver.max_iter, options.seed)
    if options.solver.name == "frank_wolfe":
        path = follow_path(problems, lams, settings)
        return [solution for by_lambda in zip(*path, strict=True) for solution in by_lambda]
    solve, solutions = choose_solver(options.solver.name, "hinge"), []
    for problem in problems:
        last = None
        for lam in lams:
            last = solve(replace(problem, lam=lam), settings, last)
            solutions.append(last)
    return solutions
