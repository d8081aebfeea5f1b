from signpair.inputs.log import TABLE_COLUMNS, load_entries
from signpair.jobs.logs import logging_to
from signpair.tsv import write_rows

with logging_to(snakemake.log[0]):
    rows = (entry.as_row() for entry in load_entries(snakemake.input.logs))
    write_rows(TABLE_COLUMNS, rows, snakemake.output.table)
