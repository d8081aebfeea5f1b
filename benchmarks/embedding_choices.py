"""How the defaults for embeddings were chosen: by the inner folds of the first split alone.

It takes the results of a run with that model, and prints the mean out-of-fold AUC of kernel ridge
for other layers, poolings and kernels, and for other penalties on sharing between categories.
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.metrics import roc_auc_score

import proteomes
from measure import markdown_table
from runs import load_work
from signpair.embeddings.cache import Cache
from signpair.embeddings.checkpoint import find_checkpoint
from signpair.embeddings.recipe import Recipe
from signpair.models import embedded, ensemble
from signpair.models.kernels import kernel_ridges


def out_of_fold(vectors, labels, fold):
    scores = np.empty(labels.shape)
    for held in (fold == number for number in np.unique(fold)):
        reference = embedded.Reference.fit(vectors[~held])
        training, rows = (reference.compare(vectors[side]).scores for side in (~held, held))
        fits = kernel_ridges(training, labels[:, ~held], [1])
        scores[:, held] = [rows @ weights + intercept for weights, intercept in fits]
    return scores


def stacked(scores, labels, fold, share):
    """The ensemble of one member, cross-validated over the same folds."""
    log_odds = np.empty(labels.shape)
    for held in (fold == number for number in np.unique(fold)):
        fitted = ensemble.Ensemble.fit(scores[:, None, ~held], labels[:, ~held], 0.7, share)
        log_odds[:, held] = fitted.log_odds(scores[:, None, held])
    return log_odds


def trials(pooled, checkpoint, labels, fold):
    def scores(**source):
        recipe = Recipe.of(source, checkpoint)
        return out_of_fold(np.array([recipe.vector(each) for each in pooled]), labels, fold)

    yield "the default", (usual := scores())
    yield "the last layer", scores(layers=[checkpoint.layers])
    yield "all layers", scores(layers=range(1, checkpoint.layers + 1))
    yield "max pooling", scores(pooling=["max"])
    yield "mean and max pooling", scores(pooling=["mean", "max"])
    for sharpness in (3, 7):
        with patch.object(embedded, "SHARPNESS", sharpness):
            yield f"sharpness {sharpness}", scores()
    yield "stacked, no sharing", stacked(usual, labels, fold, share=False)
    for penalty in (10, 100, 1000):
        with patch.object(ensemble, "SHARING_PENALTY", penalty):
            yield f"stacked, sharing at {penalty}", stacked(usual, labels, fold, share=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="such as results/yeast")
    parser.add_argument("--model", choices=proteomes.MODELS, default="8M")
    args = parser.parse_args()
    (cohort,) = load_work(args.results, "design").cohorts
    sequences, split = load_work(args.results, "inputs").proteins.sequences, cohort.splits[1]
    checkpoint = find_checkpoint(proteomes.MODELS[args.model])
    cache, labels = (
        Cache(args.results.parent / ".embeddings", checkpoint),
        cohort.labels(split.train),
    )
    found = trials(
        [cache.pooled(sequences[i]) for i in split.train], checkpoint, labels, split.fold
    )
    rows = ((name, float(roc_auc_score(labels.T, scores.T))) for name, scores in found)
    print(markdown_table(["Choice", args.model], rows))


if __name__ == "__main__":
    main()
