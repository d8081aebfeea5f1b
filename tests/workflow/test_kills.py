"""Whatever is killed or edited, a rerun ends in the results of an undisturbed run."""

import os
import resource
import shutil
import signal
import time

import numpy as np
import pytest

import project as toy
from families import random_protein
from project import BY_DATES, CLASSES, SEQUENCES, Project

OTHER_CLASSES = [(c + 1) % 3 if i % 7 == 0 else c for i, c in enumerate(CLASSES)]
EDITS = [
    lambda project: project.config["evaluation"].update(lambda_n=[1000]),
    lambda project: project.config["evaluation"].update(seed=1),
    lambda project: project.config.update(prediction={"precision": 0.9}),
    lambda project: project.write_labels(CLASSES[::-1]),
    lambda project: project.write_fasta("proteins.fasta", SEQUENCES[::-1]),
]


@pytest.fixture(scope="module")
def relabelled(tmp_path_factory, undisturbed):
    """The outputs of a run that never had other labels than these."""
    project = Project(tmp_path_factory.mktemp("relabelled"))
    project.write_labels(OTHER_CLASSES)
    project.run()
    assert project.tables()["repeats.tsv"] != undisturbed.tables()["repeats.tsv"]
    return project.outputs()


def wait_for(process, found):
    while not found():
        assert process.poll() is None
        time.sleep(0.01)


def prepend(monkeypatch, variable, folder):
    paths = filter(None, [str(folder), toy.ENVIRONMENT.get(variable)])
    monkeypatch.setitem(toy.ENVIRONMENT, variable, os.pathsep.join(paths))


def test_a_fit_that_outlives_its_snakemake_changes_no_result(finished, undisturbed):
    finished.config["evaluation"]["lambda_n"] = [1000]
    process = finished.start("tables", start_new_session=True)
    wait_for(
        process, lambda: list(finished.folder.glob("results/toy/logs/fit/*.1-1.main.*.log"))[2:]
    )
    process.kill()
    process.communicate()  # returns once the fit has ended too
    assert (
        len(list(finished.folder.glob("results/.work/toy/fit/*sign_constrained.1-1.*/fit.zip")))
        == 2
    )

    finished.config = undisturbed.config
    finished.run("--unlock")
    assert "fit" not in finished.run()
    assert finished.outputs() == undisturbed.outputs()


@pytest.mark.parametrize("records", ["ignored", pytest.param("deleted", marks=pytest.mark.slow)])
def test_edited_labels_are_noticed_without_snakemakes_records(finished, relabelled, records):
    finished.write_labels(OTHER_CLASSES)
    os.utime(finished.folder / "labels.tsv", (1, 1))
    if records == "deleted":
        shutil.rmtree(finished.folder / ".snakemake")
        finished.run()
    else:
        finished.run(*BY_DATES)
    assert finished.outputs() == relabelled


def test_a_kill_once_the_report_exists_needs_only_a_plain_rerun(finished, tmp_path, monkeypatch):
    """First as the job that writes it ends, and then as the job that copies it ends."""
    (tmp_path / "sitecustomize.py").write_text(
        "import atexit, glob, os\n"
        "if not glob.glob(page := 'results/.work/toy/report_page/*/page/report.html'):\n"
        "    atexit.register(lambda: glob.glob(page) and os.killpg(0, 9))"
    )
    (tmp_path / "mv").write_text(f'#!/bin/sh\n{shutil.which("mv")} "$@" && kill -9 0')
    (tmp_path / "mv").chmod(0o755)
    page = finished.folder / "results/toy/report.html"
    page.unlink()
    shutil.rmtree(finished.folder / "results/.work/toy/report_page")
    for variable in ("PYTHONPATH", "PATH"):
        with monkeypatch.context() as patch:
            prepend(patch, variable, tmp_path)
            process = finished.start("results/toy/report.html", start_new_session=True)
            output = process.communicate()[0]
        assert process.returncode == -signal.SIGKILL, output
        assert list(finished.folder.glob(".snakemake/incomplete/*"))
        finished.run("--unlock")
    finished.run()
    assert page.read_text().rstrip().endswith("</html>")
    assert finished.run() == {}


@pytest.mark.parametrize(
    ("seed", "kill", "triggers"),
    [pytest.param(0, os.killpg, (), marks=pytest.mark.slow), (1, os.kill, BY_DATES)],
    ids=["all", "snakemake, by dates"],
)
def test_random_kills_and_edits_leave_no_trace(
    finished, undisturbed, relabelled, seed, kill, triggers
):
    random, killed = np.random.default_rng(seed), []

    def start_and_kill():
        process = finished.start("--nolock", *triggers, start_new_session=True)
        starts = (line for line in process.stdout if line.startswith("Execute"))
        for _ in range(random.integers(1, 8)):
            next(starts)
        time.sleep(random.uniform(0, 0.5))
        kill(process.pid, signal.SIGKILL)
        killed.append(process)

    for edit in random.permutation(EDITS)[:3]:
        edit(finished)
        start_and_kill()
    finished.config = undisturbed.config
    finished.write_fasta("proteins.fasta", SEQUENCES)
    finished.write_labels(OTHER_CLASSES)
    start_and_kill()
    finished.run("--nolock", *triggers)
    for process in killed:
        process.communicate()
        assert process.returncode == -signal.SIGKILL
    assert finished.outputs() == relabelled


@pytest.mark.slow
def test_a_kill_and_a_full_disk_end_in_the_tables_of_an_undisturbed_run(project, tmp_path):
    random = np.random.default_rng(0)
    sequences = SEQUENCES + [random_protein(random, 400) for _ in range(520)]  # three blocks
    calm = Project(tmp_path / "undisturbed")
    for each in (project, calm):
        each.write_fasta("proteins.fasta", sequences)
    calm.run("tables")

    process = project.start("tables", cores=1, start_new_session=True)
    wait_for(process, lambda: list(project.folder.glob("results/.alignments/*/logs/*.log"))[1:])
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    finished = project.blocks()
    assert 0 < len(finished) < len(calm.blocks())
    project.run("--unlock")

    def limit_file_size():  # the matrix is larger than this, and nothing before it
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    assert "scores.npy: the file is larger than" in project.fail(
        "tables", preexec_fn=limit_file_size
    )
    assert not list(project.folder.glob("results/**/*.partial"))
    assert "align" not in project.run("tables")
    assert finished.items() <= project.blocks().items()
    assert project.tables() == calm.tables()
