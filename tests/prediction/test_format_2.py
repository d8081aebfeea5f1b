from pathlib import Path

import pytest

from species import VIBRIO
from trained import assert_same_predictions


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("all_terms", ["--taxon", str(VIBRIO)]),  # the search, composition, GO and a taxonomy
        ("all_terms_network", []),
        ("chosen", []),  # Smith-Waterman, composition, a network and sharing
    ],
)
def test_a_kept_model_gives_the_predictions_that_it_always_gave(tmp_path, name, options):
    assert_same_predictions(Path(__file__).with_name("format_2") / name, tmp_path, *options)
