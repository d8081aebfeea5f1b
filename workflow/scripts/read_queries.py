from signpair.files import atomic_folder
from signpair.inputs.log import InputLog
from signpair.jobs.checksums import require_unchanged
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.queries import read_queries, write_batches
from signpair.jobs.work_files import locator

output, params = snakemake.output, snakemake.params

with logging_to(snakemake.log[0]):
    log, limits = InputLog(), params.limits
    records = read_queries(params.file, params.dataset, limits, locator(limits), log)
    with atomic_folder(output.batches) as folder:
        totals = write_batches(records, params.batch, folder)
        require_unchanged(params.checksums)
    totals.save(output.totals)
    log.save(output.log)
    tell(*log.concerns())
