from signpair.chosen.steps import capabilities
from signpair.inputs.log import InputLog
from signpair.jobs.logs import logging_to
from signpair.jobs.plan import check_dataset
from signpair.jobs.sizes import QueryTotals, Size
from signpair.jobs.work_files import load_reference, load_sources

input = snakemake.input

with logging_to(snakemake.log[0]):
    reference = load_reference(input.proteins, input.labels, input.taxonomy)
    sources = capabilities(load_sources(input.sources))
    queries, log = [QueryTotals.load(path) for path in input.queries], InputLog()
    check_dataset(snakemake.params.config, reference, Size.load(input.sizes), sources, queries, log)
    log.save(snakemake.output.log)
