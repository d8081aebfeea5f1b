from signpair.pipeline import store
from signpair.pipeline.alignment import write_task
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    sequences = store.load(snakemake.input[0]).proteins.sequences
    write_task(sequences, snakemake.params.scoring, snakemake.wildcards.key, snakemake.output[0])
