from signpair.files import atomic_folder
from signpair.inputs.log import InputLog
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.queries import list_unlabelled, write_batches
from signpair.jobs.work_files import load_reference

input, output, params = snakemake.input, snakemake.output, snakemake.params

with logging_to(snakemake.log[0]):
    reference, log = load_reference(input.proteins, input.labels, input.taxonomy), InputLog()
    records = list_unlabelled(params.dataset.name, reference, params.limits.unlabelled, log)
    with atomic_folder(output.batches) as folder:
        totals = write_batches(records, params.batch, folder)
    totals.save(output.totals)
    log.save(output.log)
    tell(*log.concerns())
