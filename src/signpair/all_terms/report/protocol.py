"""What ran with `categories: all`, for the methods section."""

from signpair.evaluation.split import MOST_HELD_OUT
from signpair.report.provenance import Provenance, settings_in_force
from signpair.report.run import Run

# Only chosen categories read these keys.
UNUSED_SETTINGS = (
    "features",
    "methods",
    "solver",
    "kernel_learning",
    "evaluation.repeats",
    "evaluation.folds",
    "evaluation.lambda_n",
    "prediction.share",
)


def provenance(run: Run) -> Provenance:
    """Describe the one split that ran, which may hold out less than the config asks for."""
    settings = settings_in_force(run, UNUSED_SETTINGS)
    evaluation = settings["evaluation"]
    evaluation["test_fraction"] = min(evaluation["test_fraction"], MOST_HELD_OUT)
    return Provenance(run, settings, ["Fmax (CAFA)", "Weighted Fmax and Smin"])
