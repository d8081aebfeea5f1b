import gzip
import io
import itertools
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.errors import InputError
from signpair.inputs.fasta import ALL_UNKNOWN, EMPTY, read_fasta, stream_fasta
from signpair.inputs.log import InputLog
from signpair.inputs.types import Proteins


@pytest.mark.parametrize(
    "text",
    [
        ">P1 a kinase\nMKVLAE\n>P2\nWHE\n",
        ">P1 a kinase\nMKV\nLAE\n>P2\nWHE",
        "\n; note\n# note\n>P1 a kinase\n\nMKV\n;note\nLAE\n\n>P2\nWHE\n\n",
        "> P1\ta  kinase \nmkvlae\n  >P2\nwhe\n",
        ">P1 a kinase\n  1 MKV LAE 6\n>P2\n1\tW H E\n",
        ">P1 a kinase\nMKVLAE*\n>P2\nWHE.\n",
        ">P1 a kinase\n--MK-V..LAE*-\n>P2\nW~HE\n",
        "\ufeff>P1 a kinase\nMKVLAE\n\ufeff>P2\nWHE\n",
    ],
)
def test_ordinary_files_read_as_the_clean_one(write, log, text):
    expected = Proteins(["P1", "P2"], ["a kinase", ""], ["MKVLAE", "WHE"])
    assert read_fasta(write(text), log) == expected


def test_rare_residues_are_mapped_and_counted(write, log, logged):
    assert read_fasta(write(">P1\nM*K+UUO-J*\n"), log).sequences == ["MXKXCCKX"]
    changes = ["* read", "+ read", "U read as C", "O read as K", "J read", "gap", "final stop"]
    assert [logged(change) for change in changes] == [1, 1, 2, 1, 1, 1, 1]


def test_a_repeated_record_is_kept_once(write, log, logged):
    assert read_fasta(write(">P1\nMKV\n>P2\nW\n>P1\nmkv*\n"), log).ids == ["P1", "P2"]
    assert logged("repeat", "skipped") == 1


def test_records_that_cannot_be_scored_are_reported(write, log, logged):
    path = write(">P1\n>P2\nXXX*\n>P3\nMKV\n>P4\n*\n")
    assert read_fasta(path, log).ids == ["P3"]
    assert (logged(EMPTY), logged(ALL_UNKNOWN)) == (2, 1)
    assert [r.problem for r in stream_fasta(path, log)] == [EMPTY, ALL_UNKNOWN, None, EMPTY]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">P1\nMKV\n>P1\nMKW\n", "line 3: P1 is also on line 1"),
        (">P1\nMK\nMKV>P2\nWHE\n", "line 3: in P1, '>' stands inside"),
        (">P1\nMKV\nP2 kinase\nWHE\n", "line 3: .*start it with '>'"),
        (">P1\nMKV\nMK?V\n", r"line 3: in P1, '\?' is not an amino acid"),
        (">\nMKV\n", "line 1: the header has no id"),
        (">g1\nATGGCTAAAGGTTAA\n", "nucleotides.*translate: true"),
        (">g1\naugNNNgcuaaagguuaa\n", "nucleotides"),
        (">P1\n" + "MKVLE" * 20 + "\n>g1\n" + "ACGT" * 20, "line 3: g1 is nucleotides"),
        ("", "is empty"),
        (">P1\nXX\n", "every sequence is empty or all X"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        ("<html><body>>P1", "web page"),
        ("LOCUS       NP_1", "GenBank"),
        ("MKVLAE\n", "without a header"),
    ],
)
def test_broken_files_are_explained(write, log, text, message):
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        read_fasta(write(text), log)


@pytest.mark.parametrize("sequence", ["W" * 6000, "MKVLE" * 7000, "GA" * 50, "CAT"], ids=len)
def test_unusual_proteins_are_kept_whole(write, log, sequence):
    assert read_fasta(write(f">P1\n{sequence}"), log).sequences == [sequence]


def test_coding_sequences_are_translated(write, log, logged):
    path = write(">g1\nATGGCT\nAAATAA\n>g2\naugNNNuagUGGgc\n")
    assert read_fasta(path, log, translate=True).sequences == ["MAK", "MXXW"]
    assert logged("last codon", "warning") == logged("stop codon inside", "warning") == 1


def test_proteins_are_not_translated(write, log):
    with pytest.raises(InputError, match="line 1: in P1, 'L' is not a nucleotide"):
        read_fasta(write(">P1\nMKVLE\n"), log, translate=True)


def test_standard_input_may_be_packed(monkeypatch, log):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b">P1\nMKV"))))
    assert read_fasta("-", log).sequences == ["MKV"]


def test_records_come_before_the_input_is_read_to_its_end(monkeypatch, log):
    source = io.BytesIO(b">P1\nMKV\n" * 100_000)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(source))
    records = stream_fasta("-", log)
    assert [record.line for record in itertools.islice(records, 3)] == [1, 3, 5]
    assert source.tell() < 400_000


@given(
    sequences=st.lists(st.text("DEFHIKLMPQRSVWY", min_size=1), min_size=1, max_size=5),
    width=st.integers(1, 80),
    ending=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_layout_never_changes_a_sequence(tmp_path_factory, sequences, width, ending, encoding):
    records = ([f">P{n}", *textwrap.wrap(s.lower(), width)] for n, s in enumerate(sequences))
    path = tmp_path_factory.getbasetemp() / "layout.fasta"
    path.write_bytes(ending.join(itertools.chain(*records)).encode(encoding))
    assert read_fasta(path, InputLog()).sequences == sequences
