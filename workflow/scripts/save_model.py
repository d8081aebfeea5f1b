from signpair.pipeline import store
from signpair.pipeline.job import logged
from signpair.pipeline.plan_file import read_plan
from signpair.pipeline.predicting import assemble_model
from signpair.pipeline.summarising import write_model_table

with logged(snakemake.log[0]):
    files, task = snakemake.input, snakemake.params.task
    design = store.load(files.design)
    members = dict(zip(read_plan(files.plan).members, files.members, strict=True))
    assemble_model(files.inputs, design, members, files.ensemble, task, snakemake.output.model)
    tol = task["settings"]["solver"]["tol"]
    write_model_table(design, members, files.ensemble, tol, snakemake.output.table)
