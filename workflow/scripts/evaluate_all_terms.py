from signpair import archive
from signpair.align.hits import Hits
from signpair.all_terms.evaluate.steps import evaluate
from signpair.all_terms.samples import Sample
from signpair.data.labels import Labels
from signpair.jobs.logs import logging_to
from signpair.jobs.training_files import load_training_data
from signpair.tsv import write_rows

input = snakemake.input

with logging_to(snakemake.log[0]):
    training_data = load_training_data(
        input.labels, input.taxonomy, input.search, input.sources, input.scores
    )
    training = archive.load(Sample, input.training_sample), archive.load(Hits, input.training_hits)
    test = archive.load(Sample, input.test_sample), archive.load(Hits, input.test_hits)
    independent = None
    if input.independent:
        labelled = archive.load(Labels, input.labels).labelled()
        independent = archive.load(Labels, input.independent[0]).without_unlabelled(labelled)
    tables = evaluate(training_data, training, test, independent, snakemake.params.precision)
    for name, (header, rows) in tables.items():
        write_rows(header, rows, snakemake.output[name])
