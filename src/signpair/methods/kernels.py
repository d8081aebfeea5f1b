"""The kernel machines as methods. Each ends as weights on the normalised scores."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.similarities import Similarities
from signpair.methods.options import Options
from signpair.methods.predictor import Predictor
from signpair.solvers import kernel_machines
from signpair.solvers.kernel_learning import Learning
from signpair.solvers.passes import many_scores
from signpair.solvers.problem import Settings


@dataclass(frozen=True, eq=False)
class KernelMachine(Predictor):
    weights: Floats  # (n_outputs, n_training), or wider where sources stand side by side
    intercepts: Floats  # (n_outputs,)

    @classmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> tuple[Self, Floats]:
        machines = _machines(training, labels, options)
        weights, intercepts, gaps = map(np.array, zip(*machines, strict=True))
        return cls(weights, intercepts), gaps

    def score(self, similarities: Similarities) -> Floats:
        scores = many_scores(similarities.normalized(), len(similarities.queries), self.weights)
        return scores + self.intercepts[:, None]

    def select(self, outputs: Ints) -> Self:
        return replace(self, weights=self.weights[outputs], intercepts=self.intercepts[outputs])

    def explain(self, similarities: Similarities, query: int, terms: Ints) -> tuple[Floats, Floats]:
        return self.intercepts[terms], self.weights[terms] * similarities.normalized()[query]

    def check(self, n_terms: int, n_training: int) -> None:
        check_array(self.weights, "f", n_terms, n_training)
        check_array(self.intercepts, "f", n_terms)


def _machines(training: Similarities, labels: Bools, options: Options) -> kernel_machines.Machines:
    S, method, grid = training.normalized(overwrite=True), options.method, options.grid
    if method in kernel_machines.REPAIRS:
        return kernel_machines.repaired_svms(S, labels, grid, repair=method)
    if method == "kernel_ridge":
        return kernel_machines.kernel_ridges(S, labels, grid)
    if method == "kernel_logistic":
        settings = Settings(options.solver.tol, options.solver.max_iter)
        return kernel_machines.kernel_logistics(
            S, labels, grid, settings=settings, is_kernel=training.is_kernel
        )
    section = options.kernel_learning
    learning = Learning(section.loss, section.rho, section.steps)
    return kernel_machines.learnt_svms(S, labels, grid, method=method, learning=learning)
