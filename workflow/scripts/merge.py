from signpair.pipeline.alignment import merge
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    merge(snakemake.input.task, snakemake.input.blocks, snakemake.output[0])
