from signpair.pipeline import store
from signpair.pipeline.job import logged
from signpair.pipeline.plan_file import read_plan
from signpair.pipeline.summarising import write_tables

with logged(snakemake.log[0]):
    files, task = snakemake.input, snakemake.params.task
    design = store.load(files.design)
    fits = dict(zip(read_plan(files.plan).trials, files.fits, strict=True))
    searched = design.searched(files.matrix, task["kinds"])
    write_tables(design, fits, searched, task["tol"], dict(snakemake.output.items()))
