from signpair.pipeline.fitting import combine
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    files, task, repeat = snakemake.input, snakemake.params.task, int(snakemake.wildcards.repeat)
    combine(files.design, files.members, files.matrix, repeat, task, snakemake.output[0])
