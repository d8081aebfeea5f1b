import gzip
import subprocess

import numpy as np
import pandas as pd
import pytest
import yaml

from project import CLASSES, ENVIRONMENT, IDS, SEQUENCES, UNLABELLED
from signpair import smith_waterman


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"catagories": []}, "Did you mean 'categories'?"),
        ({"categories": ["clas 0"]}, "Did you mean 'class 0'?"),
        ({"sequences": "protein.fasta"}, "Did you mean 'proteins.fasta'?"),
        ({"queries": ["labels.tsv"]}, "looks like a table, not FASTA"),
    ],
)
def test_bad_input_in_any_dataset_stops_the_run_before_alignment(project, change, message):
    project.config["datasets"].append(project.dataset | {"name": "second"} | change)
    assert message in project.fail("--keep-going")
    assert not project.blocks()


def test_the_default_config_is_checked_before_snakemake_loads_it(project):
    (project.folder / "config/config.yaml").write_text("evaluation: &e {seed: *e}")
    assert "config/config.yaml, line 1: *e lies inside &e" in project.fail("-n")


def test_a_repeated_key_in_a_further_config_stops_the_run(project):
    (project.folder / "more.yaml").write_text("evaluation: {repeats: 2}\nevaluation: {seed: 1}")
    command = ["snakemake", "-n", "--configfile", "more.yaml"]
    result = subprocess.run(command, cwd=project.folder, env=ENVIRONMENT, capture_output=True)
    assert result.returncode != 0
    assert b"more.yaml, line 2: the key 'evaluation' is also on line 1" in result.stderr


def test_a_dataset_past_a_limit_is_refused_at_once(project):
    project.config["limits"] = {"proteins": 50}
    assert "`limits: {proteins: 96}`" in project.fail()


@pytest.mark.slow
def test_the_papers_config_runs_on_files_in_its_formats(project):
    scores = smith_waterman(SEQUENCES, normalize=True)
    centred = scores - scores.mean(axis=0) - scores.mean(axis=1, keepdims=True) + scores.mean()
    labels = np.where(np.array(CLASSES)[:, None] == np.arange(13) % 3, 1, -1)
    (project.folder / "data").mkdir()
    with gzip.open(project.folder / "data/kernel_matrix_sw_cn_3588.txt.gz", "wt") as file:
        pd.DataFrame(centred, IDS, IDS).to_csv(file, sep="\t", index_label="corner")
    pd.DataFrame(labels, IDS).to_csv(
        project.folder / "data/labels_3588_13.txt", sep="\t", header=False
    )
    project.config = yaml.safe_load((project.folder / "config/paper.yaml").read_text())
    project.config["evaluation"]["repeats"] = 2
    assert "align" not in project.run()
    assert len(project.table("tables/roc_by_lambda", "paper")) == 12 * 2 * 5
    assert project.table("tables/roc", "paper").auc_mean.min() > 0.9


def test_odd_names_a_second_source_and_a_homology_split(project):
    np.save(project.folder / "scores.npy", smith_waterman(SEQUENCES, matrix="PAM70"))
    (project.folder / "ids.txt").write_text("\n".join(IDS))
    (project.folder / "labels.tsv").rename(project.folder / "{labels}.tsv")
    project.dataset["annotations"] = "{labels}.tsv"
    project.dataset["name"] = "../é <b>; $(touch run)"
    project.dataset["categories"] = [{"name": "=<script>alert(1)</script>", "terms": ["class 0"]}]
    project.dataset["sources"] = ["smith_waterman", {"name": "my {0}/pam", "matrix": "scores.npy"}]
    project.config["evaluation"] |= {"split": "homology", "homology_threshold": 0.3}
    project.config["solver"] = {"name": "pegasos", "max_iter": 20}
    project.run()
    folder = "b_touch_run"
    assert [path.name for path in project.folder.glob("results/[!.]*")] == [folder]
    repeats = project.table("tables/repeats", folder)
    assert repeats.source.tolist() == ["smith_waterman", "my {0}/pam"]
    assert repeats.category[0] == "'=<script>alert(1)</script>"
    assert repeats[["gap", "converged"]].isna().all(axis=None)
    assert repeats.auc.max() < 0.9  # the families of a class are unrelated
    assert len(project.table("predictions", folder)) == UNLABELLED
    assert "<script>alert" not in (project.folder / f"results/{folder}/report.html").read_text()


def test_families_that_chain_together_are_explained(project):
    project.config["evaluation"] |= {"split": "homology", "homology_threshold": 0.01}
    output = project.fail("tables")
    assert "smith_waterman joins in one family; a higher threshold would part them (90)" in output
    assert "Raise `evaluation.homology_threshold`" in output


def test_an_own_split_and_a_fit_that_misses_its_tolerance(project):
    sides = (f"{name}\t{'test' if i % 3 else 'train'}\n" for i, name in enumerate(IDS))
    (project.folder / "split.tsv").write_text("".join(sides))
    project.dataset["splits"] = "split.tsv"
    project.config["evaluation"] |= {"repeats": 5, "lambda_n": [0.001]}
    project.config["solver"] = {"name": "frank_wolfe_plain", "max_iter": 1, "tol": 1e-6}
    project.run("tables")
    repeats = project.table("tables/repeats")
    assert repeats.repeat.tolist() == [1, 1]
    assert repeats.converged.tolist() == [False, False]


def test_a_ready_matrix_is_not_fitted_before_its_checks(project):
    np.save(project.folder / "scores.npy", smith_waterman(SEQUENCES) - 30)
    (project.folder / "ids.txt").write_text("\n".join(IDS))
    project.dataset["sources"] = [{"name": "shifted", "matrix": "scores.npy"}]
    assert "'log' needs scores of 0 or more" in project.fail("results/toy/tables/roc.tsv", "-k")
    assert not (project.folder / "results/.work/toy/fit").exists()
