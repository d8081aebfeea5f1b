from signpair.pipeline.embedding import find_model
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    find_model(snakemake.params.task["source"], snakemake.output[0])
