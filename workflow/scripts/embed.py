from signpair.pipeline.embedding import embed
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    files = snakemake.input
    embed(files.inputs, files.facts, snakemake.params.cache, snakemake.output[0])
