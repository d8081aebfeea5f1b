from signpair.pipeline.fitting import draw_splits
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    matrix = next(iter(snakemake.input.matrix), None)
    draw_splits(snakemake.input.inputs, matrix, snakemake.params.task, snakemake.output[0])
