import gzip
import io
import itertools
import os
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import (
    ALL_UNKNOWN,
    EMPTY,
    FOREIGN_CHARACTER,
    REPEATED_ID,
    count_records,
    read_fasta,
    stream_fasta,
)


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
    found = read_fasta(write(text), log)
    assert (found.ids, found.descriptions) == (["P1", "P2"], ["a kinase", ""])
    assert found.sequences == ["MKVLAE", "WHE"]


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


@pytest.mark.parametrize(
    ("body", "translate", "problem"),
    [
        ("MKV\nMK?V", False, "'?' on line 3 is not an amino acid"),
        ("MKé", False, "'é' on line 2 is not an amino acid"),
        ("MKV\nP2 kinase", False, "'2' on line 3 is not an amino acid. If that line is a header"),
        ("ATG\nGCJ", True, "'J' on line 3 is not a nucleotide"),
    ],
)
def test_a_foreign_character_costs_one_query(write, log, logged, body, translate, problem):
    path = write(f">bad\n{body}\n>good\n{'ATGAAA' if translate else 'MK'}\n".encode())
    bad, good = stream_fasta(path, log, translate=translate)
    assert bad.problem.startswith(problem)
    assert (bad.sequence, good.sequence, good.problem) == ("", "MK", None)
    assert logged(FOREIGN_CHARACTER, "skipped") == 1


@given(
    body=st.text(
        st.sampled_from("ACGTm1 *?ß\u017f\u0663\n")
        | st.characters(max_codepoint=0x2FF, min_codepoint=32, exclude_characters=">")
    ),
    translate=st.booleans(),
)
def test_no_sequence_ends_a_run_of_queries(tmp_path_factory, body, translate):
    path = tmp_path_factory.getbasetemp() / "any.fasta"
    path.write_bytes(f">a\n{body}\n>b\n{'ATGAAA' if translate else 'MKLE' * 50}".encode())
    assert [record.id for record in stream_fasta(path, InputLog(), translate=translate)] == [
        "a",
        "b",
    ]


@pytest.mark.parametrize(
    ("text", "translate", "message"),
    [
        (">P1\nM?K\nMKV>P2\nWHE\n", False, "line 3: in P1, '>' stands inside"),
        (">g1\nATGGCTAAAGGTTAA>g2\nATGGCTAAA\n", True, "line 2: in g1, '>' stands inside"),
        ("id,sequence\n", False, "a table, not FASTA"),
        (">P1\nMKVLE\n>P2\nWHE\n", True, "turn `translate` off"),
        (">chr1\n" + "ACGT" * 50_000, False, "holds nucleotides"),
        (">g1 [transl_table=7]\nATG\n", True, "line 1: in g1, there is no genetic code 7"),
        (">g1 [frame=-1]\nATG\n", True, "line 1: in g1, there is no frame '-1'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_of_queries_is_an_error(write, log, text, translate, message):
    with pytest.raises(InputError, match=message):
        list(stream_fasta(write(text), log, translate=translate))


@pytest.mark.parametrize(
    ("fits", "too_long", "translate"),
    [
        ("1 MK-VL E*", "MKVLEW", False),
        ("MKVLE", "MK*VLE", False),
        ("ATGGCTAAAGGTTGGTAA", "ATGGCTAAAGGTTGGTGG", True),
        ("ATG", "ATGGCT" * 9, True),
    ],
)
def test_the_limit_on_length_counts_residues(write, log, logged, fits, too_long, translate):
    path = write(f">a\n{fits}\n>b\n{too_long}\n")
    a, b = stream_fasta(path, log, translate=translate, max_length=5)
    assert (a.problem, b.problem, b.sequence) == (None, "longer than 5 residues", "")
    assert logged("longer than", "skipped") == 1


def test_only_queries_have_a_limit_on_length(write, log):
    path = write(">P1\n" + "MKVLE" * 20_001)
    assert [r.problem for r in stream_fasta(path, log)] == ["longer than 100,000 residues"]
    assert len(read_fasta(path, log).sequences[0]) == 100_005


def test_repeated_ids_of_queries_get_a_warning(write, log):
    names = [*range(5000), 7, 4999, 7]
    assert len(list(stream_fasta(write("".join(f">P{n}\nMKV\n" for n in names)), log))) == 5003
    assert [(e.action, e.reason, e.count, e.examples) for e in log.entries] == [
        ("warning", REPEATED_ID, 3, ["P7", "P4999"])
    ]


@pytest.mark.parametrize(
    ("header", "bases", "code", "protein"),
    [
        ("[frame=2] [partial=5']", "CGTGAAATAA", 11, "VK"),
        ("[frame=3]", "CCATGAAA", 1, "MK"),
        ("[transl_table=4]", "ATGTGAAAATAA", 1, "MWK"),
        ("", "ATGTGAAAATAA", 4, "MWK"),
        ("[transl_table=6]", "ATGTAAAAATGA", 4, "MQK"),
        ("", "TTGAAA", 1, "LK"),
        ("", "GTGGTGTAA", 11, "MV"),
        ("", "GTTGTGTAA", 11, "VV"),
        ("[partial=5']", "GTGAAA", 11, "VK"),
        ("[location=<1..6]", "GTGAAA", 11, "VK"),
        ("[location=1..>6]", "GTGAAA", 11, "MK"),
        ("[location=complement(1..>6)]", "GTGAAA", 11, "VK"),
        ("[location=complement(<1..6)]", "GTGAAA", 11, "MK"),
    ],
)
def test_frames_codes_and_start_codons(write, log, header, bases, code, protein):
    path = write(f">g1 {header}\n{bases}\n")
    assert read_fasta(path, log, translate=True, genetic_code=code).sequences == [protein]


def test_an_unknown_genetic_code_is_refused(write, log):
    with pytest.raises(InputError, match=r"no genetic code 99.*1, 2, 3, 4, 5, 6, 9"):
        read_fasta(write(">g1\nATG\n"), log, translate=True, genetic_code=99)


def test_records_are_counted_where_they_can_be_read_again(write, log, tmp_path):
    path = write(gzip.compress("; >no\r>P1 a>b\rMKV\r  >P2\r\ufeff>P3\rW".encode("utf-16")))
    assert count_records(path) == len(list(stream_fasta(path, log))) == 3
    os.mkfifo(tmp_path / "pipe")
    assert [count_records(name) for name in ("-", "/dev/stdin", tmp_path / "pipe")] == [None] * 3
