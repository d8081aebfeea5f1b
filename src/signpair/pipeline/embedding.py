"""Embedding jobs. The blocks fill the cache, and the source's matrix is gathered from it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from signpair.embeddings.cache import Cache
from signpair.embeddings.checkpoint import find_checkpoint
from signpair.embeddings.recipe import Recipe
from signpair.files import StrPath, atomic_write, write_text
from signpair.inputs.log import InputLog
from signpair.pipeline import store
from signpair.pipeline.reading import SourceFacts
from signpair.sources import Traits


def find_model(source: Mapping[str, Any], facts_path: StrPath) -> None:
    checkpoint, log = find_checkpoint(source["embeddings"]), InputLog()
    recipe = Recipe.of(source, checkpoint)
    reason = f"layers of the language model with sha256 {recipe.sha256[:16]}"
    used = [f"{' and '.join(recipe.pooling)} of layers {' '.join(map(str, recipe.layers))}"]
    log.add(source["embeddings"], "read", reason, len(recipe.layers), used)
    traits = Traits("embeddings", non_negative=True, self_scores=True, evalues=False)
    store.save(SourceFacts(source["name"], traits, log, recipe, checkpoint.size), facts_path)


def embed(
    inputs_path: StrPath, facts_path: StrPath, cache_folder: StrPath, marker_path: StrPath
) -> None:
    sequences, _, cache = _open(inputs_path, facts_path, cache_folder)
    block, blocks = map(int, Path(marker_path).name.split("-of-"))
    for sequence in tqdm(sequences[block - 1 :: blocks], unit=" proteins", mininterval=10):
        cache.pooled(sequence)
    write_text(marker_path, "")


def gather(
    inputs_path: StrPath, facts_path: StrPath, cache_folder: StrPath, matrix_path: StrPath
) -> None:
    sequences, recipe, cache = _open(inputs_path, facts_path, cache_folder)
    width = len(recipe.vector(cache.pooled(sequences[0])))
    vectors = (recipe.vector(cache.pooled(sequence)) for sequence in sequences)
    with atomic_write(matrix_path) as stream:
        np.save(stream, np.fromiter(vectors, (np.float32, width), len(sequences)))


def _open(
    inputs_path: StrPath, facts_path: StrPath, cache_folder: StrPath
) -> tuple[list[str], Recipe, Cache]:
    recipe = store.load(facts_path).recipe
    cache = Cache(Path(cache_folder), recipe.checkpoint())
    return store.load(inputs_path).proteins.sequences, recipe, cache
