"""Seconds for one fit of each kernel estimator, by the number of training items, on one thread.

The similarities are Gaussian kernels of made-up points, plus symmetric noise. Kernel learning gets
two of them. A method drops out once a fit takes over ten seconds.
"""

import argparse
from functools import partial

import numpy as np
from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import rbf_kernel

from benchmarks.shared.measure import best_time, markdown_table
from signpair import KernelLearningSVC, KernelRidgeClassifier, RepairedKernelSVC

LEARNING_METHODS = ["eskl", "emkl", "rekl"]
SIZES = (250, 500, 1000, 2000, 4000)
PATIENCE, NOISE = 10, 0.05
MODELS = {"denoise": RepairedKernelSVC(), "kernel_ridge": KernelRidgeClassifier()} | {
    method: KernelLearningSVC(method, max_samples=max(SIZES)) for method in LEARNING_METHODS
}


def similarity(X: np.ndarray) -> np.ndarray:
    noise = np.random.default_rng(0).normal(scale=NOISE, size=(len(X), len(X)))
    return rbf_kernel(X) + (noise + noise.T) / 2


def seconds_by_size(method: str) -> list[float | str]:
    seconds = []
    for size in SIZES:
        X, y = make_classification(size, 20, n_informative=10, weights=[0.9], random_state=0)
        views = np.hsplit(X, 2)
        S = np.dstack(list(map(similarity, views))) if method in LEARNING_METHODS else similarity(X)
        seconds.append(best_time(partial(MODELS[method].fit, S, y), repeats=1 + (size == SIZES[0])))
        if seconds[-1] > PATIENCE:
            break
    return seconds + [""] * (len(SIZES) - len(seconds))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rows = ([method, *seconds_by_size(method)] for method in MODELS)
    print(markdown_table(["Method", *(f"{size:,}" for size in SIZES)], rows))


if __name__ == "__main__":
    main()
