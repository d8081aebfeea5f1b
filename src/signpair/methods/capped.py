"""Kernel logistic regression that may raise a category's odds only so far."""

from dataclasses import dataclass, replace
from typing import Self

from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.similarities import Similarities
from signpair.methods.kernels import KernelMachine
from signpair.methods.options import Options
from signpair.methods.predictor import Predictor, prior_log_odds

# A shuffled protein keeps its composition. In yeast's training halves this cap costs no AUC, and
# takes away three fifths of the calls on proteins without a hit.
CAP = 2.0


@dataclass(frozen=True, eq=False)
class CappedLogistic(Predictor):
    machine: KernelMachine
    priors: Floats  # (n_outputs,) the log-odds of the share of positives
    cap: float  # the most by which a score may exceed its prior

    @classmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> tuple[Self, Floats]:
        uncapped = replace(options, method="kernel_logistic")
        machine, gaps = KernelMachine.fit(training, labels, uncapped)
        return cls(machine, prior_log_odds(labels).repeat(len(options.grid)), CAP), gaps

    def score(self, similarities: Similarities) -> Floats:
        return self.machine.score(similarities).clip(max=self.priors[:, None] + self.cap)

    def select(self, outputs: Ints) -> Self:
        return replace(self, machine=self.machine.select(outputs), priors=self.priors[outputs])

    def explain(self, similarities: Similarities, query: int, terms: Ints) -> tuple[Floats, Floats]:
        gains = self.score(similarities)[terms, query] - self.priors[terms]
        return self.priors[terms], gains[:, None]

    def check(self, n_terms: int, n_training: int) -> None:
        self.machine.check(n_terms, n_training)
        check_array(self.priors, "f", n_terms)
