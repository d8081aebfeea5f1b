"""Models with names, EC numbers, regions and two tiers of evidence, from tests/swissprot.py."""

from pathlib import Path

import pytest

from species import VIBRIO
from trained import assert_same_predictions, assert_same_table

FOLDERS = [Path(__file__).with_name("format_3") / name for name in ("all_evidence", "second_tier")]
TAXON = ["--taxon", str(VIBRIO)]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_kept_model_predicts_and_annotates_as_it_always_did(run, tmp_path, folder):
    assert_same_predictions(folder, tmp_path, *TAXON, "--calls-only", "--most-specific")
    files = folder / "model.signpair", folder / "queries.fasta"
    assert run("annotate", *files, *TAXON, "-o", tmp_path)[0] == 0
    assert_same_table(tmp_path / "queries.tsv", folder / "annotated.tsv", atol=2e-3)
