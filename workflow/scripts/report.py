from pathlib import Path

from signpair.pipeline import store
from signpair.pipeline.job import logged
from signpair.report.page import write_report

with logged(snakemake.log[0]):
    proteins = store.load(snakemake.input.inputs).proteins
    descriptions = dict(zip(proteins.ids, proteins.descriptions, strict=True))
    write_report(
        Path(snakemake.output.page).parent, snakemake.params.task["settings"], descriptions
    )
