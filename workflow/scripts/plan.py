from signpair.pipeline.job import logged
from signpair.pipeline.planning import write_plan

with logged(snakemake.log[0]):
    files = snakemake.input
    write_plan(snakemake.params.task, files.inputs, files.facts, *snakemake.output)
