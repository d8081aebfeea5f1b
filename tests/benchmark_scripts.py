"""Find the benchmarks' modules, and start them in this process."""

import runpy
from pathlib import Path
from unittest.mock import patch

import pytest

ROOT = Path(__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in sorted(ROOT.glob("benchmarks/**/*.py"))
    if path.name != "__init__.py"
}
SHARED = [name for name in FILES if name.startswith("benchmarks.shared.")]
SCRIPTS = [name for name in FILES if name not in SHARED]
# `make test-embeddings` starts these, since `make test` must pass without torch.
NEED_TORCH = [name for name in SCRIPTS if "import torch" in FILES[name].read_text().splitlines()]


def assert_gives_help(script: str, capsys: pytest.CaptureFixture[str]) -> None:
    """Do what `python -m SCRIPT --help` does, and check that it describes the script."""
    with patch("sys.argv", [script, "--help"]), pytest.raises(SystemExit) as stop:
        runpy.run_module(script, run_name="__main__")
    assert stop.value.code == 0
    usage, description, *_ = capsys.readouterr().out.split("\n\n")
    assert usage.startswith("usage:")
    assert description.split()[0] == FILES[script].read_text().removeprefix('"""').split()[0]
