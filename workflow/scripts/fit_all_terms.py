from signpair import archive
from signpair.align.hits import Hits
from signpair.all_terms import steps
from signpair.all_terms.samples import Sample
from signpair.jobs.logs import logging_to
from signpair.jobs.training_files import load_training_data

input = snakemake.input

with logging_to(snakemake.log[0]):
    training_data = load_training_data(
        input.labels, input.taxonomy, input.search, input.sources, input.scores
    )
    sample, hits = archive.load(Sample, input.sample), archive.load(Hits, input.hits)
    model = steps.fit_model(training_data, sample, hits, snakemake.params.seed)
    model.save(snakemake.output.model)
