"""The source `search` with chosen categories, whose folds each see part of the reference."""

from dataclasses import replace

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
from signpair.reference.steps import compare
from signpair.settings import AlignmentSettings, SearchSettings
from signpair.sources import SourceSettings
from signpair.sources.search import Search
from signpair.sources.source import Context

PROTEINS = Proteins.of(labelled_families(classes=2, families=2, members=20)[0])
MANY = Proteins.of(labelled_families(classes=10, families=4, members=20)[0])


def opened(reference, **search):
    context = Context(
        reference, AlignmentSettings(), None, InputLog(), None, SearchSettings(**search)
    )
    return Search.open(SourceSettings(name="search"), context)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return compare({"search": opened(PROTEINS, hits=4)}, 1, tmp_path_factory.mktemp("s"))["search"]


@pytest.fixture(scope="module")
def seeded():
    return opened(MANY, hits=2).search(MANY)


@given(st.integers(0, 10_000), st.sampled_from([2, 8, 30, 80]))
def test_held_out_proteins_are_masked_before_the_best_are_taken(stored, seed, size):
    random = np.random.default_rng(seed)
    training, rows = np.sort(random.permutation(80)[:size]), random.integers(0, 80, 6)
    found = stored.against(training)(rows).dense()
    alone = opened(PROTEINS.take(training), hits=4).search(PROTEINS.take(rows)).dense()
    np.testing.assert_array_equal(found, alone)
    assert (np.count_nonzero(found, axis=1) == min(4, size)).all()


@given(st.integers(0, 10_000), st.sampled_from([30, 400, 401, 500, 799]))
def test_masking_a_seeded_search_equals_leaving_out(seeded, seed, size):
    """Some rows have enough hits left, some are searched again, and small folds are aligned."""
    random = np.random.default_rng(seed)
    training, rows = np.sort(random.permutation(800)[:size]), random.integers(0, 800, 6)
    alone = opened(MANY.take(training), hits=2).search(MANY.take(rows))
    np.testing.assert_array_equal(seeded.against(training)(rows).dense(), alone.dense())


def test_a_seeded_list_that_is_used_up_is_searched_again(seeded):
    training, rows = np.setdiff1d(np.arange(800), seeded.listed.columns[0]), np.array([0])
    found = seeded.against(training)(rows).dense()
    assert np.count_nonzero(found) == 2
    alone = opened(MANY.take(training), hits=2).search(MANY.take(rows))
    np.testing.assert_array_equal(found, alone.dense())


def test_scan_means_seeds():
    assert SearchSettings(engine="Scan").engine == "seeds"
    assert replace(opened(PROTEINS), engine="scan").engine == "seeds"  # as a saved model has it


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
