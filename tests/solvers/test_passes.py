import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.solvers.passes import many_scores
from signpair.solvers.rows import as_rows


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@given(st.integers(1, 40), st.integers(1, 200), st.integers(1, 5))
def test_a_score_has_the_same_bits_whatever_rows_and_weights_are_beside_it(dtype, n, d, outputs):
    random = np.random.default_rng(n)
    X, W = random.normal(size=(n, d)).astype(dtype), random.normal(size=(outputs, d))
    scores = many_scores(as_rows(X), n, W)
    np.testing.assert_allclose(scores, W @ X.T, atol=1e-12)
    alone = [[many_scores(as_rows(x[None]), 1, w[None]).item() for x in X] for w in W]
    np.testing.assert_array_equal(scores, alone)
