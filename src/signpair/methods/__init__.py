"""The table of methods. The config, the report, the resources and the model file all read it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from signpair.registry import Property


class MethodKey(NamedTuple):
    """One method on one source: the keys of a row in the tables."""

    source: str
    features: str
    method: str


ALL_SOURCES, NO_FEATURES = "all", "none"
ENSEMBLE = MethodKey(ALL_SOURCES, NO_FEATURES, "ensemble")  # it learns from the methods' scores

FEATURE_MAPS: dict[str, Property | None] = {
    "log": "non_negative",
    "cosine": "self_scores",
    "identity": None,
}

# Each brackets the best lambda n on yeast. The scale of `identity` is the user's, so it is wide.
GRIDS = {
    "log": (30, 10, 3, 1, 0.3, 0.1),
    "cosine": (10, 3, 1, 0.3, 0.1, 0.03),
    "identity": (1e4, 1e3, 100, 10, 1, 0.1, 0.01),
    "kernel": (10, 3, 1, 0.3, 0.1),
    "kernel_logistic": (1, 0.3, 0.1, 0.03),
    "kernel_learning": (10, 1, 0.1),
}


@dataclass(frozen=True)
class Method:
    code: str  # its Predictor, as "module:class" in this package
    title: str
    summary: str  # for the report's glossary
    needs: Property | None = None
    by_default: bool = False  # evaluated on every source that suits it
    member: bool = False  # of the ensemble, likewise
    summed: bool = False  # explained by one part for the query, not one for each training protein
    left_out: bool = False  # no score rests on the protein's own label, so it needs no inner folds
    has_features: bool = False  # fitted once for each feature map, on that map's grid
    grid: str | None = None  # or else a key of GRIDS, if it has a lambda
    uses_solver: bool = False  # whether the `solver` settings reach it
    learns_kernel: bool = False  # from all sources at once, under the `kernel_learning` settings
    matrices: int = 0  # square ones of float64 that a fit holds, beside the scores
    slow_steps: bool = False  # an eigendecomposition in each, so `limits.kernel_learning` applies
    colour: str = "#777777"  # Okabe and Ito's, which readers with colour blindness can tell apart
    dashes: str = "-"


_SVM = Method(
    "svm:PairwiseSVM",
    "conventional SVM",
    "A support vector machine. It describes a protein by its similarity to every training protein,"
    " and learns a weight of either sign for each.",
    by_default=True,
    has_features=True,
    uses_solver=True,
    colour="#e69f00",
)
_REPAIRED = Method(
    "kernels:KernelMachine",
    "denoised SVM",
    "A kernel SVM on the similarities, once their negative eigenvalues have been repaired.",
    "self_scores",
    grid="kernel",
    matrices=6,
    colour="#56b4e9",
)
_LEARNT = Method(
    "kernels:KernelMachine",
    "REKL",
    "A kernel SVM that learns its kernel from all the sources of similarity together.",
    "self_scores",
    grid="kernel_learning",
    learns_kernel=True,
    matrices=14,
)

METHODS = {
    "conventional": _SVM,
    "sign_constrained": replace(
        _SVM,
        title="sign-constrained SVM",
        summary="An SVM in which the weight of a training protein in the category may not be"
        " negative, and that of any other may not be positive. The weights apply to centred"
        " similarities, so a higher raw score against a member need not raise the prediction.",
        member=True,
        colour="#0072b2",
    ),
    "vote": Method(
        "vote:Vote",
        "vote",
        "Similar training proteins vote with their labels; more significant hits count for more.",
        "evalues",
        by_default=True,
        member=True,
        colour="#009e73",
    ),
    "best_hit": Method(
        "best_hit:BestHit",
        "best hit",
        "How far the best hit in the category beats the best hit outside it.",
        "evalues",
        by_default=True,
        colour="#cc79a7",
    ),
    "denoise": _REPAIRED,
    "flip": replace(_REPAIRED, title="flipped SVM", dashes="--"),
    "shift": replace(_REPAIRED, title="shifted SVM", dashes=":"),
    "kernel_ridge": Method(
        "kernels:KernelMachine",
        "kernel ridge",
        "A regression of the labels that gives similar proteins similar scores.",
        "self_scores",
        grid="kernel",
        matrices=3,
        colour="#d55e00",
        dashes="--",
    ),
    "kernel_logistic": Method(
        "kernels:KernelMachine",
        "kernel logistic regression",
        "Gives similar proteins similar odds of being in the category.",
        "self_scores",
        grid="kernel_logistic",
        uses_solver=True,
        matrices=3,
        colour="#d55e00",
    ),
    "capped_logistic": Method(
        "capped:CappedLogistic",
        "capped logistic regression",
        "Kernel logistic regression that raises a category's odds about sevenfold at most.",
        "self_scores",
        summed=True,
        grid="kernel_logistic",
        uses_solver=True,
        matrices=3,
        colour="#d55e00",
        dashes=":",
    ),
    "partner_vote": Method(
        "partners:PartnerVote",
        "partners' vote",
        "Training proteins that are close in the network vote with their labels. Direct partners"
        " count for most, and hubs for little.",
        "partners",
        left_out=True,
        colour="#56b4e9",
        dashes="-.",
    ),
    "eskl": replace(_LEARNT, title="ESKL", slow_steps=True),
    "emkl": replace(_LEARNT, title="EMKL", slow_steps=True, dashes="--"),
    "rekl": replace(_LEARNT, dashes=":"),
}
