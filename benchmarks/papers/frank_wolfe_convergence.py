"""Frank-Wolfe against projected gradient, by iteration (Tajima et al. 2021, section 7.1)."""

import numpy as np

from benchmarks.shared import datasets, figures
from benchmarks.shared.measure import markdown_table
from signpair.solvers.problem import Problem, Settings
from signpair.solvers.registry import choose_solver

DATASETS = [datasets.cora, datasets.mnist]
LAMBDA_N = [1.0, 1e-2, 1e-4, 1e-6]
SOLVERS = ["projected_gradient", "frank_wolfe_plain", "frank_wolfe"]
SETTINGS = Settings(tol=1e-5, max_iter=100)


def main():
    folder = datasets.data_folder(__doc__)
    figure, axes = figures.panels(len(DATASETS), len(LAMBDA_N), sharex=True, sharey=True)
    rows = []
    for load, panels in zip(DATASETS, axes, strict=True):
        X, y = load(folder)
        signs = datasets.random_signs(X.shape[1])
        for lam_n, panel in zip(LAMBDA_N, panels, strict=True):
            errors = error_curves(Problem(X, y, np.ones(len(y)), signs, lam_n / len(y)))
            for name, curve in zip(SOLVERS, errors, strict=True):
                panel.loglog(np.arange(len(curve)) + 1, curve, label=name)
            panel.set_title(f"{load.__name__}, λn = {lam_n:g}", fontsize="medium")
            rows.append([load.__name__, lam_n, *(curve[-1] for curve in errors), len(errors[-1])])
    figures.save(figure, "frank-wolfe-convergence", "Iteration", "Bound on the objective error")
    print(markdown_table(["Data", "lambda n", *SOLVERS, "Its iterations"], rows))


def error_curves(problem):
    """Return each solver's lowest objective so far, minus the highest dual value of any."""
    histories = [
        np.array(choose_solver(name, "hinge")(problem, SETTINGS).history) for name in SOLVERS
    ]
    objectives, gaps = np.vstack(histories).T
    lower_bound = np.nanmax(objectives - gaps)
    return [np.minimum.accumulate(history[:, 0]) - lower_bound for history in histories]


if __name__ == "__main__":
    main()
