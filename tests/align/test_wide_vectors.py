"""What can be known of the search with AVX-512, on a processor that lacks it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from signpair.align import vectors

pytestmark = pytest.mark.skipif(vectors.WIDTH != 32, reason="this is for processors with only AVX2")

COMPILE = """
import numpy as np
from numba import typeof
from signpair.align.seeds import bands, index, windows
from signpair.align.seeds.profile import Profile
from signpair.align.seeds.text import Text

def array(dtype, dimensions=1):
    return np.zeros((1,) * dimensions, dtype)

codes, ints, longs, flags = array("u1"), array("i4"), array("i8"), array(bool)
text, seeds = Text(codes, codes, longs, longs, ints), index.Index(ints, ints)
profile, scratch = Profile(array("i1", 2), array("i1"), array("u2"), flags), array("u1", 2)
for kernel, arguments in {
    index._find_seeds: (codes, index.SHAPES[0], flags, ints, ints),
    windows._match: (text, profile, seeds, text, seeds, array("u4", 2), scratch),
    bands.band_scores: (profile, 0, 0, text, longs, longs, 0, scratch),
}.items():
    kernel.compile(signature := tuple(map(typeof, arguments)))
    lines = kernel.inspect_asm(signature).splitlines()
    print(any("vpshufb" in line and "zmm" in line for line in lines))
"""


def python(*arguments, **settings):
    command = [sys.executable, *arguments]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_kernels_are_right_with_64_lanes(tmp_path):
    files = [Path(__file__).with_name(name) for name in ("test_seeds.py", "test_lanes.py")]
    options = "-qx", "-p", "wide_vectors", "-k", "the_kernels or as_asked"
    python("-m", "pytest", *options, *files, NUMBA_CACHE_DIR=str(tmp_path), EXPECTED_WIDTH="64")


@pytest.mark.slow
def test_the_kernels_compile_to_512_bit_shuffles(tmp_path):
    processor = {
        "NUMBA_CPU_NAME": "skylake-avx512",
        "NUMBA_CPU_FEATURES": "+avx512f,+avx512bw,+avx512vl,+avx2,+ssse3",
    }
    assert python("-c", COMPILE, NUMBA_CACHE_DIR=str(tmp_path), **processor).split() == ["True"] * 3
