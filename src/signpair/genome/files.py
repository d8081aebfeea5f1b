"""All the files of one genome, from its one search."""

from pathlib import Path

from signpair.data.kinds import kinds_of
from signpair.genome import table
from signpair.genome.go_files import write_gaf, write_id2gos
from signpair.genome.report.page import write_report
from signpair.genome.steps import AnnotatedGenome
from signpair.genome.summary import Summary
from signpair.model.trained import TrainedModel
from signpair.outputs.genome import write_faa, write_genbank, write_gff3
from signpair.tsv import write_rows

EXTENSIONS = ("tsv", "faa", "gff3", "gbk", "gaf", "id2gos", "html")


def possible_files(folder: Path, name: str) -> dict[str, Path]:
    """Return the path of each file that a genome may get, by its extension."""
    return {extension: folder / f"{name}.{extension}" for extension in EXTENSIONS}


def write_files(
    folder: Path, annotated: AnnotatedGenome, summary: Summary, model: TrainedModel
) -> None:
    genome, annotations = annotated.genome, annotated.annotations
    files = possible_files(folder, summary.genome)
    kinds = set(kinds_of(model.labels.terms))
    columns, rows = table.columns("other" in kinds), table.rows(annotations, "other" in kinds)
    write_rows(columns, rows, files["tsv"])
    write_faa(genome, annotations, files["faa"])
    if genome.has_coordinates:
        write_gff3(genome, annotations, files["gff3"])
    if genome.has_dna:
        write_genbank(genome, annotations, files["gbk"])
    if "go" in kinds:
        write_gaf(annotations, annotated.taxon, model, files["gaf"])
        write_id2gos(annotations, model.labels, files["id2gos"])
    write_report(files["html"], summary, annotations, model.labels.ontology)
