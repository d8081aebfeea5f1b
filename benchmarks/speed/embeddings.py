"""Embedding on one core, beside transformers' own EsmModel with a protein at a time.

With --model, a trained model with embeddings also predicts the same proteins in float32 and in
bfloat16, as two machines would, and the differences of the probabilities are printed.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from transformers import AutoTokenizer, EsmModel

from benchmarks.shared import YEAST_PROTEINS, proteomes
from benchmarks.shared.measure import best_time, markdown_table
from benchmarks.shared.sequences import read_proteins
from signpair import load_model
from signpair.sources.embeddings import Embeddings
from signpair.sources.esm.checkpoint import find_checkpoint
from signpair.sources.esm.network import Network, windows


def peer(folder, sequences):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = EsmModel.from_pretrained(folder, add_pooling_layer=False).eval()
    batches = [tokenizer(w, return_tensors="pt").input_ids for s in sequences for w in windows(s)]

    @torch.inference_mode()
    def run():
        for batch in batches:
            model(batch, output_hidden_states=True)

    return run


def speeds(size: str, sequences: list[str]):
    checkpoint = find_checkpoint(proteomes.MODELS[size])
    runs = {"transformers": peer(checkpoint.folder, sequences)}
    for dtype in ("float32", "bfloat16"):
        runs[dtype] = partial(Network(checkpoint, dtype).pooled, sequences)
    rounds = [[best_time(run, 1) for run in runs.values()] for _ in range(3)]
    seconds = np.min(rounds, axis=0)
    for name, duration in zip(runs, seconds.tolist(), strict=True):
        yield size, name, sum(map(len, sequences)) / duration, seconds[0].item() / duration


def differences(path: str, queries: dict[str, str]) -> str:
    model, probabilities = load_model(path), []
    for dtype in ("float32", "bfloat16"):
        embeddings = {
            name: replace(source, dtype=dtype)
            for name, source in model.sources.items()
            if isinstance(source, Embeddings)
        }
        frame = replace(model, sources=model.sources | embeddings).predict(queries)
        probabilities.append(frame.set_index(["protein", "category"]).probability)
    gaps = (probabilities[0] - probabilities[1]).abs().dropna()
    return f"{len(gaps):,} probabilities: mean gap {gaps.mean():.5f}, largest {gaps.max():.4f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="*", choices=proteomes.MODELS, default=["8M"])
    parser.add_argument("--fasta", default=YEAST_PROTEINS)
    parser.add_argument("--proteins", type=int, default=40)
    parser.add_argument("--model", help="a model.signpair")
    args = parser.parse_args()
    proteins = read_proteins(args.fasta)
    chosen = proteins.take(np.random.default_rng(0).permutation(len(proteins))[: args.proteins])
    rows = [row for size in args.sizes for row in speeds(size, chosen.sequences)]
    print(markdown_table(["Model", "Run by", "Residues a second", "Speed-up"], rows))
    if args.model:
        print(differences(args.model, dict(zip(chosen.ids, chosen.sequences, strict=True))))


if __name__ == "__main__":
    main()
