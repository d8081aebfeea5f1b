"""`signpair annotate` and `Model.annotate`, from a genome's file to all the results."""

import gzip
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from Bio import SeqIO
from goatools.anno.gaf_reader import GafReader
from goatools.anno.idtogos_reader import IdToGosReader

import signpair
from signpair.cli import main
from signpair.commands import annotate as command
from signpair.genome.given import GivenGenome, by_name
from signpair.sources.search import Search
from species import VIBRIO
from swissprot import FAMILIES, LOCI, ORPHAN, PSEUDOGENE, process_of
from trained import write_fasta

KEPT = Path(__file__).parents[1] / "prediction"
COLUMNS = """protein locus product product_probability gene ec ec_probabilities go go_names
go_probabilities best_hit best_hit_name identity coverage hit_coverage evalue note given_product"""


@pytest.fixture(scope="module")
def model(swissprot):
    signpair.train(**swissprot.dataset).save(path := swissprot.folder / "model.signpair")
    return path


@pytest.fixture(scope="module")
def results(model, swissprot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    assert main(["annotate", str(model), str(swissprot.genome), "-o", str(folder)]) == 0
    return folder


@pytest.fixture
def proteins(swissprot, tmp_path):
    write_fasta(path := tmp_path / "proteins.faa", swissprot.proteins)
    return path


def read_table(path):
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


def test_each_protein_gets_its_familys_name_gene_enzyme_and_process(results):
    table = read_table(results / "vibrio.tsv")
    assert list(table.columns[:18]) == COLUMNS.split()
    assert list(table.protein) == list(table.locus) == LOCI
    assert list(table.given_product) == [f"old name of {locus}" for locus in LOCI]
    for family, (product, gene, ec) in enumerate(FAMILIES):
        row = table.iloc[family]
        assert (row["product"].lower(), row.gene, row.ec) == (product.lower(), gene, ec)
        by_experiment = dict(zip(row.go.split("; "), row.go_by_experiment.split("; "), strict=True))
        assert by_experiment.pop(process_of(family)) == "true"
        assert set(by_experiment.values()) <= {"false"}  # The places are only predicted.
        assert min(map(float, [row.product_probability, *row.go_probabilities.split("; ")])) >= 0.7


@pytest.mark.parametrize("locus", [ORPHAN, PSEUDOGENE])
def test_an_orphan_and_a_pseudogene_get_no_function(results, locus):
    row = read_table(results / "vibrio.tsv").set_index("protein").loc[locus]
    assert row["product"] == "hypothetical protein"
    assert [row.product_probability, row.gene, row.ec, row.go] == [""] * 4
    assert ("pseudogene" in row.note) == (locus == PSEUDOGENE)


def test_a_pseudogene_that_cannot_be_translated_is_noted_as_one(model):
    genes = {"a [gbkey=CDS]": "ATG" * 50, "b [pseudo=true] [gbkey=CDS]": "ATGTAA" * 25}
    assert signpair.load_model(model).annotate(genes).note[1] == "no call: marked as a pseudogene"


def test_a_call_needs_a_hit_however_low_the_precision(model, swissprot):
    model, orphan = signpair.load_model(model), {ORPHAN: swissprot.proteins[ORPHAN]}
    assert model.predict(orphan, precision=0.05).call.any()
    assert model.annotate(orphan, precision=0.05).go.tolist() == [""]


def test_all_the_files_agree_with_the_table(results):
    table = read_table(results / "vibrio.tsv").set_index("protein").drop(PSEUDOGENE)
    go = {protein: set(terms.split("; ")) for protein, terms in table.go.items() if terms}
    subprocess.run(["gt", "gff3validator", results / "vibrio.gff3"], check=True)
    for feature in SeqIO.read(results / "vibrio.gbk", "genbank").features:
        if feature.type == "CDS" and "pseudo" not in (said := feature.qualifiers):
            row = table.loc[said["locus_tag"][0]]
            assert said["product"] == [row["product"]]
            assert "; ".join(said.get("EC_number", [])) == row.ec
            assert set(said.get("db_xref", [])) == go.get(row.name, set())
    described = {r.id: r.description for r in SeqIO.parse(results / "vibrio.faa", "fasta")}
    assert all(described[name] == f"{name} {text}" for name, text in table["product"].items())
    rows = GafReader(str(results / "vibrio.gaf")).associations
    assert {(row.DB_ID, row.GO_ID) for row in rows} == {(p, t) for p in go for t in go[p]}
    assert {(row.DB_Symbol, *row.Taxon) for row in rows} == {(g, VIBRIO) for _, g, _ in FAMILIES}
    by_gene = IdToGosReader(str(results / "vibrio.id2gos")).id2gos
    assert by_gene.keys() == go.keys()
    assert all(by_gene[gene] > go[gene] for gene in go)  # It has the ancestors too.


def test_the_summary_counts_the_tables_rows(run, model, swissprot, tmp_path):
    code, _, said = run("annotate", model, swissprot.genome, "-o", tmp_path)
    table = read_table(tmp_path / "vibrio.tsv")
    summary = read_table(tmp_path / "summary.tsv").squeeze()
    counts = [(table[column] != "").sum() for column in ("best_hit", "gene", "ec", "go")]
    assert list(summary) == ["vibrio", "14", str(counts[0]), "12", *map(str, counts[1:])]
    assert code == 0
    for fact in ("14 proteins", "an EC number for 7 (50%)", "2026-01-01", "2020-05-16"):
        assert fact in said


def test_python_gives_the_commands_table_and_explanation(run, model, swissprot, results):
    opened = signpair.load_model(model)
    frame = opened.annotate(swissprot.genome)
    texts = frame.select_dtypes(exclude="number").columns
    written = pd.read_csv(results / "vibrio.tsv", sep="\t", dtype=dict.fromkeys(texts, str))
    written[texts] = written[texts].fillna("")
    pd.testing.assert_frame_equal(frame, written, check_dtype=False, atol=0)
    sequence = swissprot.proteins[LOCI[0]]
    assert opened.explain(sequence) == run("explain", model, sequence)[1]
    assert "enolase" in opened.explain(sequence)


def test_a_folder_loads_the_model_once_and_searches_once_for_each_genome(
    run, model, swissprot, proteins, tmp_path, monkeypatch
):
    loads, searches, search = [], [], Search.search_batch
    monkeypatch.setattr(command, "load_model", lambda p: loads.append(p) or signpair.load_model(p))
    monkeypatch.setattr(Search, "search_batch", lambda *a: searches.append(a) or search(*a))
    (tmp_path / "bin.1.gbk.gz").write_bytes(gzip.compress(swissprot.genome.read_bytes()))
    (tmp_path / "README.txt").write_text("Two genomes")
    assert run("annotate", model, tmp_path, "-o", tmp_path / "out")[0] == 0
    assert (len(loads), len(searches)) == (1, 2)
    assert list(read_table(tmp_path / "out/summary.tsv").genome) == ["bin.1", "proteins"]
    written = {path.suffix for path in tmp_path.glob("out/proteins.*")}
    assert written == {".tsv", ".faa", ".gaf", ".id2gos", ".html"}


def test_one_faulty_genome_does_not_stop_the_others(run, model, proteins, tmp_path):
    (faulty := tmp_path / "faulty.gbk").write_text("<html>Not found</html>")
    code, _, said = run("annotate", model, faulty, proteins, "-o", tmp_path / "out")
    assert code == 1
    assert str(faulty) in said
    assert list(read_table(tmp_path / "out/summary.tsv").genome) == ["proteins"]


def test_isoforms_are_joined_by_gene(run, model, swissprot, tmp_path):
    isoforms = dict(zip(["g1.t1", "g1.t2", "g2.t1"], swissprot.proteins.values(), strict=False))
    write_fasta(tmp_path / "braker.aa", isoforms)
    run("annotate", model, tmp_path / "braker.aa", "-o", tmp_path)
    by_gene = IdToGosReader(str(tmp_path / "braker.id2gos")).id2gos
    assert by_gene.keys() == {"g1", "g2"}
    assert {process_of(0), process_of(1)} <= by_gene["g1"]


def test_an_input_is_never_overwritten(run, model, proteins):
    before = proteins.read_bytes()
    code, _, said = run("annotate", model, proteins, "-o", proteins.parent)
    assert (code, proteins.read_bytes()) == (1, before)
    assert "would be overwritten" in said


def test_alike_names_get_their_folders(tmp_path):
    names = ["a/x.gbff.gz", "b/X.faa", "b/y.1.fna", "b/summary.faa", "a/x.gbff.gz"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    given = [GivenGenome(tmp_path / name) for name in names]
    assert list(by_name(given)) == ["a_x", "b_X", "y.1", "b_summary"]
    shutil.copy(tmp_path / "b/X.faa", tmp_path / "b/X.pep")
    with pytest.raises(ValueError, match=r"would both be written as b_X\.tsv"):
        by_name([GivenGenome(tmp_path / "b")])


ASSEMBLY = "GCF_000005845.2"


@pytest.mark.parametrize(
    ("files", "read"),
    [
        ("P.faa P.ffn P.fna P.fsa P.gbk P.gff P.tsv Q.fna", ["P.gbk", "Q.fna"]),
        ("b.embl b.faa b.fna b.gbff b.gff3 b.hypotheticals.faa", ["b.gbff"]),
        (f"{ASSEMBLY}_A_genomic.fna cds_from_genomic.fna genomic.gbff rna.fna", ["genomic.gbff"]),
        ("cds_from_genomic.fna genomic.gff protein.faa", ["protein.faa", "genomic.gff"]),
        ("braker.fa.gz braker.gff3", ["braker.fa.gz", "braker.gff3"]),
    ],
)
def test_a_folder_with_several_formats_gives_each_genome_once(tmp_path, files, read):
    (folder := tmp_path / ASSEMBLY).mkdir()
    for name in files.split():
        (folder / name).touch()
    genomes = by_name([GivenGenome(folder)]).values()
    assert [path.name for genome in genomes for path in genome.paths] == read


def test_a_file_that_is_passed_over_is_named_and_kept(run, model, swissprot, proteins, tmp_path):
    shutil.copy(swissprot.genome, tmp_path / "proteins.gbff")
    code, _, said = run("annotate", model, tmp_path, "-o", tmp_path)
    assert (code, f"{proteins} is an input" in said) == (1, True)
    for _ in range(2):
        code, _, said = run("annotate", model, tmp_path, "-o", tmp_path / "out")
        assert (code, "read from proteins.gbff (1, such as proteins.faa)" in said) == (0, True)


@pytest.mark.parametrize("option", [("--taxon", "Bacilus"), ("--genetic-code", "7")])
def test_a_wrong_option_fails_once_for_all_genomes(run, model, proteins, tmp_path, option):
    shutil.copy(proteins, tmp_path / "more.faa")
    code, _, said = run("annotate", model, tmp_path, *option, "-o", tmp_path / "out")
    assert (code, said.count("error:"), option[1] in said) == (1, 1, True)


@pytest.mark.parametrize("form", [iter, list, next, SeqIO.to_dict])
def test_biopythons_records_keep_their_genes(model, swissprot, form):
    opened = signpair.load_model(model)
    with swissprot.genome.open() as stream:
        frame = opened.annotate(form(SeqIO.parse(stream, "genbank")))
    pd.testing.assert_frame_equal(frame, opened.annotate(swissprot.genome))


def test_a_message_about_pythons_data_names_no_temporary_file(model):
    with pytest.raises(ValueError, match=r"^queries: has no usable protein"):
        signpair.load_model(model).annotate({"a": "XXXX"})


@pytest.mark.parametrize("kept", ["format_1", "format_2/chosen", "format_2/all_terms"])
def test_an_old_model_annotates_and_says_what_it_lacks(run, kept, tmp_path):
    files = KEPT / kept / "model.signpair", KEPT / kept / "queries.fasta"
    code, _, said = run("annotate", *files, "-o", tmp_path)
    assert code == 0
    assert "no product names or gene symbols" in said
    assert "no EC numbers" in said
    table = read_table(tmp_path / "queries.tsv")
    assert set(table["product"]) == {"hypothetical protein"}
    assert (table.best_hit != "").any()
