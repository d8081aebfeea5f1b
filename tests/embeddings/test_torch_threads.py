"""Embedding uses the threads that it is given, and leaves the caller's torch as it was."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch

from families import random_protein
from signpair import load_model
from signpair.data.proteins import Proteins
from signpair.sources.embeddings import Embeddings
from signpair.sources.esm.transformer import Transformer

SEQUENCES = [random_protein(np.random.default_rng(seed), 50) for seed in range(4)]


@pytest.fixture(scope="module")
def model():
    return load_model(Path(__file__).with_name("format_2") / "model.signpair")


@pytest.mark.parametrize("threads", [1, 2])
def test_the_callers_number_of_threads_is_restored(model, threads, monkeypatch):
    monkeypatch.setattr(Embeddings, "batch", 50)
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        model.predict(dict(zip("abcd", SEQUENCES, strict=True)), threads=threads)
        with ThreadPoolExecutor(1) as later:
            assert torch.get_num_threads() == later.submit(torch.get_num_threads).result() == 3
    finally:
        torch.set_num_threads(before)


def test_a_jobs_threads_embed_side_by_side_on_one_core_each(model, monkeypatch):
    (source,) = (source for source in model.sources.values() if isinstance(source, Embeddings))
    alone = source.search_to_save(Proteins.of(SEQUENCES), threads=1)
    meeting, states = threading.Barrier(2, timeout=60), Transformer.states

    def states_after_meeting(*arguments):
        meeting.wait()
        assert torch.get_num_threads() == 1
        return states(*arguments)

    monkeypatch.setattr(Transformer, "states", states_after_meeting)
    together = source.search_to_save(Proteins.of(SEQUENCES), threads=2)
    np.testing.assert_allclose(together, alone, atol=1e-4)
