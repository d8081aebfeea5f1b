"""The table of methods that score proteins from one source."""

from functools import partial

from signpair.models.homology import BestHit, Vote
from signpair.models.method import Method
from signpair.models.svm import fit_svms

METHODS: dict[str, Method] = {
    "conventional": partial(fit_svms, constrained=False),
    "sign_constrained": partial(fit_svms, constrained=True),
    "vote": Vote.fit,
    "best_hit": BestHit.fit,
}
