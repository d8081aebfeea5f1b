"""The mean AUCs that Tajima et al. (2021) published, beside this run's."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from signpair.chosen.report.results import PAPERS_METHODS, Results, select
from signpair.report.run import Run, as_read

PROTEINS = 3583
GRID = (1e-6, 1e-4, 1e-2, 1, 100)  # lambda n
# Their Table 1 gives the conventional SVM, and then the sign-constrained one. The paper only
# numbers the classes, so the names are those of MIPS's catalogue.
TABLE_1 = {
    "metabolism": (0.731, 0.749),
    "energy": (0.681, 0.756),
    "cell cycle and DNA processing": (0.735, 0.758),
    "transcription": (0.745, 0.768),
    "protein synthesis": (0.709, 0.784),
    "protein fate": (0.625, 0.692),
    "cellular transport": (0.628, 0.702),
    "cell rescue and defence": (0.664, 0.733),
    "interaction with the environment": (0.603, 0.681),
    "cell fate": (0.712, 0.739),
    "control of cellular organisation": (0.523, 0.561),
    "transport facilitation": (0.894, 0.905),
}
# These are the means of the columns of their Table 2, in the same order.
TABLE_2 = ((0.688, 0.735), (0.688, 0.735), (0.688, 0.735), (0.678, 0.728), (0.561, 0.671))


class Published(NamedTuple):
    """Each table has two columns for the paper, then two for each source and feature map."""

    titles: list[str]
    by_class: pd.DataFrame  # by the paper's class and the name of our category
    by_lambda: pd.DataFrame
    proteins: int
    deviations: list[str]  # of the settings from the paper's protocol

    @classmethod
    def beside(cls, run: Run, results: Results) -> "Published | None":
        if not run.dataset.published:
            return None
        pairs = [svms for svms in results.svms.values() if len(svms) == len(PAPERS_METHODS)]
        svms = [svm for pair in pairs for svm in pair]
        keys = [
            as_read(category if isinstance(category, str) else category.name)
            for category in run.dataset.categories or ()
        ]
        ours = [select(results.roc, svm).set_index("category")["auc_mean"] for svm in svms]
        paths = [select(results.roc_by_lambda, svm).groupby("lambda_n")["auc_mean"] for svm in svms]
        classes = list(zip(TABLE_1, (results.names.get(key, key) for key in keys), strict=True))
        by_class = np.column_stack([[*TABLE_1.values()], *(aucs.reindex(keys) for aucs in ours)])
        by_lambda = np.column_stack([TABLE_2, *(path.mean().reindex(GRID) for path in paths)])
        return cls(
            ["Published", *(results.detail(pair[0]) for pair in pairs)],
            pd.DataFrame(by_class, pd.MultiIndex.from_tuples(classes)),
            pd.DataFrame(by_lambda, list(GRID)),
            PROTEINS,
            _deviations(run, results),
        )


def _deviations(run: Run, results: Results) -> list[str]:
    evaluation = run.config.evaluation
    halves = evaluation.split == "random" and evaluation.test_fraction == 0.5
    kept = {
        "the number of splits": results.splits == 10,
        "how the proteins are split": halves,
        "the number of folds": evaluation.folds == 5,
        "the grid of λ": set(results.roc_by_lambda["lambda_n"]) == set(GRID),
    }
    return [name for name, is_kept in kept.items() if not is_kept]
