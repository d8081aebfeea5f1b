import gzip
from pathlib import Path

import numpy as np
import pytest
from Bio import SeqIO
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy

from signpair.align.complexity import low_complexity, no_call_reason

YEAST = Path(__file__).parents[2] / "resources" / "yeast" / "proteins.fasta.gz"
RPL41 = "MRAKWRKKRTRRLKRKRRKVRARSK"
RPMJ = "MKVRASVKKLCRNCKIVKRDGVIRVICSAEPKHKQRQG"
UBIQUITIN = "MQIFVKTLTGKTITLEVESSDTIDNVKSKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.text("QN", max_size=15) | st.text("ACDEFGHIKL", max_size=15)).map("".join))
def test_regions_grow_from_their_triggers(sequence):
    residues = np.frombuffer(sequence.encode(), np.uint8)
    starts = range(len(residues) - 11)
    bits = [entropy(np.bincount(residues[i : i + 12]), base=2) for i in starts]
    expected = np.zeros(len(residues), bool)
    for trigger in (i for i in starts if bits[i] <= 2.2):
        for step in (-1, 1):
            i = trigger
            while i in starts and bits[i] <= 2.5:
                expected[i : i + 12] = True
                i += step
    assert low_complexity(residues).tolist() == expected.tolist()


@pytest.mark.parametrize("hit", [False, True])
@pytest.mark.parametrize("unit", ["Q", "GS", "BZ", "GPP", "EAAAK", "HHHHHHG", "ACDEFGHIKL"])
def test_a_repeat_is_barred_and_named(unit, hit):
    assert str(no_call_reason(unit * 30, hit)) == f"no call: a repeat of {unit}"


def test_a_repeat_may_be_imperfect():
    assert (
        str(no_call_reason("M" + "Q" * 30 + "H" + "Q" * 30 + "XX", True))
        == "no call: a repeat of Q"
    )


@pytest.mark.parametrize("sequence", ["X" * 50, "M" + "X" * 99, UBIQUITIN + "X" * 77])
def test_mostly_unknown_residues_are_barred_even_with_a_hit(sequence):
    assert "unknown" in str(no_call_reason(sequence, True))


@pytest.mark.parametrize("sequence", ["RKR", "DYKDDDDK", RPL41, RPMJ, RPMJ + "X" * 10])
def test_a_short_protein_needs_a_hit(sequence):
    assert "under 40 residues" in str(no_call_reason(sequence, False))
    assert no_call_reason(sequence, True) is None


def test_one_residue_is_short_and_an_unknown_sequence_is_not():
    assert "under 40 residues" in str(no_call_reason("M", False))
    assert no_call_reason("", False) is None


def test_a_mixture_of_few_letters_needs_a_hit():
    sequence = "".join(np.random.default_rng(0).choice(list("STP"), 200))
    assert "low complexity" in str(no_call_reason(sequence, False))
    assert no_call_reason(sequence, True) is None


@pytest.mark.parametrize("sequence", [UBIQUITIN[:40], UBIQUITIN * 5, UBIQUITIN + "Q" * 100])
def test_a_domain_is_enough(sequence):
    assert no_call_reason(sequence, False) is None


def test_no_yeast_protein_is_barred_outright():
    with gzip.open(YEAST, "rt") as stream:
        notes = [no_call_reason(str(record.seq), True) for record in SeqIO.parse(stream, "fasta")]
    assert set(notes) == {None}
