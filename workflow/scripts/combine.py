from signpair import archive
from signpair.chosen import steps
from signpair.chosen.splits import Splits
from signpair.jobs.fit_files import load_tested
from signpair.jobs.logs import logging_to
from signpair.jobs.shards import repeats_in

input, params = snakemake.input, snakemake.params

with logging_to(snakemake.log[0]):
    fits, splits = list(load_tested(input.members)), archive.load(Splits, input.splits)
    ensembles = []
    for repeat in repeats_in(snakemake.wildcards.repeats):
        members = [fit for fit in fits if fit.repeat == repeat]
        ensembles.append(steps.combine(members, splits, params.share, params.solver))
    archive.save(ensembles, snakemake.output.fit)
