"""The examples of docs/architecture.md, added to a copy of the package."""

import re
import shutil
import subprocess

import pytest

import project as toy
from signpair.bundle import ROOT

EXAMPLE = re.compile(r"```python\n# (\S+)\n(.*?)```\n\n```text\n(\w+): (.*?)\n```", re.DOTALL)


@pytest.mark.slow
def test_a_method_a_source_and_a_format_are_each_a_file_and_a_line(project, tmp_path, monkeypatch):
    for folder in ("src", "workflow", "envs", "resources"):
        shutil.copytree(ROOT / folder, tmp_path / "copy" / folder)
    monkeypatch.setitem(toy.ENVIRONMENT, "PYTHONPATH", str(tmp_path / "copy/src"))
    for name, code, table, line in EXAMPLE.findall((ROOT / "docs/architecture.md").read_text()):
        (file := tmp_path / "copy/src/signpair" / name).write_text(code)
        index, start = file.with_name("__init__.py"), f"\n{table} = {{\n"
        index.write_text(index.read_text().replace(start, f"{start}    {line}\n"))

    project.dataset["sources"], project.config["methods"] = ["words"], ["nearest"]
    project.run()
    assert project.table("tables/roc").query("method == 'nearest'").auc_mean.min() > 0.8
    assert "nearest protein" in (project.folder / "results/toy/report.html").read_text()
    command = ["signpair", "predict", "results/toy/model.signpair", "proteins.fasta"]
    options = {"text": True, "cwd": project.folder, "env": toy.ENVIRONMENT}
    counts = subprocess.check_output([*command, "--format", "counts"], **options).split()[1::2]
    calls = project.table("predictions").groupby("protein").call.sum()
    assert counts[: toy.UNLABELLED] == calls.astype(str).tolist()
    assert calls.any()
