from signpair.pipeline.embedding import gather
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    files = snakemake.input
    gather(files.inputs, files.facts, snakemake.params.cache, snakemake.output[0])
