import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.data.proteins import Proteins
from signpair.errors import InputError
from signpair.inputs.ids.id_map import gene_index
from signpair.inputs.labels.evidence import FROM_NETWORKS, EvidenceFilter
from signpair.inputs.log import InputLog
from signpair.inputs.networks.network import read_network
from signpair.inputs.text.file import InputFile

IDS = ["YAL001C", "YBR123C", "YDR045C", "YPL007C"]
WEIGHTED = {(0, 1): 900, (0, 2): 150, (1, 3): 400}
PLAIN = dict.fromkeys(WEIGHTED, 1)
SIDES = [f"{name} Interactor {side}" for name in ("Entrez Gene", "BioGRID ID") for side in "AB"]
SIDES += [f"{n} Interactor {side}" for n in ("Systematic Name", "Official Symbol") for side in "AB"]
BIOGRID = [
    "#BioGRID Interaction ID",
    *SIDES,
    "Organism ID Interactor A",
    "Organism ID Interactor B",
]
BIOGRID += ["Score", *(f"SWISS-PROT Accessions Interactor {side}" for side in "AB")]


def read(folder, text, ids=IDS, descriptions=None, id_map=None):
    (path := folder / "edges").write_bytes(gzip.compress(text.encode()))
    if id_map:
        (folder / "map").write_text(id_map)
    proteins, log = Proteins.of(["M"] * len(ids), ids, descriptions), InputLog()
    index = gene_index(proteins, id_map and InputFile(folder / "map", "map"), InputLog())
    weights, members = read_network(InputFile(path, "edges"), index, log)
    found = (members.T @ weights @ members).toarray()
    assert (found == found.T).all()
    return {(int(a), int(b)): found[a, b] for a, b in np.argwhere(np.triu(found))}, log


def rows(pattern, header=""):
    cells = ((n, IDS[a], IDS[b], w, w / 1000) for n, ((a, b), w) in enumerate(WEIGHTED.items(), 1))
    return header + "".join(pattern.format(*row) + "\n" for row in cells)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rows("{1}\t{2}"), PLAIN),
        (rows("{1} {2}", "from to\n"), PLAIN),
        (rows("{1}\tpp\t{2}"), PLAIN),  # Cytoscape's SIF
        (rows("{1},{2},physical", "a,b,kind\n"), PLAIN),
        (rows("{1}\t{2}\t{3}"), WEIGHTED),
        (rows("{1}\t{2}\t{3}\n{2}\t{1}\t1\n{1}\t{1}\t5"), WEIGHTED),
        (rows("{1};{2};{3},0", "My network\n\nSource;Target;Weight\n"), WEIGHTED),
        (rows("{1}\t{2}\t{3}", "X1\tX2\t7\nYAL001C\tYPL007C\t0\n"), WEIGHTED),
        (rows("{1}\t{2}\t{3}", "a\tb\tw\n") + rows("{1}\t{2}\t{3}", "a\tb\tw\n"), WEIGHTED),
        (rows('"{0}" "{1}" "{2}" {3} 0.01', '"a" "b" "weight" "p"\n'), WEIGHTED),  # R
        (rows("{0},{1},{2},{3}", ",a,b,w\n"), WEIGHTED),  # pandas
        (rows("4932.{1} 4932.{2} {3}", "protein1 protein2 combined_score\n"), WEIGHTED),
        (rows("4932.{1} 4932.{2} {3}"), WEIGHTED),
        (
            rows("4932.{1} 4932.{2} 0 7 {3}", "protein1 protein2 fusion database combined_score\n"),
            WEIGHTED,
        ),
        (
            rows(
                "A\tB\t4932.{1}\t4932.{2}\t0\t{3}",
                "#node1\tnode2\tid1\tid2\tfusion\tcombined_score\n",
            ),
            WEIGHTED,
        ),
        (rows("{1}\t{2}\t{3}").lower(), WEIGHTED),
        (rows("{3}\t{2}\t{1}"), WEIGHTED),
        (rows("{3}\t{2}\t{1}", "reads\tone\tother\n"), WEIGHTED),
        (rows("{1}\t{3}\t{2}"), WEIGHTED),
        (rows("{0}7\t{1}\t{2}"), PLAIN),  # row numbers with gaps
        (rows("{1}\t{2}\t112{3}", "one\tother\tPubMed_ID\n"), PLAIN),
        (rows("{1}\t{2}\t{3}", "one\tother\t-log10(p-value)\n"), WEIGHTED),
        (rows("{1}\t{2}\t7\t{3}", "one\tother\tfusion\tcombined_score\n\t\t-\t-\n"), WEIGHTED),
        (rows("{1}\t{2}\t7\t{3}", "Title\n\n#one\tother\tfusion\tcombined_score\n"), WEIGHTED),
        (rows("{1} {2} {3}", "The partners of YAL001C in yeast\none other w\n"), WEIGHTED),
        (rows("{1}\t{2}\tphysical", "X1\tX2\tphysical\n"), PLAIN),
        (rows("{1}\t4932.{1}\t{2}\t4932.{2}\t{3}"), WEIGHTED),
    ],
)
def test_edge_lists_as_people_save_them(tmp_path, text, expected):
    found, log = read(tmp_path, text)
    assert (found, log.concerns()) == (expected, [])


@pytest.mark.parametrize("others", [60, 1200])
@pytest.mark.parametrize(
    ("header", "pattern", "expected"),
    [
        ("one\tother\tw\n", "{1}\t{2}\t{3}", WEIGHTED),
        ("", "{1}\tpp\t{2}", PLAIN),
        (",one,other,w\n", "{0},{1},{2},{3}", WEIGHTED),
    ],
)
def test_the_first_rows_may_be_of_other_proteins(tmp_path, header, pattern, expected, others):
    top = "".join(pattern.format(n, "X", f"X{n}", 5) + "\n" for n in range(others))
    assert read(tmp_path, header + top + rows(pattern) * 100)[0] == expected


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("", "{1} {2} {3}"),
        ("", "{0} {1} {2} {3}"),
        (",one,other,w\n", "{0}0,{1},{2},{3}"),
        ("one other w\n", "{0}0 {1} {2} {3}"),
        ("weight one other\n", "{3} {1} {2}"),
    ],
)
def test_weights_and_row_numbers_are_not_taken_for_gene_ids(tmp_path, header, pattern):
    """Gene 5000, with which the file starts, is none of the proteins."""
    edges = [(5000, n, 7) for n in range(60)] + [(n, n + 30, 9) for n in range(30)]
    text = "".join(pattern.format(n, *edge) + "\n" for n, edge in enumerate(edges))
    found, _ = read(tmp_path, header + text, list(map(str, range(1000))))
    assert found == {(n, n + 30): 9 for n in range(30)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rows("{1}\t{2}", "a\tb\n"), PLAIN),
        (rows("{1}\t{2}\t{3}", "A\tB\tw\n"), WEIGHTED),
        (rows("{1}\t{2}\t{3}", "from\tto\tw\n"), WEIGHTED),
        (rows("{1}\t{2}\t{3}", "one\tother\tw\n"), WEIGHTED),
        (rows("{1}\t{2}\t{3}", "a\tb\t5\n"), WEIGHTED | {(4, 5): 5}),
        (rows("{1}\t{2}", "a\tRANK\n"), PLAIN | {(4, 8): 1}),
    ],
)
def test_headings_may_be_gene_symbols(tmp_path, text, expected):
    assert read(tmp_path, text, [*IDS, "a", "b", "to", "w", "RANK"])[0] == expected


@pytest.mark.parametrize("repeats", [20, 400])
@pytest.mark.parametrize(
    ("header", "kind"), [("", ""), ("", "\tpp"), ("a\tb\tkind\tweight\n", "\tpp")]
)
def test_weights_may_start_late(tmp_path, header, kind, repeats):
    text = header + rows("{1}\t{2}" + kind) * repeats + f"YAL001C\tYPL007C{kind}\t7\n"
    found, log = read(tmp_path, text)
    assert found == PLAIN | {(0, 3): 7}
    assert f"edges without a weight get 1 ({3 * repeats}, " in log.concerns()[0]


@pytest.mark.parametrize("size", [3, 70])
@pytest.mark.parametrize("corner", ["", "\t", "Title\nid\t"])
@pytest.mark.parametrize("prefix", ["", "P"])
def test_an_adjacency_matrix_is_refused(tmp_path, size, corner, prefix):
    ids = [f"{prefix}{n}" for n in range(size)]
    lines = ["\t".join([name, *(str(int(name != other)) for other in ids)]) for name in ids[::-1]]
    with pytest.raises(InputError, match=r"is a square matrix.*`matrix`"):
        read(tmp_path, "\n".join([corner + "\t".join(ids), *lines]), ids)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(0, 9)), max_size=80))
def test_each_pair_keeps_its_highest_weight(tmp_path_factory, edges):
    edges, names, expected = [(0, 1, 1), *edges], [*IDS, "other"], {}
    for a, b, weight in sorted(edges, key=lambda edge: edge[2]):
        if a != b and max(a, b) < len(IDS) and weight:
            expected[min(a, b), max(a, b)] = weight
    text = "".join(f"{names[a]}\t{names[b]}\t{weight}\n" for a, b, weight in edges)
    assert read(tmp_path_factory.mktemp("edges"), text)[0] == expected


def test_a_genes_edges_reach_its_isoforms_and_id_map_applies(tmp_path):
    found, _ = read(tmp_path, "g1\t9606.ENSP2\n", ["g1.t1", "g1.t2", "Q2"], id_map="ENSP2\tQ2\n")
    assert found == {(0, 2): 1, (1, 2): 1}


def biogrid(*pairs):
    def row(a, b):
        sides = [cell for field in zip(a, b, strict=True) for cell in field]
        return ["1", "851", "852", "31", "32", *sides[:6], "-0.3", *sides[6:]]

    return "".join("\t".join(cells) + "\n" for cells in [BIOGRID, *(row(*p) for p in pairs)])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("#BioGRID", "Yeast interactions\n\nRelease\t4.4\n#BioGRID"),
        ("Organism ID", "Organism"),  # tab2
        ("-0.3", '"a stray quote'),
    ],
)
def test_biogrid_is_joined_by_any_id_and_by_symbols_only_in_the_species(tmp_path, old, new):
    tfc3, tfc1 = ("YAL001C", "TFC3", "559292", "P34111"), ("YBR123C", "TFC1", "559292", "P32367")
    rad51, human = ("-", "RAD51", "559292", "-"), ("-", "RAD52", "9606", "P43351")
    text = biogrid((tfc3, tfc1), (tfc1, tfc3), (tfc1, rad51), (tfc3, human)).replace(old, new)
    genes = ["", "", "x GN=RAD51", "x GN=RAD52"]
    for ids in (IDS, ["sp|P34111|A", "sp|P32367|B", "sp|P25454|C", "sp|P06778|D"]):
        found, log = read(tmp_path, text, ids, genes)
        assert found == {(0, 1): 1, (1, 2): 1}
        assert "format: BioGRID" in [entry.reason for entry in log.entries]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("{1}\t{2}\t-{4}"), r"line 1: the weight -0.9 is negative"),
        (rows("{1}\t{2}\t{3},5"), r"line 1: the weight '900,5' is not a number. Write it like"),
        (rows("{1}\t{2}\t{3}") + "YAL001C\tYPL007C\thigh\n", r"line 4: the weight 'high'"),
        (rows("{1}\t{2}\t{3}") + "YAL001C\tYPL007C\tinf\n", r"line 4: the weight 'inf'"),
        (rows("{1}\t{2}\t{3}\t{4}"), "columns 3 and 4 could each be the weight"),
        (rows("{1}\t{2}\t{4}", "a\tb\tP-value\n"), "a higher p value is a weaker edge"),
        (rows("{1}\t{2}\t{4}", "one\tother\tadj_pval\n"), "a higher adj pval is a weaker edge"),
        (rows("{1}\t{2}\t{4}", "one\tother\tp.adjust\n"), "a higher p adjust is a weaker edge"),
        ("YAL001C pp YBR123C YDR045C\n", "columns 1, 3 and 4 name different proteins"),
        (rows("{1}\t{2}") + "YAL001C\n", "line 4: 'YAL001C' has no partner"),
        (rows("{1}"), "has only one column"),
        (rows("{1}\tGO:000000{0}"), "has no edge between two of the proteins"),
        ("a\tb\nc\td\n", "no id in common with the proteins.*`id_map`"),
    ],
)
def test_doubtful_files_are_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_missing_weight_is_1_with_a_warning(tmp_path):
    found, log = read(tmp_path, rows("{1}\t{2}\t{3}") + "YAL001C\tYPL007C\tNA\n")
    assert found == WEIGHTED | {(0, 3): 1}
    assert "edges without a weight get 1 (1, such as line 4)" in log.concerns()[0]


@pytest.mark.parametrize("evidence", ["all", "experimental", ["IPI", "IDA", "ECO:0000353"]])
def test_the_codes_of_networks_can_be_left_out_whatever_is_accepted(evidence):
    cells = ["IPI", "ECO:0000353", "IDA", "IPI|IDA"]
    assert all(map(EvidenceFilter(evidence).accepts, cells))
    found = list(map(EvidenceFilter(evidence, FROM_NETWORKS).accepts, cells))
    assert found == [False, False, True, True]


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("", "{2} {0} {1}"),
        ("", "{0} {2} {1}"),
        ("", "{0} {1} {2}"),
        ("count gene1 gene2\n", "{2} {0} {1}"),
        ("w from to\n", "{2} {0} {1}"),
        ("", "{2}.0 {0}.0 {1}.0"),
    ],
)
def test_whole_weights_may_stand_anywhere_among_gene_ids(tmp_path, header, pattern):
    edges = [(700 - 9 * n, 800 + 7 * n % 100, 1 + 5 * n % 9) for n in range(40)]
    text = header + "".join(pattern.format(*edge) + "\n" for edge in edges)
    found, log = read(tmp_path, text, list(map(str, range(1000))))
    assert (found, log.concerns()) == ({(a, b): weight for a, b, weight in edges}, [])


def test_consecutive_ids_under_paired_headings_are_no_row_numbers(tmp_path):
    text = "gene2 gene1 count\n801 700 3\n802 650 1\n"
    assert read(tmp_path, text, list(map(str, range(1000))))[0] == {(700, 801): 3, (650, 802): 1}


def test_weights_that_look_just_like_gene_ids_get_a_warning(tmp_path):
    found, log = read(tmp_path, "700 800 900\n650 990 750\n", list(map(str, range(1000))))
    assert found == {(700, 800): 900, (650, 990): 750}
    assert "column 3 is taken for the weight" in log.concerns()[0]


def test_a_header_without_edges_is_explained(tmp_path):
    with pytest.raises(InputError, match="has no ids to match"):
        read(tmp_path, "source\ttarget\tweight\n")
