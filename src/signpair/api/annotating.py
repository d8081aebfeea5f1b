"""What `Model.annotate` does."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from signpair.data.kinds import kinds_of
from signpair.files import StrPath
from signpair.genome import table
from signpair.genome.given import GivenGenome
from signpair.genome.steps import annotate_genome, check_model
from signpair.inputs.genomes.in_memory import genome_file
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.model.trained import TrainedModel


def annotate_frame(
    model: TrainedModel,
    genome: Any,
    gff: StrPath | None,
    taxon: int | str | None,
    genetic_code: int | None,
    precision: float | None,
    threads: int,
    log: InputLog,
) -> pd.DataFrame:
    check_model(model, log)
    with TemporaryDirectory() as scratch:
        file = InputFile.of(genome_file(genome, Path(scratch, "genome")))
        genes = Path(gff) if gff else None
        given = GivenGenome(file.path, genes, taxon, genetic_code, shown_as=file.name)
        annotations = annotate_genome(model, given, precision, threads, log).annotations
    has_other_labels = "other" in kinds_of(model.labels.terms)
    rows, columns = table.rows(annotations, has_other_labels), table.columns(has_other_labels)
    frame = pd.DataFrame(rows, columns=list(columns))
    return frame.astype(dict.fromkeys(table.NUMBER_COLUMNS, "float64"))
