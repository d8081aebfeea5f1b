from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import locator

with logging_to(snakemake.log[0]):
    download = locator(snakemake.params.limits)
    for file in snakemake.params.files:
        download(file)
