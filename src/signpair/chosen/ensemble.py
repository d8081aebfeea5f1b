"""The ensemble: logistic regression with non-negative weights on its members' scores.

With networks, what a protein's scores mean depends on its network status, so each status has an
ensemble. A new protein gets what the other sources would have given alone. One of the dataset's
proteins without a labelled partner gets that too, but shifted, since having none is evidence. For
those with partners the sources are weighed anew.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.chosen.fit import Fit
from signpair.errors import require
from signpair.methods import METHODS, MethodKey
from signpair.methods.predictor import prior_log_odds
from signpair.model.classifier import LINKED, NEW, UNLINKED
from signpair.model.regression import (
    LEAST_SLOPE,
    SETTINGS,
    chord,
    fit_shifts,
    linked_weights,
    regress,
)
from signpair.settings import SolverSettings
from signpair.solvers.problem import Settings

CENTRE = 0.6  # how far above the prior, in log-odds, evidence counts for most
BEND = 1.5  # the distance from there, beyond which it counts for less

# Each member's constants (n_needed,) and parts (n_needed, n_training), for the terms needed.
Explained = Sequence[tuple[Floats, Floats]]
Regress = Callable[[Floats, Bools, Bools], tuple[Floats, float, float]]


@dataclass(frozen=True, eq=False)
class Sharing:
    weights: Floats  # (n_terms, n_terms) on each term's own log-odds
    intercepts: Floats  # (n_terms,)


@dataclass(frozen=True, eq=False)
class Calibration:
    """A rising curve for each term: slope * asinh((log-odds - centre) / bend) + intercept.

    The members' scores grow without bound with similarity, but even a close homologue's label is
    right only so often. So a straight line is too sure of the strongest evidence.
    """

    centres: Floats  # (n_terms,)
    slopes: Floats
    intercepts: Floats
    bend: float

    def __call__(self, log_odds: Floats, terms: Ints | slice = slice(None)) -> Floats:
        """`log_odds` is (n_terms, n_proteins)."""
        bent = _bent(log_odds, self.centres[terms], self.bend)
        return np.asarray(self.slopes[terms, None] * bent + self.intercepts[terms, None])

    def explain(self, baselines: Floats, parts: Floats, terms: Ints) -> tuple[Floats, Floats]:
        gains = parts.sum(axis=1, keepdims=True)
        bent, slopes = chord(partial(self, terms=terms), baselines[:, None], gains)
        return bent.ravel(), parts * slopes


@dataclass(frozen=True, eq=False)
class Ensemble:
    """One ensemble serves the terms that share their training proteins.

    A term's own log-odds is its intercept + <its weights, its members' scores>. Sharing then mixes
    those of all terms, and calibration bends each.
    """

    weights: Floats  # (n_terms, n_members)
    intercepts: Floats  # (n_terms,)
    gaps: Floats  # (n_terms,) the largest of its regressions
    sharing: Sharing | None = None
    calibration: Calibration | None = None  # Models of format 1 have none.

    @classmethod
    def fit(
        cls,
        out_of_fold: Floats,
        labels: Bools,
        share: bool = False,
        settings: Settings = SETTINGS,
        counts: Floats | None = None,
    ) -> Self:
        """`out_of_fold` is (n_terms, n_members, n_training), `labels` (n_terms, n_training).

        `counts` (n_training,) says how much each protein weighs, if not 1.
        """
        fit = partial(regress, settings=settings, counts=counts)
        ensemble = cls(*_regress_each(out_of_fold, labels, fit))
        if share and len(labels) > 1:
            ensemble = ensemble._shared(out_of_fold, labels, fit)
        return ensemble._calibrated(out_of_fold, labels, fit)

    def log_odds(self, scores: Floats) -> Floats:
        """Combine scores (n_terms, n_members, n_proteins) into log-odds (n_terms, n_proteins)."""
        sums = self.intercepts[:, None] + (self.weights[..., None] * scores).sum(axis=1)
        if self.sharing:
            sums = self.sharing.intercepts[:, None] + self.sharing.weights @ sums
        return self.calibration(sums) if self.calibration else np.asarray(sums)

    def needed(self, terms: Ints) -> Ints:
        """Return the terms whose members' scores decide the log-odds of these terms."""
        return np.arange(len(self.weights)) if self.sharing else terms

    def gains(self, members: Explained, terms: Ints) -> Floats:
        """Return what each member adds to the baseline before calibration, (n_members, n_terms)."""
        gains = self.weights[self.needed(terms)].T * [parts.sum(axis=1) for _, parts in members]
        return np.asarray(gains @ self.sharing.weights[terms].T if self.sharing else gains)

    def explain(self, members: Explained, terms: Ints) -> tuple[Floats, Floats]:
        """Split the log-odds into baselines (n_terms,) and parts (n_terms, n_training)."""
        needed = self.needed(terms)
        weighted = list(zip(self.weights[needed].T, members, strict=True))
        baselines = self.intercepts[needed] + sum(w * constants for w, (constants, _) in weighted)
        parts = np.asarray(sum(w[:, None] * member_parts for w, (_, member_parts) in weighted))
        if self.sharing:
            baselines = (self.sharing.intercepts + self.sharing.weights @ baselines)[terms]
            parts = (self.sharing.weights @ parts)[terms]
        if self.calibration:
            return self.calibration.explain(baselines, parts, terms)
        return baselines, parts

    def check(self, n_terms: int, n_members: int) -> None:
        check_array(self.weights, "f", n_terms, n_members)
        check_array(self.intercepts, "f", n_terms)
        require(self.weights.min() >= 0, "a member's weight is negative")
        if self.sharing:
            check_array(self.sharing.weights, "f", n_terms, n_terms)
            check_array(self.sharing.intercepts, "f", n_terms)
        if curves := self.calibration:
            for array in (curves.centres, curves.slopes, curves.intercepts):
                check_array(array, "f", n_terms)
            require(min(curves.slopes.min(), curves.bend) > 0, "a calibration does not rise")

    def _shared(self, out_of_fold: Floats, labels: Bools, fit: Regress) -> Self:
        log_odds, identity = self.log_odds(out_of_fold), np.eye(len(labels), dtype=bool)
        fits = (fit(log_odds, y, is_own) for y, is_own in zip(labels, identity, strict=True))
        weights, intercepts, gaps = map(np.array, zip(*fits, strict=True))
        return replace(self, gaps=np.maximum(gaps, self.gaps), sharing=Sharing(weights, intercepts))

    def _calibrated(self, out_of_fold: Floats, labels: Bools, fit: Regress) -> Self:
        centres = CENTRE + prior_log_odds(labels)
        bent = _bent(self.log_odds(out_of_fold), centres, BEND)
        slopes, intercepts, gaps = _regress_each(bent[:, None], labels, fit)
        calibration = Calibration(
            centres, np.maximum(slopes.ravel(), LEAST_SLOPE), intercepts, BEND
        )
        return replace(self, gaps=np.maximum(gaps, self.gaps), calibration=calibration)


def of_networks(members: Sequence[MethodKey]) -> Bools:
    """Say for each member whether it reads a network."""
    return np.array([METHODS[key.method].needs == "partners" for key in members])


def status_of(scores: Floats, networks: Bools) -> Ints:
    """Tell the status of the dataset's proteins from scores (n_terms, n_members, n_proteins)."""
    if not networks.any():
        return np.full(scores.shape[2], NEW)
    return np.where(scores[:, networks].any(axis=(0, 1)), LINKED, UNLINKED)


def fit_ensembles(
    fits: Sequence[Fit], networks: Bools, labels: Bools, share: bool, solver: SolverSettings
) -> list[Ensemble]:
    """Fit an ensemble for each network status, on the members' out-of-fold scores.

    `networks` says which members are those of a network. Without any there is only one ensemble.
    `labels` is (n_terms, n_training).
    """
    scores = np.stack([fit.out_of_fold for fit in fits], axis=1)
    with threadpool_limits(1):  # a BLAS's sums depend on its number of threads
        return fit_by_status(scores, networks, labels, share, Settings(solver.tol, solver.max_iter))


def fit_by_status(
    scores: Floats, networks: Bools, labels: Bools, share: bool, settings: Settings
) -> list[Ensemble]:
    """`scores` is (n_terms, n_members, n_training)."""
    for_new = Ensemble.fit(scores * ~networks[:, None], labels, share, settings)
    if not networks.any():
        return [for_new]
    linked = status_of(scores, networks) == LINKED
    for_linked = Ensemble.fit(scores, labels, share, settings, linked_weights(linked))
    return [
        for_new,
        _shifted(for_new, scores[..., ~linked], labels[:, ~linked]),
        _shifted(for_linked, scores[..., linked], labels[:, linked]),
    ]


def log_odds_by_status(ensembles: Sequence[Ensemble], scores: Floats, statuses: Ints) -> Floats:
    """Score each protein by the ensemble of its network status. Returns (n_terms, n_proteins)."""
    return np.asarray(np.choose(statuses, [ensemble.log_odds(scores) for ensemble in ensembles]))


def _shifted(ensemble: Ensemble, scores: Floats, labels: Bools) -> Ensemble:
    assert ensemble.calibration
    curves, terms = ensemble.calibration, np.arange(len(labels)).repeat(labels.shape[1])
    shifts = fit_shifts(ensemble.log_odds(scores).ravel(), labels.ravel(), terms, len(labels))
    return replace(ensemble, calibration=replace(curves, intercepts=curves.intercepts + shifts))


def _bent(log_odds: Floats, centres: Floats, bend: float) -> Floats:
    return np.asarray(np.arcsinh((log_odds - centres[:, None]) / bend))


def _regress_each(scores: Floats, labels: Bools, fit: Regress) -> tuple[Floats, Floats, Floats]:
    """Regress each term on its own scores alone."""
    is_own = np.ones(scores.shape[1], dtype=bool)
    fits = (fit(s, y, is_own) for s, y in zip(scores, labels, strict=True))
    weights, intercepts, gaps = map(np.array, zip(*fits, strict=True))
    return weights, intercepts, gaps
