from signpair.pipeline.job import logged
from signpair.pipeline.reading import import_matrix

with logged(snakemake.log[0]):
    import_matrix(
        snakemake.params.task, snakemake.input.ids, snakemake.output.matrix, snakemake.output.facts
    )
