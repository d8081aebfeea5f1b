"""Frank-Wolfe with corrective steps: the default solver.

An iteration is one step of the paper's Algorithm 1, then some coordinate sweeps. The sweeps only
raise D, so the paper's bound on the number of iterations still holds. They grow in number, to keep
the cost of the gap small on hard problems without wasting sweeps on easy ones.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from signpair.arrays import Bools, Floats
from signpair.solvers.box import Boxes, Point
from signpair.solvers.corrective import Corrector, active_rows
from signpair.solvers.incumbent import Incumbent
from signpair.solvers.problem import Problem, Progress, Settings, Solution

MAX_SWEEPS = 40


def solve(problem: Problem, settings: Settings, start: Solution | None = None) -> Solution:
    boxes = Boxes.stack([problem])
    point = boxes.starting_point(start)
    return _ascend(boxes, point, boxes.scores(boxes.weights(point)), settings)[0]


def follow_path(
    problems: Sequence[Problem], lams: Sequence[float], settings: Settings
) -> list[list[Solution]]:
    """Solve problems on one matrix in shared passes, at each lambda in turn in place of their own.

    Each gets the solutions that it would get alone, and starts from the best multiple of its last.
    """
    path: list[list[Solution]] = []
    boxes = Boxes.stack(problems)
    point, scores = boxes.origin(), np.zeros(boxes.targets.shape)
    for lam in lams:
        # v and the scores are only scaled, so the start costs no pass.
        growth = boxes.lam_n[:, None] / (lam * boxes.n)
        boxes = replace(boxes, lam_n=np.full(len(problems), lam * boxes.n))
        share = boxes.best_steps(boxes.origin(), Point(point.a, growth * point.v))
        point, scores = Point(share * point.a, share * growth * point.v), share * growth * scores
        path.append(_ascend(boxes, point, scores, settings))
    return path


def _ascend(boxes: Boxes, point: Point, scores: Floats, settings: Settings) -> list[Solution]:
    """Solve from a point and the scores of its weights, and leave their last values in both."""
    ascent = _Ascent(boxes, point, scores, settings.seed)
    running = np.arange(len(scores))
    histories: list[list[Progress]] = [[] for _ in running]
    weights = np.empty((len(running), boxes.d))
    for iteration in range(1, settings.max_iter + 1):
        gaps = ascent.iterate(sweeps=min(max(2 * iteration - 2, 1), MAX_SWEEPS))
        for index, *progress in zip(running, ascent.best.objective, gaps, strict=True):
            histories[index].append(Progress(*map(float, progress)))
        finished = (gaps <= settings.tol) | (iteration == settings.max_iter)
        if finished.any():
            done, running = running[finished], running[~finished]
            point.a[done], point.v[done] = ascent.point.select(finished)
            scores[done] = ascent.scores[finished]
            weights[done] = ascent.best.w[finished, : boxes.d]
            if finished.all():
                break
            ascent.keep(~finished)
    ends = zip(weights, point.a, histories, strict=True)
    return [Solution(w, a, history[-1].gap, len(history), history) for w, a, history in ends]


class _Ascent:
    """The state of the problems that are still running."""

    def __init__(self, boxes: Boxes, point: Point, scores: Floats, seed: int) -> None:
        self.boxes, self.point, self.scores = boxes, point, scores
        self.corrector = Corrector(boxes, seed)
        self.best = Incumbent.zero(boxes)

    def iterate(self, sweeps: int) -> Floats:
        """Take one Frank-Wolfe step and its corrections. Returns the duality gaps."""
        boxes, corrector = self.boxes, self.corrector
        active = active_rows(boxes, self.point, self.scores)
        self.point = boxes.frank_wolfe_step(self.point, self.scores)
        if sweeps == MAX_SWEEPS:  # a hard problem needs every digit, and v made afresh
            self.point = boxes.point(corrector.sweep(boxes, self.point, active, sweeps).a)
        else:
            self.point = corrector.sweep_quickly(boxes, self.point, active, sweeps)
        return self._gaps()

    def keep(self, running: Bools) -> None:
        self.boxes, self.point = self.boxes.select(running), self.point.select(running)
        self.scores, self.best = self.scores[running], self.best.select(running)
        self.corrector.keep(running)

    def _gaps(self) -> Floats:
        candidates = [self.boxes.weights(self.point), *self.corrector.averages()]
        scores = np.split(self.boxes.scores(np.vstack(candidates)), len(candidates))
        for candidate, its_scores in zip(candidates, scores, strict=True):
            self.best = self.best.challenge(self.boxes, candidate, its_scores)
        self.scores = scores[0]
        gaps: Floats = np.maximum(self.best.objective - self.boxes.dual(self.point), 0)
        return gaps
