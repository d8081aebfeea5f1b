import gzip
import io
import os
import signal
import subprocess
import sys
import termios
import time
from dataclasses import replace
from pathlib import Path

import pytest
from cafaeval.evaluation import cafa_eval

from signpair import __version__, load_model
from trained import FORMAT_1, READY_MEMBER, made_up_proteins, read_rows, train, write_fasta

MODEL, QUERIES = FORMAT_1 / "model.signpair", FORMAT_1 / "queries.fasta"
PROGRAM = Path(sys.executable).with_name("signpair")


def shell(line, folder):
    command = ["bash", "-c", line, PROGRAM, MODEL, QUERIES]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_command_gives_the_workflows_rows(run, tmp_path):
    dataset = train()
    unlabelled = dataset.rows()[-8 * 4 :]
    dataset.model.save(tmp_path / "model")
    proteins = zip(dataset.proteins.ids[-8:], dataset.proteins.sequences[-8:], strict=True)
    fasta = write_fasta(tmp_path / "queries.fasta", dict(proteins))
    code, out, err = run("predict", tmp_path / "model", fasta, "--threads", 2)
    assert (code, read_rows(out)) == (0, unlabelled)
    assert err == ""  # no progress bar in a log


def test_packed_standard_input_and_an_output_file(run, tmp_path, monkeypatch):
    _, expected, _ = run("predict", MODEL, QUERIES)
    packed = io.BytesIO(gzip.compress(QUERIES.read_bytes()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(packed))
    code, out, err = run("predict", MODEL, "-", "-o", tmp_path / "new" / "out.tsv")
    assert (code, out, (tmp_path / "new" / "out.tsv").read_text()) == (0, "", expected)
    assert "standard input: skipped: empty sequence (1, as in empty)" in err


def test_cafaeval_accepts_the_cafa_format(run, tmp_path):
    proteins, terms = made_up_proteins(), ["GO:0007049", "GO:0006412"]
    fasta = write_fasta(
        tmp_path / "queries.fasta", {f"P{i}": proteins.sequences[i] for i in (56, 59)}
    )
    obo, truth, output = tmp_path / "go.obo", tmp_path / "truth.tsv", tmp_path / "runs" / "out.tsv"
    obo.write_text("".join(f"[Term]\nid: {term}\nnamespace: process\n\n" for term in terms))
    truth.write_text(f"P56\t{terms[0]}\nP59\t{terms[1]}\n")
    code, _, err = run("predict", MODEL, fasta, "--format", "cafa", "-o", output)
    assert code == 0
    assert "not ontology terms (1, as in protein fate)" in err
    _, best = cafa_eval(obo, str(output.parent), truth, n_cpu=1)
    assert best["f"][["f", "cov"]].to_numpy().tolist() == [[1, 1]]


def test_cafa_scores_are_the_rounded_probabilities_of_scored_proteins(run):
    rows = read_rows(run("predict", MODEL, QUERIES)[1])
    expected = [
        f"{row['protein']}\t{row['category']}\t{float(row['probability']):.3f}"
        for row in rows
        if row["category"].startswith("GO:") and float(row["probability"] or 0) >= 0.0005
    ]
    lines = run("predict", MODEL, QUERIES, "--format", "cafa")[1].splitlines()
    assert sorted(lines) == sorted(expected)


def test_cafa_format_needs_an_ontology_term(run, tmp_path):
    model = load_model(MODEL)
    named = [replace(term, key=term.name, id=term.name) for term in model.labels.terms]
    replace(model, labels=replace(model.labels, terms=named)).save(tmp_path / "model")
    code, out, err = run("predict", tmp_path / "model", QUERIES, "--format", "cafa")
    assert (code, out) == (1, "")
    assert "names such as 'cell cycle'" in err


def test_coding_dna_is_translated_on_request(run, tmp_path):
    dna = write_fasta(tmp_path / "dna.fasta", {"gene": "ATGAAATGGGTTCATTGCTAA"})
    protein = write_fasta(tmp_path / "protein.fasta", {"gene": "MKWVHC"})
    assert "--translate" in run("predict", MODEL, dna)[2]
    assert run("predict", MODEL, dna, "--translate")[:2] == run("predict", MODEL, protein)[:2]


def test_a_model_of_a_ready_matrix_is_refused(run, tmp_path):
    train([READY_MEMBER]).model.save(tmp_path / "model")
    code, out, err = run("predict", tmp_path / "model", QUERIES)
    assert (code, out) == (1, "")
    assert "'mine' was read from a file" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent", QUERIES], "absent: No such file"),
        ([MODEL, "absent"], "absent: cannot be read"),
        ([QUERIES, MODEL], "is not a signpair model"),
        ([MODEL, FORMAT_1 / "expected.tsv"], "looks like a table"),
        ([MODEL, QUERIES, "-o", FORMAT_1], "Is a directory"),
        ([MODEL, QUERIES, "-o", "calls.xlsx"], "cannot be a .xlsx file"),
        ([MODEL, FORMAT_1], "is a folder. Name one file, or use signpair annotate"),
    ],
)
def test_a_fault_is_one_line(run, arguments, message):
    code, out, err = run("predict", *arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err


@pytest.mark.parametrize(
    "option", ["", "--threads=0", "--precision=70", "--precision=0", "--min-probability=nan"]
)
def test_wrong_usage(run, option):
    code, _, err = run(*(["predict", MODEL, QUERIES, option] if option else []))
    assert (code, err[:6]) == (2, "usage:")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "results/"], "'results/' is a folder"),
        ([QUERIES, "--format", "cafa", QUERIES], "not 3. For several genomes, run: signpair annot"),
        (["--colour"], "unrecognized arguments: --colour"),
    ],
)
def test_wrong_usage_names_the_remedy(run, options, message):
    code, _, err = run("predict", MODEL, QUERIES, *options)
    assert (code, message in err) == (2, True)


def test_require_hit_leaves_only_the_calls_that_a_hit_has(run):
    def calls(*options):
        out = run("predict", MODEL, QUERIES, "--precision", 0.01, *options)[1]
        rows = (row for row in read_rows(out) if row["call"] == "true")
        return {(row["protein"], row["category"]): row["best_hit"] for row in rows}

    every = calls()
    assert every != calls("--require-hit") == {call: hit for call, hit in every.items() if hit}


def test_a_failure_leaves_the_old_output(run, tmp_path):
    proteins = {f"good{i}": "MKWV" for i in range(40)} | {"bad": "MKV>x"}
    fasta, output = write_fasta(tmp_path / "queries.fasta", proteins), tmp_path / "out.tsv"
    output.write_text("old")
    assert run("predict", MODEL, fasta, "-o", output)[0] == 1
    assert (output.read_text(), set(tmp_path.iterdir())) == ("old", {fasta, output})


def test_an_input_is_never_overwritten(run, tmp_path):
    fasta = write_fasta(tmp_path / "queries.fasta", {"query": "MKWV"})
    assert run("predict", MODEL, fasta, "-o", fasta)[0] == 1
    assert fasta.read_text() == ">query\nMKWV\n"


@pytest.mark.parametrize(
    "ending", ["- -o in.fa < in.fa", "in.fa >> in.fa", "/dev/stdin -o in.fa < in.fa"]
)
def test_an_input_behind_a_redirection_is_never_overwritten(tmp_path, ending):
    fasta = write_fasta(tmp_path / "in.fa", {"query": "MKWV"})
    done = shell(f'"$0" predict "$1" {ending}', tmp_path)
    assert (done.returncode, fasta.read_text()) == (1, ">query\nMKWV\n")
    assert "is an input" in done.stderr


@pytest.mark.parametrize("ending", ["-o /dev/stdout >> log", "-o /dev/fd/7 7>> log"])
def test_an_open_log_is_added_to(run, tmp_path, ending):
    (tmp_path / "log").write_text("earlier\n")
    assert shell(f'"$0" predict "$1" "$2" {ending}', tmp_path).returncode == 0
    assert (tmp_path / "log").read_text() == "earlier\n" + run("predict", MODEL, QUERIES)[1]


def test_ctrl_c_ends_a_run_and_leaves_no_file(tmp_path):
    command = [PROGRAM, "predict", MODEL, "-", "-o", tmp_path / "out.tsv"]
    fasta = write_fasta(tmp_path / "in.fa", {f"P{i}": "MKWVHCDE" * 12_000 for i in range(200)})
    with fasta.open() as stream, subprocess.Popen(command, stdin=stream) as process:
        while not list(tmp_path.glob(".*.partial")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [fasta])


def test_a_terminal_gets_a_progress_bar_with_a_total(tmp_path):
    terminal, device = os.openpty()
    termios.tcsetwinsize(device, (24, 80))
    at_once = "from signpair import cli, progress; progress.BAR_DELAY = 0; cli.main()"
    arguments = "predict", MODEL, QUERIES, "-o", tmp_path / "out"
    subprocess.run([sys.executable, "-c", at_once, *arguments], stderr=device)
    assert f"{QUERIES.read_text().count('>')} proteins:   0%".encode() in os.read(terminal, 10_000)


def test_a_genetic_code_serves_headers_without_one(run, tmp_path):
    dna = write_fasta(tmp_path / "dna.fasta", {"gene": "ATGAAATGAGTTCATTGCTAA"})
    protein = write_fasta(tmp_path / "protein.fasta", {"gene": "MKWVHC"})
    translated = run("predict", MODEL, dna, "--translate", "--genetic-code", 4)
    assert translated[:2] == run("predict", MODEL, protein)[:2]


def test_a_named_pipe_is_written_to_and_not_replaced(run, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        run("predict", MODEL, QUERIES, "--format", "cafa", "-o", pipe)
        assert reader.read() == run("predict", MODEL, QUERIES, "--format", "cafa")[1]


def test_a_closed_pipe_ends_the_program_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, "predict", MODEL, QUERIES], text=True, **pipes) as process:
        process.stdout.close()
        said = process.stderr.read().splitlines()
    assert process.returncode == 141
    assert said == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_tight_limit_on_address_space_is_named(tmp_path):
    done = shell('ulimit -v 250000; "$0" predict "$1" "$2"', tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "`ulimit -v` allows only 256 MB" in done.stderr


def test_version(run):
    assert run("--version") == (0, f"signpair {__version__}\n", "")


def test_the_start_loads_nothing_heavy():
    script = "import sys, signpair.cli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_init_makes_a_folder_and_names_the_next_command(run, tmp_path):
    code, out, _ = run("init", folder := tmp_path / "my work")
    assert (code, (folder / "Snakefile").is_file()) == (0, True)
    assert f"cd '{folder}' && snakemake" in out
