"""What a change recomputes, and what it must not."""

import os
import resource
import shutil
import signal
import time

import numpy as np
import pandas as pd

import project as toy
import signpair
from families import random_protein
from project import MATRIX, SEQUENCES, Project
from signpair import smith_waterman


def test_additions_realign_nothing_and_keep_the_other_numbers(project):
    project.run("tables", cores=1)
    before, blocks = project.table("tables/repeats"), project.blocks()

    project.config["methods"].insert(0, "conventional")
    assert project.run("tables")["fit"] == 1

    project.dataset["categories"].insert(0, "class 2")
    project.config["datasets"].insert(0, project.dataset | {"name": "copy"})
    project.run("tables", cores=4)
    after = project.table("tables/repeats")
    assert project.blocks() == blocks
    assert project.tables("copy") == project.tables("toy")
    kept = after.query("category != 'class 2' and method == 'sign_constrained'")
    pd.testing.assert_frame_equal(kept.reset_index(drop=True), before, check_exact=True)


def test_the_ensemble_follows_its_members_order_and_the_solver_settings(project):
    def saved():
        jobs = project.run("results/toy/model.signpair")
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


def test_touching_or_moving_the_fasta_or_changing_the_engine_realigns_nothing(project):
    project.run(MATRIX)
    blocks = project.blocks()
    (project.folder / "proteins.fasta").touch()
    assert "align" not in project.run(MATRIX)
    (project.folder / "proteins.fasta").rename(project.folder / "moved.fasta")
    project.dataset["sequences"] = "moved.fasta"
    project.config["alignment"] = {"engine": "pyopal"}
    assert "align" not in project.run(MATRIX)
    assert project.blocks() == blocks


def test_a_renamed_dataset_reuses_the_blocks_and_still_gets_its_tables(project):
    """Under the homology split, every later job lies below the shared alignment."""
    project.run(MATRIX)
    project.dataset["name"] = "renamed"
    project.config["evaluation"] |= {"split": "homology", "homology_threshold": 0.3}
    assert "align" not in project.run("tables")
    assert len(project.table("tables/roc", "renamed")) == 2
    assert project.run("tables") == {}


def test_other_scoring_or_sequences_leave_no_stale_result(project):
    project.run("tables")
    first = project.tables()
    for scoring in ({"gap_open": 1, "gap_extend": 11}, {"matrix": "PAM70", "engine": "pyopal"}):
        project.config["alignment"] = scoring
        project.run(MATRIX)
        np.testing.assert_array_equal(project.scores(), smith_waterman(SEQUENCES, **scoring))

    project.config["alignment"] = {}
    assert "align" not in project.run(MATRIX)
    np.testing.assert_array_equal(project.scores(), smith_waterman(SEQUENCES))

    edited = [sequence[::-1] if i % 2 else sequence for i, sequence in enumerate(SEQUENCES)]
    project.write_fasta("proteins.fasta", edited)
    os.utime(project.folder / "proteins.fasta", (1, 1))  # as when an old file is copied in
    project.run("tables")
    np.testing.assert_array_equal(project.scores(), smith_waterman(edited))
    assert project.tables()["repeats.tsv"] != first["repeats.tsv"]


def test_edited_queries_and_deleted_folders_are_made_good(project):
    project.write_fasta("queries.fasta", SEQUENCES[:1])
    project.dataset["queries"] = ["queries.fasta"]
    project.run()
    project.write_fasta("queries.fasta", SEQUENCES[:3])
    assert "fit" not in project.run()
    assert len(project.table("predictions")) == 2 * (toy.UNLABELLED + 3)

    for folder in ("toy", ".alignments"):
        shutil.rmtree(project.folder / "results" / folder)
    project.run("tables")
    assert (project.folder / "results/toy/similarity/ids.txt").read_text().split() == toy.IDS
    assert project.table("tables/inputs").query("reason == 'queries'")["count"].tolist() == [3]


def test_a_release_that_changes_a_stage_reruns_it(project, tmp_path, monkeypatch):
    installed = signpair.bundle.ROOT
    for folder in ("src", "workflow", "envs"):
        shutil.copytree(installed / folder, tmp_path / "release" / folder)
    monkeypatch.setitem(toy.ENVIRONMENT, "PYTHONPATH", str(tmp_path / "release/src"))
    project.config["methods"] = ["vote"]
    project.run("tables")
    before = project.tables()["repeats.tsv"]

    method = tmp_path / "release/src/signpair/models/homology.py"
    method.write_text(method.read_text().replace("NOISE_FLOOR = 2.0", "NOISE_FLOOR = 200.0"))
    assert "align" not in project.run("tables")
    assert project.tables()["repeats.tsv"] != before

    stage = tmp_path / "release/src/signpair/pipeline/alignment.py"
    stage.write_text(stage.read_text().replace("BLOCK_FORMAT = ", "BLOCK_FORMAT = 1 + "))
    assert project.run(MATRIX)["align"] == 1


def test_a_kill_and_a_full_disk_end_in_the_tables_of_an_undisturbed_run(project, tmp_path):
    random = np.random.default_rng(0)
    sequences = SEQUENCES + [random_protein(random, 400) for _ in range(520)]  # three blocks
    undisturbed = Project(tmp_path / "undisturbed")
    for each in (project, undisturbed):
        each.write_fasta("proteins.fasta", sequences)
    undisturbed.run("tables")

    process = project.start("tables", cores=1, start_new_session=True)
    while not list(project.folder.glob("results/.alignments/*/logs/*.log"))[1:]:
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    finished = project.blocks()
    assert 0 < len(finished) < len(undisturbed.blocks())
    project.run("--unlock")

    def limit_file_size():  # the matrix is larger than this, and nothing before it
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    assert "File too large" in project.fail("tables", preexec_fn=limit_file_size)
    assert not list(project.folder.glob("results/**/*.partial"))
    assert "align" not in project.run("tables")
    assert finished.items() <= project.blocks().items()
    assert project.tables() == undisturbed.tables()
