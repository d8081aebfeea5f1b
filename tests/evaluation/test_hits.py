import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from signpair.chosen.evaluate.hits import have_hits_by_split
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.data.statistics import Statistics
from signpair.evaluation.split import Split

N = 30


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@given(st.integers(0, 10_000))
def test_each_split_gets_the_hits_of_its_own_search_space(form, seed):
    """The bit scores lie near the threshold, so a pair may be significant in only some splits."""
    random = np.random.default_rng(seed)
    lengths = random.integers(50, 200, N)
    proteins = Proteins.of(["A" * length for length in lengths])
    bits = random.integers(24, 30, (N, N)) * (random.random((N, N)) < 0.15)
    splits = []
    for size in random.integers(2, N - 2, 6):
        train, test = np.split(random.permutation(N), [size])
        splits.append(Split(train, test, np.zeros(size, int)))
    searched = Similarities(
        form(bits), proteins, proteins, lengths, lengths, Statistics(np.log(2), 1)
    )
    for split, has_hit in zip(splits, have_hits_by_split(searched, splits), strict=True):
        best = bits[np.ix_(split.test, split.train)].max(axis=1)
        evalues = lengths[split.test] * lengths[split.train].sum() / 2.0**best
        np.testing.assert_array_equal(has_hit, evalues <= 1e-3)
