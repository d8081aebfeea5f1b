"""Frank-Wolfe with corrective steps: the default solver.

An iteration is one step of the paper's Algorithm 1, then some coordinate sweeps. The sweeps only
raise D, so the paper's bound on the number of iterations still holds. They grow in number, to keep
the cost of the gap small on hard problems without wasting sweeps on easy ones.
"""

from collections.abc import Sequence

import numpy as np

from signpair.arrays import Bools, Floats
from signpair.solvers.box import Boxes
from signpair.solvers.corrective import Momentum, corrective_sweep, shuffled_rows, unsettled
from signpair.solvers.incumbent import Incumbent
from signpair.solvers.problem import Problem, Progress, Settings, Solution

MAX_SWEEPS = 40
RECENCY = 4  # the running average of w covers about the last quarter of the sweeps


def solve(problem: Problem, settings: Settings, start: Solution | None = None) -> Solution:
    return solve_together([problem], settings, [start])[0]


def solve_together(
    problems: Sequence[Problem], settings: Settings, starts: Sequence[Solution | None]
) -> list[Solution]:
    """Solve problems on one matrix in shared passes. Each gets the solution it would get alone."""
    ascent = _Ascent(Boxes.stack(problems), starts, settings.seed)
    histories: list[list[Progress]] = [[] for _ in problems]
    solutions: dict[int, Solution] = {}
    running = np.arange(len(problems))
    for iteration in range(1, settings.max_iter + 1):
        gaps = ascent.iterate(sweeps=min(max(2 * iteration - 2, 1), MAX_SWEEPS))
        finished = (gaps <= settings.tol) | (iteration == settings.max_iter)
        for slot, index in enumerate(running.tolist()):
            gap = float(gaps[slot])
            histories[index].append(Progress(float(ascent.best.objective[slot]), gap))
            if finished[slot]:
                w, dual = ascent.best.w[slot].copy(), ascent.point.a[slot].copy()
                solutions[index] = Solution(w, dual, gap, iteration, histories[index])
        if finished.all():
            break
        running = running[~finished]
        ascent.keep(~finished)
    return [solutions[index] for index in range(len(problems))]


class _Ascent:
    """The state of the problems that are still running."""

    def __init__(self, boxes: Boxes, starts: Sequence[Solution | None], seed: int) -> None:
        self.boxes = boxes
        self.norms = np.full(boxes.n, np.nan)
        self.random = np.random.default_rng(seed)
        self.point = boxes.starting_point(starts)
        self.momentum = Momentum.at_rest(self.point)
        self.average = boxes.weights(self.point)
        self.scores = boxes.scores(self.average)
        self.best = Incumbent.zero(boxes)
        self.sweeps = 0

    def iterate(self, sweeps: int) -> Floats:
        """One Frank-Wolfe step and its corrections. Returns the duality gaps."""
        awake = unsettled(self.boxes, self.point, self.scores)
        self.point = self.boxes.frank_wolfe_step(self.point, self.scores)
        for _ in range(sweeps):
            self._correct(awake)
        if sweeps == MAX_SWEEPS:  # by now momentum may have amplified the rounding in v
            self.point = self.boxes.point(self.point.a)
        return self._gaps()

    def keep(self, running: Bools) -> None:
        self.boxes, self.point = self.boxes.select(running), self.point.select(running)
        self.momentum, self.best = self.momentum.select(running), self.best.select(running)
        self.average, self.scores = self.average[running], self.scores[running]

    def _correct(self, awake: Bools) -> None:
        order = shuffled_rows(self.random, self.boxes.n, self.average.shape[1])
        self.point, self.momentum = corrective_sweep(
            self.boxes, self.point, self.momentum, order, self.norms, awake
        )
        self.sweeps += 1
        share = RECENCY / (self.sweeps + RECENCY - 1)
        self.average = (1 - share) * self.average + share * self.boxes.weights(self.point)

    def _gaps(self) -> Floats:
        w = self.boxes.weights(self.point)
        rivals = [w, self.average] if self.sweeps > RECENCY else [w]
        scores = np.split(self.boxes.scores(np.vstack(rivals)), len(rivals))
        for rival, its_scores in zip(rivals, scores, strict=True):
            self.best = self.best.challenge(self.boxes, rival, its_scores)
        self.scores = scores[0]
        gaps: Floats = np.maximum(self.best.objective - self.boxes.dual(self.point), 0)
        return gaps
