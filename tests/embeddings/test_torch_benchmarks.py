"""The benchmarks that need torch start."""

import pytest

from benchmark_scripts import NEED_TORCH, assert_gives_help


@pytest.mark.parametrize("script", NEED_TORCH)
def test_a_script_starts(script, capsys):
    assert_gives_help(script, capsys)
