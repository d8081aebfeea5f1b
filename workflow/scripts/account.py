from signpair.pipeline import store
from signpair.pipeline.job import logged
from signpair.pipeline.summarising import write_account

with logged(snakemake.log[0]):
    files = snakemake.input
    logs = [store.load(path).log for path in (files.inputs, *files.facts, files.design)]
    write_account([*logs, store.load(files.queries)], snakemake.output[0])
