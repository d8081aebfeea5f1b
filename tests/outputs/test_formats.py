"""Each format in the hands of the program that it is for."""

import bz2
import gzip
import lzma
import re
from dataclasses import replace

import pytest
from Bio.UniProt.GOA import gafiterator
from cafaeval.evaluation import cafa_eval
from goatools.anno.gaf_reader import GafReader
from goatools.anno.idtogos_reader import IdToGosReader
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag

from annotated import SEQUENCES
from signpair import load_model
from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import Prediction, Result
from signpair.outputs import FORMATS
from species import VIBRIO, family_terms
from trained import FORMAT_1, read_rows


@pytest.fixture
def predict(run, study):
    def predict(*options):
        code, out, err = run("predict", study.model, study.queries, *options)
        assert code == 0, err
        return out

    return predict


@pytest.mark.parametrize(("name", "reader"), [("id2gos", IdToGosReader), ("gaf", GafReader)])
def test_goatools_finds_a_planted_enrichment(study, predict, tmp_path, name, reader):
    predict("--format", name, "--ids", "accession", "-o", path := tmp_path / f"calls.{name}")
    ontology = GODag(str(study.ontology))
    associations = reader(str(path), godag=ontology).get_id2gos("BP")
    planted = [protein for protein, terms in study.unknown.items() if "GO:0007049" in terms]
    test = GOEnrichmentStudy(list(study.unknown), associations, ontology, methods=["fdr_bh"])
    found = [r.GO for r in test.run_study(planted) if r.p_fdr_bh < 1e-4 and r.enrichment == "e"]
    assert found == ["GO:0007049"]


def test_the_gaf_follows_version_2_2(study, predict, tmp_path):
    predict("--format", "gaf", "-o", path := tmp_path / "calls.gaf")
    assert GafReader(str(path)).chk_associations(str(tmp_path / "faults"))
    with path.open() as stream:
        rows = list(gafiterator(stream))
    assert {(row["GO_ID"], *row["Qualifier"], row["Aspect"]) for row in rows} == {
        *((term, "involved_in", "P") for term in ("GO:0008152", "GO:0006412", "GO:0007049")),
        ("GO:0005840", "part_of", "C"),
        ("GO:0005634", "located_in", "C"),
    }
    for row in rows:
        assert (row["DB"], row["Evidence"], row["Taxon_ID"]) == ("UniProtKB", "IEA", ["taxon:562"])
        assert row["DB_Object_Symbol"] == f"gen{int(row['DB_Object_ID'][1:])}"
        labels = [study.known[hit.removeprefix("UniProtKB:")] for hit in row["With"]]
        assert labels == [study.unknown[row["DB_Object_ID"]]] * len(row["With"]) != []


def written(name, model, *results):
    return "".join(FORMATS[name].writer()(results, model, Request(), InputLog()))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "sp|P04637|P53_HUMAN Similar to p53 OS=Homo sapiens OX=9606 GN=TP53 PE=1",
            ("UniProtKB", "P04637", "TP53", "Similar to p53", 9606),
        ),
        ("b2699 Protein RecA GN=recA", ("signpair", "b2699", "recA", "Protein RecA", 32644)),
        ("mine OX=562", ("signpair", "mine", "mine", "OX=562", 562)),
        ("g|1 QI:0|0|1\tx", ("signpair", "g_1", "g_1", "QI:0/0/1 x", 32644)),
        (
            'g2 Name:"Similar to ENO1 (Homo sapiens OX=9606)"',
            ("signpair", "g2", "g2", 'Name:"Similar to ENO1 (Homo sapiens OX=9606)"', 32644),
        ),
        (
            "g3 sp|P06733|ENOA_HUMAN Enolase OS=Homo sapiens OX=9606 GN=ENO1",
            ("signpair", "g3", "g3", "sp/P06733/ENOA_HUMAN Enolase", 32644),
        ),
    ],
)
def test_a_gaf_row_is_about_the_query_whatever_its_header(study, tmp_path, header, expected):
    model = load_model(study.model)
    term = next(term for term in model.labels.terms if term.id == "GO:0007049")
    result = Result(*header.split(" ", 1), [Prediction(term, 0.9, call=True)])
    (path := tmp_path / "calls.gaf").write_text(written("gaf", model, result))
    assert GafReader(str(path)).chk_associations(str(tmp_path / "faults"))
    with path.open() as stream:
        (row,) = gafiterator(stream)
    names = row["DB"], row["DB_Object_ID"], row["DB_Object_Symbol"], row["DB_Object_Name"]
    assert (*names, int(row["Taxon_ID"][0].removeprefix("taxon:"))) == expected
    assert row["With"] == ["signpair:model"]


def test_the_gaf_gives_the_release_of_go_as_an_address(study):
    model = load_model(study.model)
    ontology = replace(model.labels.ontology, release="releases/2026-01-01")
    text = written("gaf", replace(model, labels=replace(model.labels, ontology=ontology)))
    assert "!go-version: http://purl.obolibrary.org/obo/go/releases/2026-01-01/go.owl\n" in text


@pytest.mark.parametrize("name", ["gaf", "cafa", "id2gos"])
def test_the_formats_for_go_leave_out_the_aspects_beside_it(study, name):
    model = load_model(study.model)
    go, *others = model.labels.terms
    ec = replace(others[0], key="EC:2.7.1.1", id="EC:2.7.1.1", aspect="ec")
    model = replace(model, labels=replace(model.labels, terms=[go, ec, *others[1:]]))
    both = Result("both", "", [Prediction(term, 0.9, call=True) for term in (go, ec)])
    text = written(name, model, both, Result("enzyme", "", both.predictions[1:]))
    assert (go.id in text, "2.7.1.1" in text, "enzyme" in text) == (True, False, False)


def test_a_cap_on_the_number_of_terms_keeps_the_most_probable(reference, run, tmp_path):
    options = "--format", "cafa", "--min-probability", 0.001, "-o", tmp_path / "runs" / "ours.tsv"
    run("predict", reference.folder / "model.signpair", reference.files["queries"], *options)
    pairs = (f"{p}\t{family_terms(n, VIBRIO)[0]}\n" for n, p in enumerate(reference.queries))
    (truth := tmp_path / "truth.tsv").write_text("".join(pairs))
    runs, ontology = str(tmp_path / "runs"), reference.files["ontology"]
    _, best = cafa_eval(ontology, runs, truth, max_terms=4, n_cpu=1)
    assert best["f"]["rc"].item() > 0.95


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_an_output_is_compressed_as_its_name_says(predict, tmp_path, suffix, module):
    predict("--format", "cafa", "-o", path := tmp_path / f"calls.tsv.{suffix}")
    assert module.decompress(path.read_bytes()).decode() == predict("--format", "cafa")


def test_a_format_1_model_finds_its_aspects_in_the_bundled_ontology(run):
    out = run("predict", FORMAT_1 / "model.signpair", FORMAT_1 / "queries.fasta", "--format", "gaf")
    first = next(line.split("\t") for line in out[1].splitlines() if not line.startswith("!"))
    assert (first[1], first[4], first[8], first[12]) == (
        "relative",
        "GO:0007049",
        "P",
        "taxon:32644",
    )


def test_cafaeval_scores_uniprot_queries_against_bare_accessions(study, predict, tmp_path):
    predict("--format", "cafa", "--ids", "accession", "-o", tmp_path / "runs" / "ours.tsv")
    pairs = (
        (p, t) for p, terms in study.unknown.items() for t in terms if terms[0] != "GO:0006096"
    )
    (truth := tmp_path / "truth.tsv").write_text("".join(f"{p}\t{t}\n" for p, t in pairs))
    _, best = cafa_eval(study.ontology, str(tmp_path / "runs"), truth, n_cpu=1)
    assert best["f"][["f", "cov"]].to_numpy().tolist() == [[1, 1], [1, 1]]


def test_every_format_holds_the_same_calls(predict):
    ids_option = "--ids", "accession"
    rows = read_rows(predict("--calls-only", *ids_option))
    ids = {"translation": "GO:0006412"}
    calls = {(r["protein"], ids.get(r["category"], r["category"])) for r in rows if r["category"]}

    def cells(name):
        return [line.split("\t") for line in predict("--format", name, *ids_option).splitlines()]

    assert {(p, term) for p, terms in cells("id2gos") for term in terms.split(";")} == calls
    assert {(p, term) for term, _, *proteins in cells("gmt") for p in proteins} == calls
    assert {(row[1], row[4]) for row in cells("gaf") if len(row) == 17} == calls
    assert {(p, term) for p, term, score in cells("cafa") if float(score) >= 0.7} >= calls


def test_the_summary_has_every_record_with_its_most_specific_calls(study, predict):
    *rows, peptide, empty = read_rows(predict("--format", "summary", "--ids", "accession"))
    names = {"GO:0006412": {"translation", "ribosome"}, "GO:0007049": {"cell cycle", "nucleus"}}
    assert [row["protein"] for row in rows] == list(study.unknown)
    for row in rows:
        terms = study.unknown[row["protein"]]
        assert set(row["names"].split("; ")) == names.get(terms[0], {"metabolic process"})
        assert study.known[row["best_hit"]] == terms
        assert re.fullmatch(r"gen(\d+) Protein \1", row["best_hit_name"])
        probabilities = list(map(float, row["probabilities"].split("; ")))
        assert probabilities == sorted(probabilities, reverse=True)
        assert len(probabilities) == len(row["categories"].split("; "))
    assert (peptide["categories"], peptide["best_hit"], peptide["note"][:7]) == ("", "", "no call")
    assert empty["note"] == "empty sequence"


def test_filters_only_leave_rows_out_and_lose_no_record(predict):
    every = read_rows(predict())
    for options, keeps in [
        (["--calls-only"], lambda row: row["call"] == "true"),
        (["--min-probability", 0.5], lambda row: float(row["probability"] or 0) >= 0.5),
    ]:
        rows = read_rows(predict(*options))
        assert [row for row in rows if row["category"]] == list(filter(keeps, every))
        assert {row["protein"] for row in rows} == {row["protein"] for row in every}


def test_precision_moves_the_calls_and_nothing_else(predict):
    usual, loose = read_rows(predict()), read_rows(predict("--precision", 1e-4))
    of_calls = {"call": "", "note": ""}
    assert [row | of_calls for row in usual] == [row | of_calls for row in loose]
    for row, before in zip(loose, usual, strict=True):
        assert row["call"] == str(not before["note"] and float(row["probability"]) >= 1e-4).lower()
    assert usual != loose


def test_a_call_gives_way_to_a_call_below_it_but_not_to_a_guess(study, predict):
    rows = read_rows(predict("--most-specific", "--ids", "accession"))
    metabolic = {row["protein"] for row in rows if row["category"] == "GO:0008152"}
    assert metabolic == {p for p, terms in study.unknown.items() if "GO:0006096" in terms} | {
        "empty"
    }


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_depends_on_the_threads(predict, name, monkeypatch):
    expected = predict("--format", name)
    monkeypatch.setattr("signpair.sources.source.Source.batch", 500)
    assert predict("--format", name, "--threads", 3) == expected


def test_an_explanation_adds_up_to_the_tables_log_odds(run, study):
    sequence = SEQUENCES[-1]
    code, out, _ = run("explain", study.model, sequence.lower())
    table = (
        load_model(study.model)
        .predict({"query": sequence})
        .sort_values("probability", ascending=False, kind="stable")
    )
    head, *terms = out.split("\n\n")
    assert code == 0
    assert re.search(r"Best hit: \S+ gen\d+ Protein \d+; E=\S+, \d+% identical, query \d", head)
    for text, row in zip(terms, table.itertuples(), strict=True):
        *parts, total = map(float, re.findall(r"(?m)^[ =] +([+-]\d+\.\d\d) ", text))
        assert f"{row.name}: probability {row.probability:.3f}{', called' * row.call}\n" in text
        assert [sum(parts), total] == pytest.approx([row.log_odds] * 2, abs=0.005 * len(parts))
        assert ("has it" in text, "lacks it" in text) == (row.call, not row.call)


def test_explain_takes_a_file_and_tells_a_missing_one_from_a_sequence(run, study):
    out = run("explain", study.model, study.queries)[1]
    assert "peptide\nNote: no call: under 40 residues" in out
    assert out.endswith("empty\nNote: empty sequence.\n")
    code, _, err = run("explain", study.model, "missing.fasta")
    assert (code, "missing.fasta: cannot be read" in err) == (1, True)
