import gzip
import io

import numpy as np
import pytest
from Bio import SwissProt

from references import CYCLE, K12, KINASE, TRANSPORT, flat_entry, read_all, terms_by_protein
from signpair.errors import InputError
from signpair.inputs.sequences import uniprot
from signpair.inputs.text.file import InputFile

FIRST = flat_entry("P00001", [(CYCLE, "IDA"), (KINASE, "IEA")])
SECOND = flat_entry("P00002", [(TRANSPORT, "TAS")], 9606, "MUKO", "Unreviewed")
TAG = "{ECO:0000255|HAMAP-Rule:MF_00268,\nECO:0000303|PubMed:1}"


@pytest.fixture
def entries(write):
    return lambda text: uniprot.read_entries(InputFile(write(text), "sprot.dat"))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [({}, {CYCLE}), ({"evidence": "all"}, {CYCLE, KINASE}), ({"evidence": ["tas"]}, set())],
)
def test_one_pass_gives_sequences_terms_and_taxa(write, log, obo, monkeypatch, keys, expected):
    passes, read_entries = [], uniprot.read_entries
    monkeypatch.setattr(uniprot, "read_entries", lambda f: passes.append(f) or read_entries(f))
    file = write(gzip.compress((FIRST + SECOND).replace("\n", "\r\n").encode()))
    files = {"sequences": file, "annotations": file, "ontology": obo}
    proteins, labels = read_all(file.parent, log, **files, **keys)
    assert terms_by_protein(proteins, labels) == {
        "sp|P00001|P00001_TEST": expected,
        "tr|P00002|P00002_TEST": {TRANSPORT},
    }
    assert (proteins.sequences, proteins.taxa.tolist()) == (["MKVLAE", "MCKK"], [K12, 9606])
    assert len(passes) == 1
    assert [entry.count for entry in log.entries if entry.kind == "evidence_codes"] == [3]


def test_it_labels_another_files_sequences_by_accession(write, log, obo):
    files = {
        "sequences": write(">P00002\nMK\n>X\nMV\n", "p.fa"),
        "annotations": write(FIRST + SECOND),
    }
    proteins, labels = read_all(obo.parent, log, ontology=obo, **files)
    assert terms_by_protein(proteins, labels) == {"P00002": {TRANSPORT}, "X": set()}
    assert proteins.taxa.tolist() == [9606, 0]


def test_a_protein_is_never_taken_for_nucleotides(write, log):
    file = write(flat_entry("P00001", [(CYCLE, "IDA")], sequence="ACGT" * 20))
    assert read_all(file.parent, log, sequences=file, annotations=file)[0].sequences == [
        "ACGT" * 20
    ]


def test_entries_agree_with_biopythons(entries):
    random = np.random.default_rng(0)

    def entry(n):
        terms = [(f"GO:{t:07}", random.choice(["IDA", "IC"])) for t in random.integers(99, size=n)]
        sequence = "".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), random.integers(1, 200)))
        return flat_entry(f"Q{n:05}", terms, sequence=sequence)

    text = "".join(map(entry, range(12)))
    for ours, theirs in zip(entries(text), SwissProt.parse(io.StringIO(text)), strict=True):
        assert ours.id == f"sp|{theirs.accessions[0]}|{theirs.entry_name}"
        assert ours.sequence == theirs.sequence
        go = [link for link in theirs.cross_references if link[0] == "GO"]
        assert ours.terms == [(link[1], link[-1].partition(":")[0]) for link in go]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ({}, "Protein A OS=Escherichia coli (strain K12) OX=83333 GN=abcA PE=1 SV=2"),
        ({"de": f"RecName: Full=Cyclin-A1;2 {TAG};\nAltName: Full=B;"}, "Cyclin-A1;2 OS="),
        (
            {"de": "SubName: Full=C;\nSubName: Full=D;\nFlags: Precursor; Fragment;"},
            "C (Fragment) ",
        ),
        ({"gn": f"Name=recA {TAG}; Synonyms=lexB;"}, " GN=recA PE"),
        ({"gn": "Name=PIP2;1; ORFNames=F1;"}, " GN=PIP2;1 PE"),
        ({"gn": f"OrderedLocusNames=b1 {TAG}, JW2; ORFNames=F1;"}, " GN=b1 PE"),
        ({"gn": "ORFNames=F1;"}, " GN=F1 PE"),
        ({"gn": ""}, " OX=83333 PE"),
        ({"os": "Pan paniscus (Pygmy chimpanzee) (Bonobo)."}, " OS=Pan paniscus OX"),
        ({"os": "Nostoc sp."}, " OS=Nostoc sp. OX"),
        ({"os": "Mold (strain A /\nB) (Yeast (wild))."}, " OS=Mold (strain A / B) OX"),
        ({"os": "Flu virus (strain A/Ohio/1 H1N1)."}, " OS=Flu virus (strain A/Ohio/1 H1N1) OX"),
    ],
)
def test_descriptions_are_those_of_uniprots_fasta_headers(entries, lines, expected):
    assert expected in entries(flat_entry("P00001", **lines))[0].description


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (SECOND[:200], "P00002_TEST is cut off"),
        (SECOND.removesuffix("//\n") + FIRST, "P00002_TEST is cut off"),
        (SECOND.replace("MUKO", "MUK"), "P00002_TEST has 3 residues, where its ID line says 4"),
        (SECOND.replace("AC   ", "XX   "), "P00002_TEST has no accession"),
        (SECOND.replace("; TAS:UniProtKB.", ""), "P00002_TEST has no GO id and evidence code"),
        (SECOND.replace("MUKO", "MU?O"), r"in tr.P00002.P00002_TEST, '\?' is not an amino acid"),
        (">P00002\nMKV\n", "'>P00002' is not the ID line"),
        (FIRST.replace("MKV", "MKL"), "P00001_TEST is also on line 1, with another sequence"),
    ],
    ids=range(8),
)
def test_a_fault_names_the_entry(write, log, broken, message):
    file = write(FIRST + broken, "sprot.dat")
    with pytest.raises(InputError, match=rf"sprot.dat, line (19|31): .*{message}"):
        read_all(file.parent, log, sequences=file, annotations=file)


def test_no_break_spaces_in_a_sequence_are_no_residues(entries):
    text = flat_entry("P00001", sequence="MKVLAEWQRS" * 2).replace("S M", "S\N{NO-BREAK SPACE}M")
    assert entries(text)[0].sequence == "MKVLAEWQRS" * 2
