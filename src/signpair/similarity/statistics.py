"""Karlin-Altschul statistics: bit scores and E-values of local alignment scores."""

from dataclasses import dataclass

from signpair.similarity.scoring import Scoring


@dataclass(frozen=True)
class KarlinAltschul:
    """E = k m n exp(-lam S)"""

    lam: float
    k: float


def karlin_altschul(scoring: Scoring) -> KarlinAltschul | None:
    """The constants of a scoring scheme, or None if it has no E-values."""
    return KarlinAltschul(0.267, 0.041) if scoring == Scoring() else None
