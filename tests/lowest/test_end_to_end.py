"""The wheel, installed outside the checkout with the lowest versions that pyproject.toml allows.

`make test-lowest` runs this. The tests' own environment only writes inputs and reads outputs.
"""

import os
import subprocess
import sys

import pytest
import yaml
from Bio.Data.CodonTable import standard_dna_table

from project import CLASSES, IDS, SEQUENCES, UNLABELLED, Project
from references import flat_entry
from signpair.bundle import ROOT
from trained import read_rows, write_fasta

TERMS = ["GO:0007049", "GO:0006412", "GO:0055085"]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Return a function that runs a command of the new environment, and gives its output."""
    folder = tmp_path_factory.mktemp("lowest")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    subprocess.run(["uv", "venv", "--python", sys.executable, folder / "venv"], check=True)
    # uv takes only what is named here as a direct dependency, and not what the wheel requires.
    wanted = ["--requirements", ROOT / "pyproject.toml", *folder.glob("*.whl")]
    install = ["uv", "pip", "install", "--resolution", "lowest-direct", "--python", folder / "venv"]
    subprocess.run([*install, *wanted], check=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["PATH"] = f"{folder / 'venv' / 'bin'}{os.pathsep}{environment['PATH']}"

    def run(command, cwd):
        return subprocess.check_output(command.split(), cwd=cwd, env=environment, text=True)

    return run


def test_the_workflow_runs_in_a_new_folder(installed, tmp_path):
    toy = Project(tmp_path / "inputs")
    toy.dataset |= {key: str(toy.folder / toy.dataset[key]) for key in ("sequences", "annotations")}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(toy.config))
    installed("signpair init work", tmp_path)
    # On one core, no two jobs compile the same loops.
    installed("snakemake --cores 1 --configfile ../mine.yaml", tmp_path / "work")
    results = tmp_path / "work/results/toy"
    assert all(float(row["auc_mean"]) > 0.9 for row in table(results / "tables/roc.tsv"))
    assert "class 1" in (results / "report.html").read_text()


def test_the_commands_train_and_use_a_model_of_all_terms(installed, tmp_path):
    entries = (
        flat_entry(f"P{n:05}", [(TERMS[CLASSES[n]], "IDA")], 1000 + n % 4, SEQUENCES[n])
        for n in range(UNLABELLED, len(SEQUENCES))
    )
    (tmp_path / "known.dat").write_text("".join(entries))
    write_fasta(tmp_path / "new.faa", dict(zip(IDS, SEQUENCES[:UNLABELLED], strict=False)))
    files = dict.fromkeys(["sequences", "annotations"], "known.dat")
    config = {"datasets": [{"name": "known", **files, "categories": "all"}]}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(config))
    expected = [TERMS[number] for number in CLASSES[:UNLABELLED]]

    installed("signpair train --config mine.yaml -o model", tmp_path)
    rows = read_rows(installed("signpair predict model new.faa --calls-only", tmp_path))
    assert [row["category"] for row in rows] == expected

    write_fasta(tmp_path / "contigs.fna", {"contig": "".join(map(gene, SEQUENCES[:UNLABELLED]))})
    installed("signpair annotate model new.faa contigs.fna -o first", tmp_path)
    installed("signpair annotate model first/contigs.gbk -o again", tmp_path)
    assert [row["go"] for row in table(tmp_path / "first/new.tsv")] == expected
    for folder in ("first", "again"):
        assert [
            row["go"] for row in table(tmp_path / folder / "contigs.tsv") if row["go"]
        ] == expected


def gene(protein):
    """Return DNA that has a ribosome binding site, and then codes for the protein."""
    codons = "".join(standard_dna_table.back_table[residue] for residue in protein)
    return f"TTAATTAATTAAGGAGGTAAAAAATG{codons}TAA"


def table(path):
    return read_rows(path.read_text())
