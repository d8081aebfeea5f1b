from pathlib import Path

from trained import assert_kept_predictions, assert_same_predictions


def test_format_1_with_every_kind_of_member_gives_the_predictions_that_it_always_gave(tmp_path):
    """Both alignments, ESM-2 and sharing, with equal weights so that every member counts.

    The tolerance allows for torch's float32 sums, which differ between processors.
    """
    assert_kept_predictions(
        Path(__file__).with_name("format_1"), tmp_path, atol=1e-3, precision=0.7
    )


def test_format_2_for_all_terms_gives_the_predictions_that_it_always_gave(tmp_path):
    assert_same_predictions(Path(__file__).with_name("format_2"), tmp_path, atol=2e-3)
