"""The engine `lanes`. The last test runs the kernels' tests again for narrower processors."""

import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from families import random_protein, relatives
from signpair import smith_waterman
from signpair.align import gapped, vectors
from signpair.align.blocks import align_block
from signpair.align.engines import usual_engine
from signpair.align.engines.lanes import Layout
from signpair.align.packing import STRIP, Pack
from signpair.align.scoring import MATRICES, MAX_GAP_COST, Scoring
from signpair.data.proteins import Proteins

gap_costs = st.integers(1, 3) | st.integers(1, MAX_GAP_COST)
scorings = st.builds(Scoring, st.sampled_from(MATRICES), gap_costs, gap_costs)
seeds = st.integers(0, 2**32)

# As numba's settings: the processor's name, its features, and the bytes in its vectors.
OLDER = {
    "avx512": ("skylake-avx512", "+avx512f,+avx512bw,+avx512vl,+avx2,+ssse3", 64),
    "avx2": ("haswell", "+avx2,+ssse3", 32),
    "sse4": ("nehalem", "+sse4.2,+ssse3", 16),
    "sse2": ("x86-64", "+sse2", 16),
}


def options(scoring):
    return {key: getattr(scoring, key) for key in ("matrix", "gap_open", "gap_extend")}


@pytest.mark.parametrize("bits", [8, 16])
@given(seeds, scorings, st.integers(1, 150), st.sampled_from([1, 2**30]))
def test_the_kernel_equals_biopython_up_to_its_ceiling(bits, seed, scoring, count, cells):
    query, *targets = relatives(np.random.default_rng(seed), count + 1, 160)
    oracle = PairwiseAligner(
        mode="local",
        substitution_matrix=substitution_matrices.load(scoring.matrix),
        open_gap_score=-scoring.gap_open - scoring.gap_extend,
        extend_gap_score=-scoring.gap_extend,
    )
    pack = Pack.of(Proteins.of(targets), np.arange(count), vectors.WIDTH * 8 // bits)
    with patch.object(gapped, "CELLS_PER_CALL", cells):
        scores = gapped.align_pack(query, pack, scoring)
    assert scores.tolist() == [min(oracle.score(query, t), 2**bits - 1) for t in targets]


@pytest.mark.parametrize("matrix", MATRICES)
def test_an_insertion_that_touches_a_deletion(matrix):
    """Cheap gaps go round W against D by two gaps in a row, which the kernel has in one order."""
    left, right = "CHCYCHC", "HCCYHCH"
    sequences = [left + letter * k + right for letter in "WD" for k in range(1, 12)] * 3
    costs = {"matrix": matrix, "gap_open": 1, "gap_extend": 1}
    oracle = PairwiseAligner(
        mode="local",
        substitution_matrix=substitution_matrices.load(matrix),
        open_gap_score=-2,
        extend_gap_score=-1,
    )
    expected = [[oracle.score(a, b) for b in sequences] for a in sequences[:22]]
    assert smith_waterman(sequences[:22], sequences, engine="lanes", **costs).tolist() == expected


@given(seeds, scorings, st.sampled_from([(1, 150), (150, 1), (3, 70), (70, 3), (20, 20), (1, 1)]))
def test_any_shape_equals_the_usual_engine(seed, scoring, shape):
    family = relatives(np.random.default_rng(seed), sum(shape), 300)
    sides, usual = (family[: shape[0]], family[shape[0] :]), usual_engine()
    np.testing.assert_array_equal(
        smith_waterman(*sides, engine="lanes", **options(scoring)),
        smith_waterman(*sides, engine=usual, **options(scoring)),
    )


def test_a_block_equals_the_usual_engines():
    family = relatives(np.random.default_rng(0), 150, 400)
    for ranks in (0, 150), (7, 80), (149, 150):
        lanes, usual = (align_block(family, *ranks, Scoring(), e) for e in ("lanes", "auto"))
        np.testing.assert_array_equal(lanes, usual)
        assert lanes.dtype == usual.dtype


def test_scores_on_both_sides_of_16_bits_in_full_lanes():
    lengths = [*range(5036, 5046), 23, 24]
    scores = smith_waterman(["W" * 5050], ["W" * n for n in lengths], matrix="PAM30")
    assert scores.tolist() == [[13 * n for n in lengths]]


def test_a_giant_does_not_stretch_the_lanes():
    random = np.random.default_rng(0)
    lengths = [35_000, *random.integers(50, 500, 400)]
    proteins = Proteins.of([random_protein(random, n) for n in lengths])
    layout = Layout.of(proteins, np.arange(len(lengths)))
    if usual_engine() == "parasail":
        assert layout.alone.tolist() == [0]
        assert layout.pack.codes.size < 1.1 * (sum(lengths[1:]) + 400 * STRIP)
    query = proteins.sequence(0)[20_000:20_300]
    expected = smith_waterman([query], proteins.sequences, engine=usual_engine())[0]
    np.testing.assert_array_equal(layout.scores(query, Scoring()), expected)


def test_vectors_are_as_wide_as_asked():
    assert int(os.environ.get("EXPECTED_WIDTH", vectors.WIDTH)) == vectors.WIDTH


@pytest.mark.parametrize(
    "processor", [pytest.param(p, marks=() if p == "sse2" else pytest.mark.slow) for p in OLDER]
)
def test_on_an_older_processor(processor):
    name, features, width = OLDER[processor]
    if not {feature[1:] for feature in features.split(",")} <= set(vectors.FEATURES):
        pytest.skip(f"this processor cannot run {processor}")
    settings = {
        "NUMBA_CPU_NAME": name,
        "NUMBA_CPU_FEATURES": features,
        "EXPECTED_WIDTH": str(width),
    }
    files = __file__, *map(Path(__file__).with_name, ["test_seeds.py", "test_traceback.py"])
    command = [sys.executable, "-m", "pytest", "-qx", *files, "-k", "kernel or as_asked"]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
