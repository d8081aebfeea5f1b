from signpair import archive
from signpair.align.hits import Hits
from signpair.all_terms.evaluate.steps import evaluate
from signpair.all_terms.samples import Sample
from signpair.all_terms.training_data import TrainingData
from signpair.data.labels import Labels
from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import load_similarities, load_sources, load_taxonomy
from signpair.tsv import write_rows

input = snakemake.input

with logging_to(snakemake.log[0]):
    labels, sources = archive.load(Labels, input.labels), load_sources(input.sources)
    training_data = TrainingData(
        labels=labels.without_unlabelled(),
        taxonomy=load_taxonomy(input.taxonomy),
        sources=load_sources([input.search]) | sources,
        reference_features=load_similarities(sources, input.scores),
    )
    training = archive.load(Sample, input.training_sample), archive.load(Hits, input.training_hits)
    test = archive.load(Sample, input.test_sample), archive.load(Hits, input.test_hits)
    independent = None
    if input.independent:
        independent = archive.load(Labels, input.independent[0]).without_unlabelled(
            labels.labelled()
        )
    tables = evaluate(training_data, training, test, independent, snakemake.params.precision)
    for name, (header, rows) in tables.items():
        write_rows(header, rows, snakemake.output[name])
