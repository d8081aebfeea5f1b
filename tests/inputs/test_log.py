import subprocess
import sys

from signpair.inputs.log import InputLog, load_entries


def test_a_saved_log_loads_whole(tmp_path):
    log = InputLog()
    log.add("gènes.tsv", "warning", "few ids", 2, ["a", "b\tc"], kind="few_ids_in_common")
    log.add_download("https://example.org/go.obo", "0f" * 32)
    log.save(tmp_path / "log.json")
    assert load_entries([tmp_path / "log.json"]) == log.entries


def test_a_download_is_one_row_however_often_it_is_named():
    log = InputLog()
    for _ in range(2):
        log.add_download("https://example.org/go.obo", "0f")
    assert [entry.as_row() for entry in log.entries] == [
        ("https://example.org/go.obo", "read", "download with sha256 0f", 1, "")
    ]


def test_a_file_named_categories_is_no_skipped_category():
    log = InputLog()
    log.add("categories", "read", "rows", 7)
    log.add("categories", "skipped", "rare: too small", kind="skipped_category")
    assert log.concerns() == ["Skipped category rare: too small"]


def test_the_log_needs_no_numpy():
    code = "import sys, signpair.inputs.log; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
