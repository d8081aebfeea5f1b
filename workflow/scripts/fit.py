from signpair.pipeline.fitting import fit
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    files, repeat = snakemake.input, int(snakemake.wildcards.repeat)
    fit(files.design, files.matrices, repeat, snakemake.params.task, snakemake.output[0])
