"""The named formats, beyond the files of cases/."""

import pytest

from references import CYCLE, MITOSIS, TRANSPORT, read_all, warnings_in
from signpair.errors import InputError


def tabs(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def gpad(protein, term, eco, properties=""):
    return [
        f"DB:{protein}",
        "",
        "RO:1",
        term,
        "PMID:1",
        eco,
        "",
        "",
        "2024-01-01",
        "DB",
        "",
        properties,
    ]


def gene2go(gene, term, code="IDA", taxon=9606):
    return [taxon, gene, term, code, "-", "a name", "-", "Process"]


def feature(kind, attributes, sequence="chr1"):
    return [sequence, "maker", kind, 1, 90, ".", "+", ".", attributes]


def match(protein, analysis, signature, *rest):
    return [
        protein,
        "0a" * 16,
        90,
        analysis,
        signature,
        '"a, b',
        1,
        80,
        "-",
        "T",
        "1-2-2024",
        *rest,
    ]


def emapper(protein, cog, description, go, groups="COG1@1|root"):
    return [
        protein,
        "9606.X",
        "1e-9",
        99,
        groups,
        "2|Bacteria",
        cog,
        description,
        "-",
        go,
        *"-" * 11,
    ]


@pytest.fixture
def cycle(marks, obo):
    return lambda text, **spec: marks(text, ontology=obo, categories=[CYCLE], **spec)[CYCLE]


def test_an_unknown_eco_id_is_judged_by_its_stated_code_or_by_the_user(cycle, log):
    text = tabs(
        gpad("P1", CYCLE, "ECO:0005589", "goEvidence=IDA"),
        gpad("P2", TRANSPORT, "ECO:0007005"),
        gpad("P3", CYCLE, "ECO:0005589"),
        gpad("P4", CYCLE, "ECO:0000307"),
    )
    assert cycle(text, evidence=["experimental", "ECO:0005589"]) == "+-+."
    assert cycle(text, evidence="all") == "+-+."
    assert not warnings_in(log)
    assert cycle(text) == "+-.."
    assert "ECO:0005589" in warnings_in(log)[0]


def test_gene2go_gives_taxa_and_reaches_ncbis_isoforms(write, tmp_path, log, logged, obo):
    headers = ["NP_1.1 a [GeneID=71] [isoform=1]", "NP_2.1 a [db_xref=CCDS:C1,GeneID:71]", "NP_3.1"]
    fasta = write("".join(f">{header}\nMKV\n" for header in headers), "p.fa")
    rows = [gene2go(71, CYCLE), *(gene2go(n, CYCLE, taxon=7) for n in range(100, 150))]
    text = "#Format: tax_id GeneID GO_ID (tab is used as a separator)\n" + tabs(*rows)
    proteins, labels = read_all(
        tmp_path, log, sequences=fasta, annotations=write(text), ontology=obo
    )
    assert (proteins.taxa.tolist(), labels.labelled().tolist()) == ([9606, 9606, 0], [0, 1])
    assert logged("annotations of other genes") == 50


def test_columns_still_choose_another_label_in_gene2go(marks):
    text = tabs(gene2go(1001, CYCLE), gene2go(1002, CYCLE, "IEA"))
    found = marks(text, ids=["1001", "1002"], columns={"label": 6}, categories=["a name"])
    assert found == {"a name": "+."}


MODELS = [
    feature("gene", f"ID=gene-A;Name=A;Ontology_term={CYCLE}"),
    feature("mRNA", "ID=rna-1;Parent=gene-A"),
    feature("exon", "ID=exon-1;Parent=rna-1"),
    feature("CDS", "ID=cds-1;Parent=rna-1;protein_id=P1"),
    feature("mRNA", "ID=P2;Parent=gene-A;Dbxref=Pfam:PF1,a%2Cb"),
    feature("gene", "ID=B"),
    feature("mRNA", "ID=B.t1;Parent=B;Dbxref=Pfam:PF1"),
    feature("CDS", f"Parent=B.t1;Ontology_term={TRANSPORT}"),
    feature("mRNA", "ID=B.t2;Parent=B"),
    feature("mRNA", "ID=B.t3;Parent=B"),
    feature("CDS", f"ID=c3;Parent=B.t3;Ontology_term={MITOSIS}"),
]


@pytest.mark.parametrize("step", [1, -1])
def test_gff3_labels_go_down_to_every_transcript_and_up_to_one(cycle, step):
    text = "##gff-version 3\n" + tabs(*MODELS[::step]) + "##FASTA\n>chr1\n" + "ACGT\n" * 60
    assert cycle(text, ids=["P1", "P2", "B.t1", "B.t2"]) == "++-."


def test_gff3_has_a_choice_of_attributes(marks):
    found = marks(
        tabs(*MODELS), ids=["P2", "B.t1"], columns={"label": "Dbxref"}, categories=["a,b"]
    )
    assert found == {"a,b": "+-"}


def test_gff3_of_interproscan_and_with_a_loop(cycle):
    rows = [
        feature("polypeptide", "ID=P1;md5=0", "P1"),
        feature("protein_match", f'ID=match$1;Name=PF1;Ontology_term="{CYCLE}","{MITOSIS}"', "P1"),
        feature("mRNA", f"ID=x;Parent=y;Ontology_term={CYCLE}"),
        feature("mRNA", "ID=y;Parent=x"),
        feature("mRNA", f"ID=P2;Ontology_term={TRANSPORT}"),
    ]
    assert cycle(tabs(*rows)) == "+-.."


@pytest.mark.parametrize(
    "rows",
    [
        [[CYCLE, "na", "P1", "P2", "Q9"], [TRANSPORT, "", "P3", "Q8"]],
        [[f"CYCLE%GOBP%{CYCLE}", "x", "P1", "P2"], [f"transport ({TRANSPORT})", "x", "P3"]],
        [["one", CYCLE, "P1", "P2"], ["two", TRANSPORT, "P3"]],
        [["cell cycle", "P1", "P2"], ["transport", "P3"], ["mitosis", "P1", "P2", "P1"]],
    ],
)
def test_gene_sets(cycle, logged, rows):
    assert cycle(tabs(*rows)) == "++-."
    assert logged("format: GMT") == 1


def test_a_table_with_a_column_of_partners_is_no_gmt(marks, logged):
    rows = [["a", "x", "P1", "P2"], ["b", "y", "P2", "P3"], ["c", "z", "P3"]]
    assert marks(tabs(*rows), columns={"protein": 3, "label": 1})["a"] == "+--."
    assert logged("format: table") == 1


MATCHES = tabs(
    match("P1", "Pfam", "PF1", "IPR1", "a, b", f"{CYCLE}(InterPro)|{MITOSIS}(PANTHER)"),
    match("P1", "Coils", "Coil"),
    match("P2", "Pfam", "PF2", "IPR2", "c", TRANSPORT, "MetaCyc: PWY-1|Reactome: R-1"),
    match("P3", "Coils", "Coil", "-", "-", "-"),
)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({}, {CYCLE: "+-.."}),
        ({}, {"IPR2": "-+.."}),
        ({}, {"PF1": "+--."}),
        ({"label": "signature", "where": {"analysis": "pfam"}}, {"PF1": "+-.."}),
        ({"label": 13}, {"a, b": "+-.."}),
        ({"label": "pathways"}, {"Reactome: R-1": ".+.."}),
    ],
)
def test_each_column_of_interproscan(marks, spec, expected):
    assert marks(MATCHES, columns=spec, categories=list(expected)) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [("COG_category", {"K": "+-.."}), ("Description", {"a, b": "+-.."}), ("GOs", {CYCLE: "+..."})],
)
def test_eggnog_mapper_without_its_header(marks, label, expected):
    text = tabs(emapper("P1", "JK", "a, b", f"{CYCLE},{MITOSIS}"), emapper("P2", "J", '"a', "-"))
    assert marks(text, columns={"label": label}, categories=list(expected)) == expected


def test_eggnog_mapper_1(marks):
    header = ["#query_name", "seed_eggNOG_ortholog", "seed_ortholog_evalue", "score", "COG cat"]
    text = tabs(header, ["P1", "1.X", "1e-9", 99, "J, K"], ["P2", "1.Y", "0", 99, "J"])
    assert marks(text, columns={"label": "COG cat"}) == {"K": "+-.."}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tabs(gpad("P1", CYCLE, "ECO:0000314"), gpad("P2", CYCLE, "")[:4]), "line 2: a GPAD row"),
        (tabs(gpad("P1", CYCLE, "ECO:0000501")), "evidence: all"),
        (tabs(gpad("Q1", CYCLE, "ECO:0000314")), "no id in common.*DB:Q1.*`id_map`"),
        (tabs(gene2go("P1", CYCLE), gene2go("P2", CYCLE)[:3]), "line 2: a gene2go row"),
        (tabs(MODELS[0], MODELS[1][:4]), "line 2: a GFF3 row"),
        (tabs(*MODELS[1:5]), "no feature has.*`columns.label`, from dbxref"),
        (MATCHES + "P4\t0a0a", "line 5: a row of InterProScan"),
        (tabs(emapper("P1", "J", "a", CYCLE), ["P2", "96"]), "line 2: a row of eggNOG-mapper"),
    ],
)
def test_faults_are_explained(cycle, text, message):
    with pytest.raises(InputError, match=f"labels.txt.*{message}"):
        cycle(text)


@pytest.mark.parametrize("tag", ["Dbxref", "db_xref"])
def test_bakta_has_its_go_ids_among_the_cross_references(marks, tag):
    rows = [
        feature("region", "ID=contig_1;Name=contig_1"),
        feature("CDS", f"ID=P1;Name=Kinase%2C putative;{tag}=COG:K,{CYCLE},SO:0001217"),
        feature("CDS", f"ID=P2;Name=Pump;{tag}=EC:7.1.1.1,{TRANSPORT},{MITOSIS}"),
        feature("CDS", f"ID=P3;Name=hypothetical protein;{tag}=SO:0001217"),
    ]
    assert marks(tabs(*rows)) == {CYCLE: "+-..", MITOSIS: "-+..", TRANSPORT: "-+.."}


@pytest.mark.parametrize(
    ("header", "after_term", "between"),
    [
        ("", "\t", ","),
        ("", "\t", "\t"),
        ("", "\t", " "),
        ("", "\t", "|"),
        ("", " ", " "),
        ("", " ", ","),
        ("", ",", ";"),
        ("", ": ", ", "),
        ("term;name;genes\n", ";its name;", ","),
        ("GO term\tGene IDs\n", "\t", "; "),
        ("ID\tDescription\tgeneID\n", "\tits name\t", "/"),
    ],
)
@pytest.mark.parametrize("others", [[], ["Q7", "Q8", "Q9"]])
def test_a_term_and_then_its_genes(marks, header, after_term, between, others):
    sets = {CYCLE: ["P1", "P2", *others], TRANSPORT: ["P3", "P2"], MITOSIS: ["P4"]}
    rows = [f"{term}{after_term}{between.join(genes)}\n" for term, genes in sets.items()]
    assert marks(header + "".join(rows)) == {CYCLE: "++--", MITOSIS: "---+", TRANSPORT: "-++-"}


def test_the_list_of_genes_may_come_first(marks):
    assert marks("P1,P2\tkinase\nP3\tpump\n") == {"kinase": "++-.", "pump": "--+."}


def test_a_list_of_partners_is_no_list_of_a_terms_genes(marks):
    assert marks("P1\ta\tP2,P3\nP2\tb\tP1,P3\nP3\ta\tP1,P4\n") == {"a": "+-+.", "b": "-+-."}


def test_a_column_of_counts_is_not_taken_for_gene_ids(marks):
    found = marks("a\t71\t3\nb\t72\t3\na\t73\t3\n", ids=["71", "72", "73", "3"])
    assert found == {"a": "+-+.", "b": "-+-."}


def test_a_file_without_any_id_says_so(marks):
    with pytest.raises(InputError, match=r"has no ids to match.*such as 'P1', 'P2'"):
        marks(tabs(feature("CDS", f"Ontology_term={CYCLE}")))
