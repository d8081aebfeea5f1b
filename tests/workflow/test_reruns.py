"""What a change recomputes, and what it must not."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest

import project as toy
from project import BY_DATES, MATRIX, SEQUENCES, computed
from signpair import smith_waterman
from signpair.bundle import ROOT

TRIGGERS = [
    pytest.param((), id="by records", marks=pytest.mark.slow),
    pytest.param(BY_DATES, id="by dates"),
]


def test_additions_realign_nothing_and_keep_the_other_numbers(finished):
    before, blocks = finished.table("tables/repeats"), finished.blocks()

    finished.config["methods"].insert(0, "conventional")
    assert finished.run("tables")["fit"] == 1

    finished.dataset["categories"].insert(0, "class 2")
    finished.config["datasets"].insert(0, finished.dataset | {"name": "copy"})
    finished.run("tables", cores=4)
    after = finished.table("tables/repeats")
    assert finished.blocks() == blocks
    assert finished.tables("copy").items() <= finished.tables("toy").items()
    kept = after.query("category != 'class 2' and method == 'sign_constrained'")
    pd.testing.assert_frame_equal(kept.reset_index(drop=True), before, check_exact=True)


@pytest.mark.slow
def test_the_ensemble_follows_its_members_order_and_the_solver_settings(project):
    def saved():
        jobs = project.run("results/toy/tables/model.tsv")
        return jobs, project.table("tables/model").set_index(["category", "features", "method"])

    project.config["features"] = ["log", "cosine"]
    _, before = saved()
    project.config["features"].reverse()
    jobs, after = saved()
    assert "fit" not in jobs
    pd.testing.assert_series_equal(after.weight[before.index], before.weight, atol=0.01)

    project.config["solver"] = {"tol": 1e-8}
    jobs, strict = saved()
    assert jobs["fit"] == 2  # not the vote
    assert strict.gap.max() <= 1e-8


def test_touching_or_moving_the_fasta_or_changing_the_engine_realigns_nothing(finished):
    blocks = finished.blocks()
    (finished.folder / "proteins.fasta").touch()
    assert "align" not in finished.run(MATRIX)
    (finished.folder / "proteins.fasta").rename(finished.folder / "moved.fasta")
    finished.dataset["sequences"] = "moved.fasta"
    finished.config["alignment"] = {"engine": "pyopal"}
    assert "align" not in finished.run(MATRIX)
    assert finished.blocks() == blocks


def test_a_renamed_dataset_reuses_the_blocks_and_still_gets_its_tables(finished):
    """Under the homology split, every later job lies below the shared alignment."""
    finished.dataset["name"] = "renamed"
    finished.config["evaluation"] |= {"split": "homology", "homology_threshold": 0.3}
    assert "align" not in finished.run("tables")
    assert len(finished.table("tables/roc", "renamed")) == 2
    assert finished.run("tables") == {}


@pytest.mark.parametrize("triggers", TRIGGERS)
def test_other_scoring_or_sequences_leave_no_stale_result(finished, triggers):
    first = finished.tables()
    for scoring in ({"gap_open": 1, "gap_extend": 11}, {"matrix": "PAM70", "engine": "pyopal"}):
        finished.config["alignment"] = scoring
        finished.run(MATRIX, *triggers)
        np.testing.assert_array_equal(finished.scores(), smith_waterman(SEQUENCES, **scoring))

    finished.config["alignment"] = {}
    assert "align" not in finished.run(MATRIX, *triggers)
    np.testing.assert_array_equal(finished.scores(), smith_waterman(SEQUENCES))

    edited = [sequence[::-1] if i % 2 else sequence for i, sequence in enumerate(SEQUENCES)]
    finished.write_fasta("proteins.fasta", edited)
    os.utime(finished.folder / "proteins.fasta", (1, 1))  # as when an old file is copied in
    finished.run("tables", *triggers)
    np.testing.assert_array_equal(finished.scores(), smith_waterman(edited))
    assert finished.tables()["repeats.tsv"] != first["repeats.tsv"]


@pytest.mark.slow
def test_edited_queries_and_deleted_folders_are_made_good(finished):
    finished.write_fasta("queries.fasta", SEQUENCES[:1])
    finished.dataset["queries"] = ["queries.fasta"]
    finished.run()
    finished.write_fasta("queries.fasta", SEQUENCES[:3])
    assert "fit" not in finished.run()
    assert len(finished.table("predictions")) == 2 * (toy.UNLABELLED + 3)
    assert len(list(finished.folder.glob("results/.work/toy/search_queries/*"))) == 1

    for folder in ("toy", ".alignments"):
        shutil.rmtree(finished.folder / "results" / folder)
    assert computed(finished.run("tables")) == set()
    assert (finished.folder / "results/toy/similarity/ids.txt").read_text().split() == toy.IDS
    assert finished.table("tables/inputs").query("reason == 'queries'")["count"].tolist() == [3]


def test_new_code_reruns_only_the_stages_that_it_decides(finished, tmp_path, monkeypatch):
    def edit(name, old, new):
        path = tmp_path / "release/src/signpair" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    for folder in ("src", "workflow", "envs", "resources"):
        shutil.copytree(ROOT / folder, tmp_path / "release" / folder)
    monkeypatch.setitem(toy.ENVIRONMENT, "PYTHONPATH", str(tmp_path / "release/src"))
    edit("report/templates/report.css", "body {", "body { --edited: 1;")
    edit("chosen/report/page.py", "\ndef write_report", "\n# edited\ndef write_report")
    assert computed(finished.run()) == {"report_page"}
    assert "--edited" in (finished.folder / "results/toy/report.html").read_text()

    before = finished.tables()["model.tsv"]
    edit("methods/vote.py", "NOISE_FLOOR = ", "NOISE_FLOOR = 200 + ")
    assert "align" not in finished.run("results/toy/tables/model.tsv")
    assert finished.tables()["model.tsv"] != before

    edit("sources/alignment.py", "BLOCK_FORMAT = ", "BLOCK_FORMAT = 1 + ")
    assert finished.run(MATRIX)["align"] == 1


@pytest.mark.slow
def test_a_touched_copy_without_records_computes_nothing_unless_forced(undisturbed, tmp_path):
    project = undisturbed.copy_to(tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    paths = list(project.folder.rglob("*"))
    for date, path in zip(np.random.default_rng(0).permutation(len(paths)), paths, strict=True):
        os.utime(path, (10**9 + date, 10**9 + date))
    project.run("--touch")
    assert computed(project.run()) == set()
    assert computed(project.run("tables", "--forcerun", "fit")) >= {"fit", "summarise"}
    assert project.outputs() == undisturbed.outputs()


@pytest.mark.parametrize("triggers", TRIGGERS)
def test_an_edited_output_is_restored(finished, undisturbed, triggers):
    (finished.folder / "results/toy/tables/roc.tsv").write_text("edited")
    assert computed(finished.run(*triggers)) == set()
    assert finished.outputs() == undisturbed.outputs()


def test_a_dry_run_lists_the_jobs_and_changes_nothing(finished, undisturbed):
    assert "Nothing to be done" in finished.start("-n").communicate()[0]
    finished.write_labels(toy.CLASSES[::-1])
    assert "read_inputs" in finished.start("-n").communicate()[0]
    assert finished.outputs() == undisturbed.outputs()


@pytest.mark.parametrize("triggers", TRIGGERS)
def test_a_new_precision_searches_nothing_and_unchanged_outputs_keep_their_dates(
    finished, triggers
):
    def published():
        paths = [p for p in finished.folder.glob("results/toy/**/*") if "logs" not in p.parts]
        files = [path for path in paths if path.is_file() and not path.name.startswith(".")]
        return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    finished.write_fasta("queries.fasta", SEQUENCES[:3])
    finished.dataset["queries"] = ["queries.fasta"]
    assert finished.run(*triggers)["search_queries"] == 1
    before = published()
    finished.config["prediction"] = {"precision": 0.05}
    assert computed(finished.run(*triggers)) == {
        *("plan", "account", "summarise", "save_model"),
        *("predict", "predict_unlabelled", "gather", "report_page"),
    }
    after = published()
    same = {name for name in before if before[name][0] == after[name][0]}
    assert {"roc.tsv", "inputs.tsv", "smith_waterman.npy"} <= same
    assert not {"predictions.tsv", "model.signpair"} & same
    assert {name for name in before if before[name][1] == after[name][1]} == same
    assert finished.run(*triggers) == {}
