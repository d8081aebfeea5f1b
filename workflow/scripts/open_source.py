from signpair.inputs.log import InputLog
from signpair.jobs.checksums import require_unchanged
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.work_files import load_reference, locator, save_cost, save_source
from signpair.reference.steps import open_source

input, output, params = snakemake.input, snakemake.output, snakemake.params

with logging_to(snakemake.log[0]):
    reference = load_reference(input.proteins, input.labels, input.taxonomy)
    config, log = params.config, InputLog()
    source = open_source(params.source, reference, config, locator(config.limits), log)
    require_unchanged(params.checksums)
    save_source(params.source.name, source, output.source)
    save_cost(source, output.cost)
    log.save(output.log)
    tell(*log.concerns())
