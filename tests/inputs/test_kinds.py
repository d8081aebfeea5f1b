"""Several kinds of label in one dataset, each as an aspect of its own."""

import io

import pytest
from Bio import SwissProt

from references import CYCLE, KINASE, MITOSIS, flat_entry, read_all, terms_by_protein
from signpair.data.kinds import kinds_of
from signpair.data.labels import Term
from signpair.errors import InputError

HEXOKINASE = {"2.-.-.-", "2.7.-.-", "2.7.1.-", "2.7.1.1"}
BIFUNCTIONAL = """\
RecName: Full=Bifunctional protein;
Includes:
  RecName: Full=A kinase;
           EC=2.7.1.1 {ECO:0000269|PubMed:1, ECO:0000305};
Contains:
  RecName: Full=A nuclease;
           EC=3.1.-.- {ECO:0000255};
           EC=3.1.4.n1;"""


def enzyme(accession, name, number="2.7.1.1", terms=()):
    return flat_entry(accession, terms, de=f"RecName: Full={name};\n         EC={number};")


def labelled_by_aspect(labels):
    return {labels.terms[g.terms[0]].aspect: g.labelled.tolist() for g in labels.groups}


@pytest.fixture
def read_flat(write, log, obo):
    def read_entries(*entries, **keys):
        file = write("".join(entries), "sprot.dat")
        return read_all(file.parent, log, sequences=file, annotations=file, ontology=obo, **keys)

    return read_entries


@pytest.fixture
def read_tables(write, log, tmp_path):
    def read_files(*texts, **keys):
        fasta = write("".join(f">P{n}\nMKV\n" for n in range(1, 5)), "p.fasta")
        files = [write(text, f"{number}.tsv") for number, text in enumerate(texts)]
        return read_all(tmp_path, log, sequences=fasta, annotations=files, **keys)

    return read_files


def test_a_flat_file_gives_ec_numbers_and_an_entry_without_one_is_no_enzyme(read_flat):
    entries = [
        enzyme("P00001", "Hexokinase", terms=[(KINASE, "IDA")]),
        flat_entry("P00002", de=BIFUNCTIONAL),
        flat_entry("P00003", [(CYCLE, "IEA")]),
    ]
    proteins, labels = read_flat(*entries)
    nuclease = {"3.-.-.-", "3.1.-.-", "3.1.4.-", "3.1.4.n1"}
    terms = list(terms_by_protein(proteins, labels).values())
    assert terms == [HEXOKINASE | {KINASE}, HEXOKINASE | nuclease, set()]
    assert labelled_by_aspect(labels) == {"molecular_function": [0], "ec": [0, 1, 2]}
    assert labels.ontology.ancestors("2.7.1.1") == HEXOKINASE - {"2.7.1.1"}
    labels.check(3)
    dates = [entry.annotation_update[0] for entry in SwissProt.parse(io.StringIO(entries[0]))]
    assert (dates, labels.updated) == (["16-MAY-2020"], "2020-05-16")


def test_a_number_is_named_after_the_entries_that_have_no_other(read_flat):
    names = ["Hexokinase 1", "Probable Hexokinase, mitochondrial", "Glucokinase"]
    names += ["Uncharacterized protein"] * 3
    entries = [enzyme(f"P0000{n}", name) for n, name in enumerate(names)]
    entries += [flat_entry(f"Q0000{n}", de=BIFUNCTIONAL) for n in range(4)]
    named = {term.key: term.name for term in read_flat(*entries)[1].terms}
    assert (named["2.7.1.1"], named["2.-.-.-"]) == ("Hexokinase", "Transferases")
    assert named["3.1.4.n1"] == "Hydrolases of class 3.1.4.n1"


def test_chosen_categories_take_no_ec_numbers(read_flat):
    entries = enzyme("P00001", "A", terms=[(KINASE, "IDA")]), enzyme("P00002", "B")
    _, labels = read_flat(*entries, categories=[KINASE])
    assert labelled_by_aspect(labels) == {"molecular_function": [0]}


def test_ec_numbers_do_not_hide_that_no_go_term_passed(read_flat):
    with pytest.raises(InputError, match="Set `evidence: all`"):
        read_flat(enzyme("P00001", "Hexokinase", terms=[(KINASE, "IEA")]))


@pytest.mark.parametrize(
    "table",
    [
        f"Entry\tGO\tEC number\nP1\t{KINASE}\t2.7.1.1\nP2\t{CYCLE}\t\nP3\t\t2.7.-.-\n",
        f"P1\t{KINASE}\nP1\tEC:2.7.1.1\nP2\t{CYCLE}\nP3\tEC:2.7.-.-\n",
        f"P1\t{KINASE}\nP1\t2.7.1.1\nP2\t{CYCLE}\nP3\t2.7.-.-\n",
    ],
    ids=["two columns", "one column", "bare numbers"],
)
def test_a_table_gives_ec_numbers_beside_go(read_tables, obo, table):
    proteins, labels = read_tables(table, ontology=obo)
    terms = list(terms_by_protein(proteins, labels).values())
    assert terms == [HEXOKINASE | {KINASE}, {CYCLE}, {"2.-.-.-", "2.7.-.-"}, set()]
    assert labelled_by_aspect(labels)["ec"] == [0, 1, 2]


def test_each_further_file_labels_only_its_own_proteins(read_tables, obo, write):
    go, ko = f"P1\t{KINASE}\nP2\tGO:0009999\n", "P2\tK00844\nP3\tK00001\n"
    words = "P3\tchannel\nP4\tpump\n"
    names = write("K00844\thexokinase\n", "names.tsv")
    _, labels = read_tables(go, ko, words, ontology=obo, names=names)
    assert labelled_by_aspect(labels) == {"molecular_function": [0], "ko": [1, 2], "other": [2, 3]}
    assert [term.name for term in labels.terms[1:]] == ["K00001", "hexokinase", "channel", "pump"]


@pytest.mark.parametrize("label", ["K00844", "2.7.1.1", "pump"])
def test_a_kind_that_any_query_would_get_is_left_out(read_tables, obo, log, label):
    _, labels = read_tables(f"P1\t{KINASE}\n", f"P2\t{label}\nP3\t{label}\n", ontology=obo)
    assert labelled_by_aspect(labels) == {"molecular_function": [0]}
    (warning,) = (entry for entry in log.entries if "any query would" in entry.reason)
    assert warning.action == "warning"


def test_without_an_ontology_only_different_kinds_are_kept_apart(read_tables):
    ec, ko = "P1\t2.7.1.1\nP2\t2.7.1.2\n", "P2\tK00844\nP3\tK00001\n"
    assert labelled_by_aspect(read_tables(ec, ko)[1]) == {"ec": [0, 1], "ko": [1, 2]}
    _, labels = read_tables(ec, "P3\t3.1.1.1\n")
    assert labelled_by_aspect(labels) == {"": [0, 1, 2]}
    assert [term.key for term in labels.terms[:3]] == ["2", "2.7", "2.7.1"]
    assert set(kinds_of(labels.terms)) == {"ec"}


@pytest.mark.parametrize(
    "codes", [["1", "2", "3"], ["01", "01.01", "01.01.03.02"], ["1.10.8.10", "3.40.50.300"]]
)
def test_classes_funcat_and_cath_are_no_ec_numbers(codes):
    assert set(kinds_of([Term(code, code, code) for code in codes])) == {"other"}


def test_other_evidence_is_a_second_tier_only_where_a_protein_has_no_experiment(read_tables, obo):
    rows = [("P1", KINASE, "IDA"), ("P1", CYCLE, "IEA"), ("P2", CYCLE, "IMP")]
    rows += [("P2", MITOSIS, "IEA"), ("P3", MITOSIS, "ISS"), ("P4", KINASE, "ND")]
    table = "protein\tGO\tevidence\n" + "".join("\t".join(row) + "\n" for row in rows)
    _, labels = read_tables(table, ontology=obo)
    assert [term.key for term in labels.terms] == [CYCLE, KINASE]
    assert labels.positive.toarray().tolist() == [[0, 1], [1, 0], [0, 0], [0, 0]]
    assert labels.voting.toarray().tolist() == [[1, 1], [1, 0], [1, 0], [0, 0]]
    labels.without_unlabelled().check(3)
    assert read_tables(table, ontology=obo, evidence=["IDA", "IMP"])[1].both_tiers is None
    _, labels = read_tables(table, ontology=obo, evidence="all")
    assert labels.experimental.toarray().tolist() == [[0, 0, 1], [1, 0, 0], [0, 0, 0], [0, 0, 0]]


def test_text_among_ec_numbers_stays_with_them(read_tables):
    _, labels = read_tables("P1\t2.7.1.1\n", "id\tlabel\nP2\t2.7.1.1\nP3\tno enzyme\n")
    assert labelled_by_aspect(labels) == {"": [0, 1, 2]}


def test_a_table_adds_to_the_ec_numbers_of_a_flat_file(write, log):
    file = write(enzyme("P00001", "Hexokinase") + flat_entry("P00002"), "sprot.dat")
    annotations = [file, write("P00002\t2.7.1.1\n")]
    proteins, labels = read_all(file.parent, log, sequences=file, annotations=annotations)
    assert list(terms_by_protein(proteins, labels).values()) == [HEXOKINASE, HEXOKINASE]


def test_a_code_of_two_kinds_is_refused(read_tables, obo):
    cath = "P1\t1.10.3.2\nP2\t3.40.50.300\n"
    with pytest.raises(InputError, match=r"1\.10\.3\.2 is a label of two kinds"):
        read_tables(f"P1\t{KINASE}\n", "P1\t1.10.3.2\nP2\t2.7.1.1\n", cath, ontology=obo)


def test_the_broadest_go_term_of_a_number_names_it(read_flat, obo):
    stanza = (
        "[Term]\nid: {}\nname: {} activity\nnamespace: molecular_function\nis_a: {}\nxref: {}\n"
    )
    sugar = stanza.format("GO:0000098", "sugar kinase", KINASE, "EC:2.7.1.1")
    mannose = stanza.format("GO:0000099", "mannokinase", "GO:0000098", "EC:2.7.1.1")
    obo.write_text(f"{obo.read_text()}\n{mannose}{sugar}")
    _, labels = read_flat(enzyme("P00001", "Hexokinase"))
    assert labels.terms[-1].name == "sugar kinase"
