from signpair.pipeline.alignment import align
from signpair.pipeline.config import check_config
from signpair.pipeline.job import logged

with logged(snakemake.log[0]):
    # Not a parameter: the engines give the same scores, so a change must not realign.
    engine = check_config(snakemake.config)["alignment"]["engine"]
    align(snakemake.input[0], engine, snakemake.output[0])
