from signpair.pipeline.job import logged
from signpair.pipeline.predicting import annotate

with logged(snakemake.log[0]):
    paths = dict([*snakemake.input.items(), *snakemake.output.items()])
    annotate(paths, snakemake.input.matrices, snakemake.params.task, snakemake.threads)
