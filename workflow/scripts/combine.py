from signpair.pipeline.fitting import combine
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    files, repeat = snakemake.input, int(snakemake.wildcards.repeat)
    combine(
        files.design,
        files.members,
        repeat,
        snakemake.params.task["prediction"],
        snakemake.output[0],
    )
