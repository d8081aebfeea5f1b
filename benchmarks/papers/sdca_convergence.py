"""SDCA against Pegasos, by epoch (Kato et al. 2017, section 6.2)."""

import numpy as np

from benchmarks.shared import datasets, figures
from benchmarks.shared.measure import markdown_table
from signpair.solvers import pegasos, sdca
from signpair.solvers.problem import Problem, Settings

DATASETS = [datasets.w8a, datasets.phishing]
EPOCHS, SMOOTHING, PRECISION = 100, 0.01, 1e-9
RUNS = {
    "SDCA": (sdca.solve, Settings(PRECISION, EPOCHS)),
    "Pegasos, batches of 10": (pegasos.solve, Settings(max_iter=EPOCHS, batch_size=10)),
    "Pegasos, batches of 100": (pegasos.solve, Settings(max_iter=EPOCHS, batch_size=100)),
}


def main():
    folder = datasets.data_folder(__doc__)
    figure, (panels,) = figures.panels(1, len(DATASETS), sharey=True)
    rows = []
    for load, panel in zip(DATASETS, panels, strict=True):
        X, y = load(folder)
        n, signs = len(y), datasets.random_signs(X.shape[1])
        problem = Problem(X, y, np.ones(n), signs, 1 / n, "smoothed_hinge", SMOOTHING)
        last = sdca.solve(problem, Settings(PRECISION, 10_000)).history[-1]
        for name, (solve, settings) in RUNS.items():
            errors = np.array(solve(problem, settings).history)[:, 0] - (last.objective - last.gap)
            iterations = range(1, len(errors) + 1)
            epochs = np.cumsum([sdca.passes_in(i, n) if name == "SDCA" else 1 for i in iterations])
            errors, epochs = errors[epochs <= EPOCHS], epochs[epochs <= EPOCHS]
            panel.loglog(epochs, errors, label=name)
            rows.append([load.__name__, name, errors[0], errors[epochs <= 10][-1], errors[-1]])
        panel.set_title(load.__name__, fontsize="medium")
    figures.save(figure, "sdca-convergence", "Epoch", "Objective error")
    print(markdown_table(["Data", "Solver", "1 epoch", "10 epochs", "At the end"], rows))


if __name__ == "__main__":
    main()
