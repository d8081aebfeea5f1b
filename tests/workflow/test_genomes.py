"""The workflow annotates `genomes` as the command does."""

import shutil

from project import computed
from signpair.cli import main
from trained import write_fasta

GENOMES = "results/reference/genomes"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_each_genome_is_a_job_that_gives_the_commands_files(project, swissprot, monkeypatch):
    monkeypatch.chdir(folder := project.folder)
    shutil.copy(swissprot.genome, "my {strain}.gbff")
    write_fasta(folder / "bin.faa", swissprot.proteins)
    genomes = ["my {strain}.gbff", {"path": "bin.faa", "taxon": 666}]
    dataset = swissprot.dataset | {"name": "reference", "categories": "all", "genomes": genomes}
    project.config = {"datasets": [dataset]}
    assert project.run(GENOMES, model := "results/reference/model.signpair")["annotate"] == 2
    assert main(["annotate", model, genomes[0], "bin.faa", "--taxon", "666", "-o", "command"]) == 0
    assert contents(folder / GENOMES) == contents(folder / "command")

    write_fasta(folder / "bin.faa", dict(list(swissprot.proteins.items())[:3]))
    jobs = project.run(GENOMES)
    assert (computed(jobs), jobs["annotate"]) == ({"annotate", "gather_genomes"}, 1)
    assert project.table("genomes/summary", "reference").proteins.tolist() == [14, 3]


def test_a_missing_genome_is_named_before_any_work(project):
    project.dataset["genomes"] = ["strains/a.gbff"]
    assert "strains/a.gbff: no such file" in project.fail("--dry-run")
