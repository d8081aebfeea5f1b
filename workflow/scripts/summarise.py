from signpair import archive
from signpair.chosen.evaluate.summary import Evaluator, evaluation_tables
from signpair.chosen.splits import Splits
from signpair.data.proteins import Proteins
from signpair.jobs.fit_files import load_tested
from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import load_similarities, load_sources
from signpair.tsv import write_table

input, params = snakemake.input, snakemake.params

with logging_to(snakemake.log[0]):
    proteins, splits = archive.load(Proteins, input.proteins), archive.load(Splits, input.splits)
    similarities = load_similarities(load_sources(input.sources), input.scores)
    with_evalues = next((scores for scores in similarities.values() if scores.statistics), None)
    evaluator = Evaluator(proteins, splits, with_evalues, params.precision)
    for name, table in evaluation_tables(evaluator, load_tested(input.fits), params.tol).items():
        write_table(table, snakemake.output[name])
