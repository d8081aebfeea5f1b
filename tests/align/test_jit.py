"""Compiled code where its cache is missing, broken or shared."""

import os
import subprocess
import sys

import pytest

MODULE = """
from signpair.jit import compiled

@compiled
def twice(x):
    return 2 * x

print(twice(21), sum(twice.stats.cache_hits.values()))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "loop.py").write_text(MODULE)

    def run(**settings):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        command = [sys.executable, tmp_path / "loop.py"]
        return subprocess.check_output(command, env=inherited | settings, text=True).split()

    return run


@pytest.fixture
def homeless(tmp_path):
    """A file in each folder's place stops root too, which permissions would not."""
    (blocked := tmp_path / "__pycache__").touch()
    return {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "TMPDIR": str(tmp_path)}


def test_a_read_only_install_without_a_home_compiles_once_and_says_where(run, homeless, capfd):
    assert run(**homeless) == ["42", "0"]
    assert "NUMBA_CACHE_DIR" in capfd.readouterr().err
    assert (run(**homeless), capfd.readouterr().err) == (["42", "1"], "")


def test_a_temporary_folder_that_others_can_write_is_not_used(run, homeless, tmp_path, capfd):
    (shared := tmp_path / f"signpair-compiled-{os.getuid()}").mkdir()
    shared.chmod(0o777)
    assert (run(**homeless), list(shared.iterdir())) == (["42", "0"], [])
    assert "each run compiles" in capfd.readouterr().err


def test_unlike_processors_share_no_file_and_a_broken_cache_is_passed_over(run, tmp_path):
    assert run() == ["42", "0"]
    assert run(NUMBA_CPU_NAME="generic") == ["42", "0"]
    assert run() == ["42", "1"]
    indexes = list(tmp_path.rglob("*.nbi"))
    assert len(indexes) == 2
    for index in indexes:
        index.unlink()
        index.mkdir()
    assert run() == ["42", "0"]


def test_the_table_of_engines_imports_without_numpy():
    code = "import sys, signpair.align.engines; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
