"""`signpair train`, and training and predicting from Python."""

import io

import pandas as pd
import pytest
from Bio import SeqIO

import signpair
from annotated import CATEGORIES, SEQUENCES
from references import gaf_row
from signpair.errors import InputError


def saved(model, folder):
    model.save(folder / "saved")
    return (folder / "saved").read_bytes()


def test_the_command_gives_the_model_that_python_gives(run, study, tmp_path):
    lines = [f"{protein}\t{term}\n" for protein, terms in study.known.items() for term in terms]
    halves = [tmp_path / "a.tsv", tmp_path / "b.csv"]
    halves[0].write_text("".join(lines[:80]))
    halves[1].write_text("".join(lines[80:]).replace("\t", ","))
    options = ["--sequences", study.reference, "--annotations", *halves, "--threads", 2]
    options += ["--ontology", study.ontology, *(f"--category={each}" for each in CATEGORIES)]
    code, out, err = run("train", *options, "-o", tmp_path / "model")
    assert (code, out) == (0, "")
    assert "100 proteins, 5 categories" in err
    assert (tmp_path / "model").read_bytes() == study.model.read_bytes()
    assert run("train", *options, "-o", halves[0])[0] == 1


def test_records_and_a_frame_give_the_model_that_files_give(study, tmp_path):
    frame = pd.Series(study.known, name="term").explode().rename_axis("protein").reset_index()
    records = SeqIO.parse(study.reference, "fasta")
    model = signpair.train(records, frame, study.ontology, CATEGORIES)
    assert saved(model, tmp_path) == study.model.read_bytes()


def test_a_frame_holds_the_commands_table(run, study):
    out = run("predict", study.model, study.queries, "--calls-only", "--ids", "accession")[1]
    truths = dict.fromkeys(["homologue", "by_experiment"], "boolean")
    expected = pd.read_csv(io.StringIO(out), sep="\t", dtype=truths)
    model = signpair.load_model(study.model)
    records = list(SeqIO.parse(study.queries, "fasta"))
    for queries in (study.queries, records, {record.id: str(record.seq) for record in records}):
        frame = model.predict(queries, threads=2, calls_only=True, ids="accession")
        blanked = frame.replace("", float("nan"))
        pd.testing.assert_frame_equal(blanked, expected, check_dtype=False, rtol=1e-5)


@pytest.mark.parametrize(
    ("queries", "options", "message"),
    [
        (SEQUENCES[:2], {}, "not a protein with an id"),
        ({"a": "MKV"}, {"precision": 70}, "must be above 0 and at most 1"),
        ({"a": "MKV"}, {"ids": "accesion"}, "Did you mean 'accession'"),
    ],
)
def test_a_wrong_argument_is_named(study, queries, options, message):
    with pytest.raises(InputError, match=message):
        signpair.load_model(study.model).predict(queries, **options)


def test_queries_without_hits_draw_a_warning(study):
    backwards = {f"Q{i}": sequence[::-1] for i, sequence in enumerate(SEQUENCES[:30])}
    with pytest.warns(UserWarning, match="only 0 of 30 have a significant hit"):
        signpair.load_model(study.model).predict(backwards)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "."], "is not a file"),
        (["-o", "-"], "is not a file"),
        (["-o", f"{__file__}/model"], "cannot be written"),
    ],
)
def test_an_output_that_cannot_be_saved_is_refused_before_reading(run, options, message):
    code, _, err = run("train", "--sequences", "absent", "--annotations", "absent", *options)
    assert (code, message in err) == (1, True)


def test_a_word_among_evidence_codes_is_refused(run, study, tmp_path):
    (tmp_path / "labels.gaf").write_text(gaf_row("P00000", "gen0", "GO:0007049", 562))
    files = "--sequences", study.reference, "--annotations", tmp_path / "labels.gaf"
    code, _, err = run("train", *files, "--evidence", "all,IEA", "-o", tmp_path / "model")
    assert (code, "'ALL' is not a GO evidence code" in err) == (1, True)
