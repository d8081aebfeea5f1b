"""Each benchmark starts, so that a renamed module or function does not break one unnoticed."""

from importlib import import_module

import pytest

from benchmark_scripts import NEED_TORCH, ROOT, SCRIPTS, SHARED, assert_gives_help


@pytest.mark.parametrize("script", [name for name in SCRIPTS if name not in NEED_TORCH])
def test_a_script_starts(script, capsys):
    assert_gives_help(script, capsys)


@pytest.mark.parametrize("module", SHARED)
def test_a_shared_module_imports_and_says_what_it_is_for(module):
    assert import_module(module).__doc__


def test_the_manual_names_every_script():
    pages = [ROOT / "benchmarks/README.md", *ROOT.glob("docs/*.md")]
    words = {word.strip("`.,()") for page in pages for word in page.read_text().split()}
    assert SCRIPTS
    assert [name for name in SCRIPTS if not words & {name, name.partition(".")[2]}] == []
