from signpair.pipeline import store
from signpair.pipeline.job import logged
from signpair.pipeline.plan_file import read_plan
from signpair.pipeline.predicting import assemble_model, model_sources
from signpair.pipeline.summarising import write_model_table

with logged(snakemake.log[0]):
    files, task = snakemake.input, snakemake.params.task
    design = store.load(files.design)
    members = dict(zip(read_plan(files.plan).members, files.members, strict=True))
    sources = model_sources(design, files.matrices, files.facts, task)
    paths = dict([*files.items(), *snakemake.output.items()])
    assemble_model(paths, design, sources, members, task["settings"])
    tol = task["settings"]["solver"]["tol"]
    write_model_table(design, members, files.ensemble, tol, snakemake.output.table)
