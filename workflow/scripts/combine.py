from signpair import archive
from signpair.chosen import steps
from signpair.chosen.splits import Splits
from signpair.jobs.fit_files import load_tested
from signpair.jobs.logs import logging_to

input, params = snakemake.input, snakemake.params

with logging_to(snakemake.log[0]):
    members, splits = list(load_tested(input.members)), archive.load(Splits, input.splits)
    archive.save(steps.combine(members, splits, params.share, params.solver), snakemake.output.fit)
