"""The source `search` with chosen categories, whose folds each see part of the reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from families import labelled_families
from signpair import smith_waterman
from signpair.align.scoring import Scoring
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.errors import InputError
from signpair.evaluation.families import find_families
from signpair.inputs.log import InputLog
from signpair.model.compare import compare
from signpair.settings import AlignmentSettings, SearchSettings
from signpair.sources import SourceSettings
from signpair.sources.search import Search
from signpair.sources.source import Context

PROTEINS = Proteins.of(labelled_families(classes=2, families=2, members=20)[0])


def opened(reference, **search):
    context = Context(
        reference, AlignmentSettings(), None, InputLog(), None, SearchSettings(**search)
    )
    return Search.open(SourceSettings(name="search"), context)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return compare("search", opened(PROTEINS, hits=4), 1, tmp_path_factory.mktemp("search"))


@given(st.integers(0, 10_000), st.sampled_from([2, 8, 30, 80]))
def test_held_out_proteins_are_masked_before_the_best_are_taken(stored, seed, size):
    random = np.random.default_rng(seed)
    training, rows = np.sort(random.permutation(80)[:size]), random.integers(0, 80, 6)
    found = stored.against(training)(rows).dense()
    alone = opened(PROTEINS.take(training), hits=4).search(PROTEINS.take(rows)).dense()
    np.testing.assert_array_equal(found, alone)
    assert (np.count_nonzero(found, axis=1) == min(4, size)).all()


def test_the_scores_are_exact_and_sparse(stored):
    cells = stored.scores.tocoo()
    assert cells.nnz == 4 * len(PROTEINS)
    np.testing.assert_array_equal(cells.data, smith_waterman(PROTEINS.sequences)[cells.coords])


def test_a_missing_diamond_is_named_at_once(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="diamond-aligner"):
        opened(PROTEINS, engine="diamond")


def test_sparse_scores_give_the_families_of_dense_ones(stored):
    everyone, own = np.arange(len(PROTEINS)), stored.reference_self_scores
    dense = Similarities(stored.dense(), PROTEINS, PROTEINS, own, own)
    found, expected = (find_families(each, everyone, 0.7) for each in (stored, dense))
    np.testing.assert_array_equal(found, expected)
    assert 4 < len(set(found)) < len(PROTEINS)


def test_costs_without_evalues_give_way_to_the_default_with_a_warning():
    context = Context(PROTEINS, AlignmentSettings(matrix="BLOSUM80"), None, log := InputLog(), None)
    assert Search.open(SourceSettings(name="search"), context).scoring == Scoring()
    assert "uses BLOSUM62" in log.concerns()[0]
