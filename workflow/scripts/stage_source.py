from signpair.files import join_files
from signpair.jobs.logs import logging_to

with logging_to(snakemake.log[0]):
    join_files([snakemake.input.source], snakemake.output.source)
    join_files([snakemake.input.cost], snakemake.output.cost)
