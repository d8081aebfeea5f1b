from signpair.files import join_files
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.predicting import query_warnings
from signpair.model.results import COLUMNS
from signpair.tsv import line

input, output = snakemake.input, snakemake.output

with logging_to(snakemake.log[0]):
    join_files(input.rows, output.table, header=line(COLUMNS))
    join_files(input.unlabelled, output.unlabelled)
    join_files(input.queries, output.queries)
    tell(*query_warnings(output.queries))
