from pathlib import Path

from signpair import archive
from signpair.all_terms.report import page as all_terms_page
from signpair.chosen.report import page as chosen_page
from signpair.chosen.splits import Splits
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.files import atomic_folder
from signpair.inputs.log import load_entries
from signpair.jobs.logs import logging_to
from signpair.report.run import Run

input, params = snakemake.input, snakemake.params

with logging_to(snakemake.log[0]), atomic_folder(snakemake.output.page) as folder:
    if params.config.datasets[0].all_terms:
        page, labels = all_terms_page, archive.load(Labels, input.labels)
    else:
        page, labels = chosen_page, archive.load(Splits, input.labels).labels
    run = Run(
        config=params.config,
        proteins=archive.load(Proteins, input.proteins),
        labels=labels,
        tables={path.stem: path for path in map(Path, input.tables)},
        unlabelled=Path(input.unlabelled),
        queries=Path(input.queries),
        checksums=params.checksums,
        log_entries=load_entries(input.logs),
    )
    page.write_report(run, folder)
