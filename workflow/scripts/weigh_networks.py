from signpair import archive
from signpair.chosen.evaluate.networks import network_table
from signpair.chosen.splits import Splits
from signpair.jobs.fit_files import load_tested
from signpair.jobs.logs import logging_to
from signpair.tsv import write_table

input = snakemake.input

with logging_to(snakemake.log[0]):
    files = [(input.splits, input.fits), (input.independent_splits, input.independent_fits)]
    trials = [
        (archive.load(Splits, splits), [tested.by_group for tested in load_tested(fits)])
        for splits, fits in files
    ]
    write_table(network_table(trials), snakemake.output.table)
