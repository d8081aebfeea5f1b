from signpair.pipeline.job import logged
from signpair.pipeline.reading import read_inputs

with logged(snakemake.log[0]):
    read_inputs(snakemake.params.task, snakemake.output.inputs, snakemake.output.ids)
