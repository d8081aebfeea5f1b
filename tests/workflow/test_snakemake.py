"""Snakemake's options, and users' own rules, behave as they do in any other workflow."""

import os
import re
import signal
import time
import zipfile

import numpy as np
import pytest

from project import BY_DATES, MATRIX, SEQUENCES, computed
from signpair import smith_waterman
from signpair.bundle import ROOT

OWN_RULE = """
SOURCES = estimates = paths = "a name of the user"

rule mine:
    input: "results/toy/tables/roc.tsv"
    output: "mine/{{dataset}}.txt"
    params: word="{word}"
    shell:
        "echo half > {{output}}; while [ -e wait ]; do sleep 0.1; done; "
        "echo {{params}} > {{output}}"
"""
MANUAL = (ROOT / "docs/workflow.md").read_text()
HOST = re.search(r"(?s)```snakemake\n(.*?module signpair.*?)```", MANUAL)[1]


def as_module(project, snakefile):
    (project.folder / "Snakefile").write_text(snakefile)
    project.config = {"signpair": project.config}


@pytest.mark.parametrize("setting", ["init", "module"])
def test_a_users_rule_reruns_on_changed_params_and_after_a_kill(finished, setting):
    if setting == "module":
        as_module(finished, HOST)
    snakefile, output = finished.folder / "Snakefile", finished.folder / "mine/other.txt"
    start = snakefile.read_text()
    for word in ("first", "second"):
        snakefile.write_text(start + OWN_RULE.format(word=word))
        assert finished.run("mine/other.txt") == {"mine": 1}
        assert output.read_text() == f"{word}\n"

    output.unlink()
    (finished.folder / "wait").touch()
    process = finished.start("mine/other.txt", "--nolock", start_new_session=True)
    while not output.exists():
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    (finished.folder / "wait").unlink()
    assert finished.run("mine/other.txt") == {"mine": 1}
    assert output.read_text() == "second\n"


def test_the_manuals_host_keeps_its_own_rule_all(project, undisturbed):
    as_module(project, HOST)
    jobs = project.run()
    assert (jobs["all"], jobs["signpair_all"], jobs["signpair_align"]) == (1, 0, 1)
    assert project.outputs() == undisturbed.outputs()


@pytest.mark.parametrize(
    ("host", "target"), [("", "all"), ("rule first:\n    shell: ''\n", "first")]
)
def test_a_module_is_the_default_target_only_where_the_host_has_none(project, host, target):
    module = HOST[HOST.index("module signpair") : HOST.index("use rule")]
    as_module(
        project, f"from signpair.bundle import SNAKEFILE\n{host}{module}use rule * from signpair"
    )
    assert f"rule {target}:" in project.start("--dry-run").communicate()[0]


@pytest.mark.parametrize("option", ["--dry-run", "--dag", "--rulegraph"])
def test_a_fresh_folder_shows_the_whole_run(project, option):
    project.dataset["queries"] = ["proteins.fasta"]
    project.config["datasets"].append(project.dataset | {"name": "go", "categories": "all"})
    process = project.start(option)
    output = process.communicate()[0]
    assert process.returncode == 0, output
    for rule in ("align", "fit", "search_sample", "fit_all_terms", "predict", "report_page"):
        assert re.search(rf'(rule |label = "){rule}\b', output), rule


def test_until_merge_makes_the_matrix_and_no_fit(project):
    jobs = project.run("--until", "merge")
    assert (jobs["merge"], jobs["fit"]) == (1, 0)
    (matrix,) = project.folder.glob("results/.work/toy/merge/*/scores/scores.npy")
    np.testing.assert_array_equal(np.load(matrix), smith_waterman(SEQUENCES))


def test_touch_cannot_make_a_stale_output_look_new(finished):
    before = finished.tables()["repeats.tsv"]
    finished.config["evaluation"]["seed"] = 1
    finished.run("--touch")
    finished.run("tables", *BY_DATES)
    assert finished.tables()["repeats.tsv"] != before


def test_snakemakes_report_holds_ours(finished):
    finished.run("--report", "run.zip")
    with zipfile.ZipFile(finished.folder / "run.zip") as archive:
        pages = [archive.read(name) for name in archive.namelist() if name.endswith(".html")]
    assert (finished.folder / "results/toy/report.html").read_bytes() in pages


def test_deleting_all_output_keeps_only_the_logs_and_the_caches(finished):
    blocks = finished.blocks()
    finished.run("--delete-all-output")
    left = [path for path in finished.folder.glob("results/toy/**/*") if path.is_file()]
    assert {path.relative_to(finished.folder).parts[2] for path in left} == {"logs"}
    assert not list(finished.folder.glob("results/.work/toy/**/*.zip"))
    assert computed(finished.run(MATRIX)) == {"align", "merge"}
    assert finished.blocks() == blocks


def test_a_users_rule_runs_beside_forced_jobs_where_its_input_kept_an_old_date(finished):
    roc, snakefile = finished.folder / "results/toy/tables/roc.tsv", finished.folder / "Snakefile"
    os.utime(roc, (10**9, 10**9))
    snakefile.write_text(snakefile.read_text() + OWN_RULE.format(word="first"))
    assert finished.run("mine/other.txt", "--forcerun", "summarise")["mine"] == 1
    assert roc.stat().st_mtime == 10**9
