from signpair import archive
from signpair.chosen.evaluate.held_out import held_out_rows
from signpair.chosen.splits import Splits
from signpair.data.proteins import Proteins
from signpair.evaluation.tables import HELD_OUT_HEADER
from signpair.jobs.fit_files import load_tested
from signpair.jobs.logs import logging_to
from signpair.tsv import write_rows

input = snakemake.input

with logging_to(snakemake.log[0]):
    ids, splits = archive.load(Proteins, input.proteins).ids, archive.load(Splits, input.splits)
    repeats = [tested.by_group for tested in load_tested(input.fits)]
    write_rows(HELD_OUT_HEADER, held_out_rows(ids, splits, repeats), snakemake.output.table)
