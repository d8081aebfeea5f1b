from signpair import archive
from signpair.data.labels import Labels
from signpair.evaluation.independent import independent_labels
from signpair.inputs.log import InputLog
from signpair.jobs.checksums import require_unchanged
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.work_files import locator

input, output, params = snakemake.input, snakemake.output, snakemake.params

with logging_to(snakemake.log[0]):
    labels, log, limits = archive.load(Labels, input.labels), InputLog(), params.limits
    independent = independent_labels(
        labels, params.dataset, params.evaluation, limits, locator(limits), log
    )
    require_unchanged(params.checksums)
    # Labels without any term stand for a second trial that is not worth making.
    archive.save(independent or labels.select([]), output.labels)
    log.save(output.log)
    tell(*log.concerns())
