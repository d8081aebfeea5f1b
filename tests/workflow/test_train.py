import numpy as np
import pytest

from project import CLASSES, IDS, SEQUENCES, UNLABELLED
from signpair import smith_waterman, train
from signpair.cli import main


@pytest.mark.slow
def test_the_command_and_the_function_save_the_workflows_model(project, monkeypatch):
    project.config = {
        "datasets": [project.dataset | {"sources": ["smith_waterman", "composition"]}]
    }
    project.run("results/toy/model.signpair")
    monkeypatch.chdir(project.folder)
    files = ["--sequences", "proteins.fasta", "--annotations", "labels.tsv", "-o", "command"]
    assert main(["train", *files, "--category", "class 0", "--category", "class 1"]) == 0
    labels = {name: f"class {c}" for name, c in list(zip(IDS, CLASSES, strict=True))[UNLABELLED:]}
    sequences = dict(zip(IDS, SEQUENCES, strict=True))
    train(sequences, labels, categories=["class 0", "class 1"], threads=2).save("function")
    expected = (project.folder / "results/toy/model.signpair").read_bytes()
    assert (project.folder / "command").read_bytes() == expected
    assert (project.folder / "function").read_bytes() == expected


def test_a_config_with_a_matrix_and_a_homology_split_gives_the_workflows_model(
    project, monkeypatch
):
    np.save(project.folder / "scores.npy", smith_waterman(SEQUENCES))
    (project.folder / "ids.txt").write_text("\n".join(IDS))
    project.dataset["sources"] = ["search", {"name": "mine", "matrix": "scores.npy"}]
    project.config["evaluation"]["split"] = "homology"
    project.config |= {"search": {"hits": 10}, "prediction": {"precision": 0.6}}
    project.run("results/toy/model.signpair")
    monkeypatch.chdir(project.folder)
    assert main(["train", "--config", "mine.yaml", "-o", "command"]) == 0
    expected = (project.folder / "results/toy/model.signpair").read_bytes()
    assert (project.folder / "command").read_bytes() == expected
