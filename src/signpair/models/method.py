"""What the evaluation asks of a method. It fits many categories at once, to share the work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self

from signpair.arrays import Bools, Floats, Ints
from signpair.models.similarities import Similarities
from signpair.solvers.kernel_learning import Learning
from signpair.solvers.problem import Settings


@dataclass(frozen=True)
class Options:
    features: str
    grid: Sequence[float]  # lambda n, from strong to weak; one NaN for a method that has none
    solver: str = "frank_wolfe"
    settings: Settings = field(default_factory=Settings)
    learning: Learning = field(default_factory=Learning)


class Scorer(Protocol):
    """A fitted method with several outputs: one for each category and lambda."""

    def scores(self, block: Similarities) -> Floats:
        """A row for each output, a column for each protein. Higher means more likely positive."""

    def select(self, outputs: Ints) -> Self: ...


class Explainable(Scorer, Protocol):
    def contributions(self, block: Similarities) -> tuple[Floats, Floats]:
        """Constants by output, and parts by output, protein and training protein.

        A protein's parts and the constant add up to its score.
        """


class Fitted(NamedTuple):
    scorer: Scorer  # output number category * len(grid) + position in the grid
    gaps: Floats  # one for each output; NaN where there is none


class Method(Protocol):
    def __call__(self, training: Similarities, labels: Bools, options: Options) -> Fitted:
        """`labels` has a row for each category. The training scores may be overwritten."""
