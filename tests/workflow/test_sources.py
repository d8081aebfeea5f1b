"""Several sources in one dataset, and the kernel methods. Embeddings have tests of their own."""

import os
import subprocess

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

import project as toy
from project import SEQUENCES, UNLABELLED
from signpair import smith_waterman
from signpair.methods import METHODS


def predict(project):
    command = ["signpair", "predict", "results/toy/model.signpair", "queries.fasta"]
    options = {"cwd": project.folder, "env": toy.ENVIRONMENT, "text": True}
    return subprocess.run(command, capture_output=True, **options)


@pytest.mark.slow
def test_an_added_alignment_keeps_the_old_fits_and_travels_in_the_model(project):
    project.write_fasta("queries.fasta", SEQUENCES[:UNLABELLED])
    project.config |= {"features": ["cosine"], "prediction": {"share": True}}
    project.dataset["sources"] = ["needleman_wunsch"]
    project.run("tables")
    project.dataset["sources"].insert(0, "smith_waterman")
    project.config["limits"] = {"kernel_learning": 2000}
    jobs = project.run("tables")
    assert (jobs["read_inputs"], jobs["split"], jobs["align"], jobs["fit"]) == (0, 0, 1, 1)

    project.run()
    aligner = PairwiseAligner(scoring="blastp", mode="global")
    scores = np.load(project.folder / "results/toy/similarity/needleman_wunsch.npy")
    assert scores[3].tolist() == [aligner.score(SEQUENCES[3], other) for other in SEQUENCES]
    assert "needleman_wunsch" in set(project.table("tables/model").source)
    assert predict(project).stdout == project.tables()["predictions.tsv"]


@pytest.mark.slow
def test_search_hits_and_every_kernel_method(project):
    bits = 0.385 * smith_waterman(SEQUENCES) + 4.6
    lines = (f"P{i}\tP{j}\t{bits[i, j]:.1f}\n" for i, j in np.argwhere(bits > 20))
    (project.folder / "hits.tsv").write_text("".join(lines))
    project.write_fasta("queries.fasta", SEQUENCES[:1])
    hits = {"name": "blast", "hits": "hits.tsv", "score_column": 3}
    project.dataset["sources"] = [hits, "needleman_wunsch"]
    project.config["features"] = ["cosine"]
    project.config["methods"] = ["vote", *(name for name in METHODS if METHODS[name].matrices)]
    project.config["kernel_learning"] = {"loss": "absolute", "steps": 3}

    project.config["limits"] = {"kernel_learning": 40}
    assert "`limits: {kernel_learning: 45}`" in project.fail()
    assert not project.blocks()

    del project.config["limits"]
    project.run()
    summary = project.table("tables/summary")
    assert summary.source.tolist() == ["blast"] * 7 + ["needleman_wunsch"] * 6 + ["all"] * 3
    assert summary.auc_mean.min() > 0.8
    assert summary.share_with_hit.min() > 0.7
    page = (project.folder / "results/toy/report.html").read_text()
    assert "EMKL" in page
    assert '<section id="regularisation">' in page
    assert "'blast' was read from a file" in predict(project).stderr


def test_kernel_learning_names_the_source_that_it_leaves_out(project):
    np.save(project.folder / "scores.npy", 1 - np.eye(len(SEQUENCES)))
    (project.folder / "ids.txt").write_text("\n".join(toy.IDS))
    project.dataset["sources"] = ["smith_waterman", {"name": "hollow", "matrix": "scores.npy"}]
    project.config["methods"] = ["rekl"]
    output = project.start("--until", "plan").communicate()[0]
    assert "kernel learning leaves out (1, such as hollow)" in output


def test_a_language_model_without_the_extra_is_explained_before_alignment(project, monkeypatch):
    hidden = project.folder / "hidden"
    hidden.mkdir()
    (hidden / "sitecustomize.py").write_text("import sys; sys.modules['torch'] = None")
    paths = filter(None, [str(hidden), os.environ.get("PYTHONPATH")])
    monkeypatch.setitem(toy.ENVIRONMENT, "PYTHONPATH", os.pathsep.join(paths))
    project.dataset["sources"] = ["smith_waterman", {"name": "esm", "embeddings": "some/model"}]
    assert 'pip install ".[embeddings]"' in project.fail()
    assert not project.blocks()
