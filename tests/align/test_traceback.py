from itertools import product

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given, settings
from hypothesis import strategies as st

from signpair.align.scoring import MATRICES, Scoring
from signpair.align.striped import best_end, best_score
from signpair.align.traceback import Alignment, align_pair
from signpair.data.residues import ALPHABET

schemes = st.builds(Scoring, st.sampled_from(MATRICES), st.integers(1, 15), st.integers(1, 3))


@st.composite
def relatives(draw):
    """Two proteins made of the same few pieces, so that gaps and ties are common."""
    pieces = draw(st.lists(st.text(ALPHABET, min_size=1, max_size=12), min_size=1, max_size=5))
    protein = st.lists(st.sampled_from(pieces), min_size=1, max_size=6).map("".join)
    return draw(protein), draw(protein)


def biopython(scoring, mode):
    return PairwiseAligner(
        mode=mode,
        substitution_matrix=substitution_matrices.load(scoring.matrix),
        open_gap_score=-scoring.first_gap_residue,
        extend_gap_score=-scoring.gap_extend,
    )


def identity(alignment):
    return sum(a == b != "X" for a, b in zip(*alignment, strict=True)) / alignment.length


@settings(max_examples=300, deadline=None, derandomize=True)
@given(relatives(), schemes)
def test_the_alignment_is_one_of_biopythons_best(pair, scoring):
    query, target = pair
    found = align_pair(query, target, scoring)
    assert found.score == biopython(scoring, "local").score(query, target)
    if found.score:
        part = query[found.query_start - 1 : found.query_end]
        other = target[found.target_start - 1 : found.target_end]
        best = biopython(scoring, "global").align(part, other)
        assert best.score == found.score
        assert found.identity in map(identity, best)
        assert found.coverage == len(part) / len(query)


def plain_best_end(query, target, table, opening, extension):
    """Gotoh's recurrence, a cell at a time."""
    scores, across, down = np.zeros((3, len(query) + 1, len(target) + 1), int)
    for i, j in product(range(1, len(query) + 1), range(1, len(target) + 1)):
        across[i, j] = max(across[i, j - 1] - extension, scores[i, j - 1] - opening)
        down[i, j] = max(down[i - 1, j] - extension, scores[i - 1, j] - opening)
        matched = scores[i - 1, j - 1] + table[query[i - 1], target[j - 1]]
        scores[i, j] = max(0, matched, across[i, j], down[i, j])
    ends = np.argwhere(scores == scores.max()).tolist()
    return scores.max(), *min(ends, key=lambda end: (sum(end), end[0]))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(relatives(), schemes, st.sampled_from([np.int32, np.int64]))
def test_the_striped_kernel_ends_where_the_plain_recurrence_first_does(pair, scoring, dtype):
    query, target = (np.array([ALPHABET.index(r) for r in side], np.uint8) for side in pair)
    table, opening = np.array(scoring.table(), dtype), scoring.first_gap_residue
    expected = plain_best_end(query, target, table, opening, scoring.gap_extend)
    assert best_end(query, target, table, opening, scoring.gap_extend) == expected
    assert best_score(query, target, table, opening, scoring.gap_extend) == expected[0]


def test_a_gap_may_run_through_many_of_the_querys_stripes():
    random = np.random.default_rng(0)
    start, insert, end = ("".join(random.choice(list(ALPHABET[:20]), n)) for n in (70, 200, 70))
    query, target = start + insert + end, start + end
    expected = biopython(Scoring(), "local").score(query, target)
    assert align_pair(query, target, Scoring()) == (expected, 140 / 340, 1, 1, 340, 1, 140)


@pytest.mark.parametrize("pair", [("WWW", "PPP"), ("", "MKV"), ("MKV", ""), ("", ""), ("X", "X")])
def test_nothing_aligns(pair):
    assert align_pair(*pair, Scoring()) == Alignment(0, 0, 0, 0, 0, 0, 0)


def test_of_two_copies_the_first_is_taken():
    assert align_pair("WCHW", "PPWCHWPPWCHW", Scoring())[3:] == (1, 4, 3, 6)


def test_a_long_protein_with_a_deletion_scores_beyond_16_bits():
    query = "".join(np.random.default_rng(0).choice(list(ALPHABET[:20]), 8000))
    target = query[:3000] + query[3040:]
    score = biopython(Scoring(), "local").score(query, target)
    assert score > 2**15
    assert align_pair(query, target, Scoring()) == (score, 7960 / 8000, 1, 1, 8000, 1, 7960)
