from signpair.pipeline import store
from signpair.pipeline.alignment import write_task
from signpair.pipeline.job import logged
from signpair.similarity.scoring import Scoring

with logged(snakemake.log[0]):
    sequences = store.load(snakemake.input[0]).proteins.sequences
    write_task(sequences, Scoring(**snakemake.params.scoring), snakemake.output[0])
