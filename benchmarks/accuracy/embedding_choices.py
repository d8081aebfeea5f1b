"""How the defaults for embeddings were chosen: by the inner folds of the first split alone.

It takes the results of a run with Smith-Waterman and that model. For each choice it prints the mean
AUC in the folds, of the embeddings' member alone and of its ensemble with Smith-Waterman's members.
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.shared import proteomes
from benchmarks.shared.measure import markdown_table
from benchmarks.shared.work_files import (
    embedding_cache,
    load_proteins,
    load_splits,
    out_of_fold_scores,
)
from signpair.chosen.ensemble import Ensemble
from signpair.data.vectors import SHARPNESS, Vectors
from signpair.evaluation.auc import auc
from signpair.inputs.log import InputLog
from signpair.model import regression
from signpair.solvers.kernel_machines import kernel_logistics, kernel_ridges
from signpair.sources import EmbeddingSettings, embeddings
from signpair.sources.esm.cache import Cache
from signpair.sources.esm.checkpoint import find_checkpoint
from signpair.sources.source import Context

ALIGNED_MEMBERS = ("log.sign_constrained", "cosine.sign_constrained", "none.vote")


class Folds:
    def __init__(self, results: Path) -> None:
        ((_, split, self.labels),) = load_splits(results).in_repeat(1)
        self.proteins = load_proteins(results).take(split.train)
        self.masks = [split.fold == fold for fold in np.unique(split.fold)]
        self.aligned = [
            out_of_fold_scores(results, f"smith_waterman.{fit}") for fit in ALIGNED_MEMBERS
        ]

    def member(self, vectors, machines=kernel_logistics, lambda_n=0.1, sharpness=SHARPNESS):
        scores = np.empty(self.labels.shape)
        similarities = Vectors.of(
            self.proteins, vectors, self.proteins, lambda: vectors, sharpness=sharpness
        )
        for held in self.masks:
            take = similarities.against(np.flatnonzero(~held))
            training, rows = (take(np.flatnonzero(side)).scores for side in (~held, held))
            fits = machines(training, self.labels[:, ~held], [lambda_n])
            scores[:, held] = [rows @ fit.weights + fit.intercept for fit in fits]
        return scores

    def aucs(self, member, share=False):
        scores, stacked = np.stack([*self.aligned, member], axis=1), np.empty(self.labels.shape)
        for held in self.masks:
            fitted = Ensemble.fit(scores[..., ~held], self.labels[:, ~held], share)
            stacked[:, held] = fitted.log_odds(scores[..., held])
        return f"{self._mean_auc(member):.3f} / {self._mean_auc(stacked):.3f}"

    def _mean_auc(self, scores):
        pairs = zip(self.labels, scores, strict=True)
        return np.mean([auc(y[held], row[held]) for y, row in pairs for held in self.masks])


def trials(folds, pooled, checkpoint):
    def vectors(**keys):
        settings = EmbeddingSettings(name="esm", embeddings=str(checkpoint.folder), **keys)
        context = Context(folds.proteins, None, None, InputLog(), None)
        return embeddings.Embeddings.open(settings, context).select(pooled)

    yield "The default", folds.aucs(usual := folds.member(vectors()))
    yield "Kernel ridge", folds.aucs(folds.member(vectors(), kernel_ridges, 3))
    recipes = {
        "The last layer": {"layers": [checkpoint.layers]},
        "All layers": {"layers": [*range(1, checkpoint.layers + 1)]},
        "Max pooling": {"pooling": ["max"]},
        "Mean and max pooling": {"pooling": ["mean", "max"]},
    }
    for name, recipe in recipes.items():
        yield name, folds.aucs(folds.member(vectors(**recipe)))
    for sharpness in (1, 5):
        yield f"Sharpness {sharpness}", folds.aucs(folds.member(vectors(), sharpness=sharpness))
    for penalty in (10, 100, 1000):
        with patch.object(regression, "SHARING_PENALTY", penalty):
            yield f"Sharing, penalty {penalty}", folds.aucs(usual, share=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="such as results/yeast")
    parser.add_argument("--model", choices=proteomes.MODELS, default="8M")
    args = parser.parse_args()
    folds = Folds(args.results)
    checkpoint = find_checkpoint(proteomes.MODELS[args.model])
    cache = Cache(embedding_cache(args.results), checkpoint, "auto")
    pooled = cache.pooled(folds.proteins.sequences)
    print(markdown_table(["Choice", args.model], trials(folds, pooled, checkpoint)))


if __name__ == "__main__":
    main()
