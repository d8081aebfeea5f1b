from signpair import archive
from signpair.align.hits import Hits
from signpair.all_terms import steps
from signpair.all_terms.samples import Sample
from signpair.all_terms.training_data import TrainingData
from signpair.data.labels import Labels
from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import load_similarities, load_sources, load_taxonomy

input = snakemake.input

with logging_to(snakemake.log[0]):
    labels, sources = archive.load(Labels, input.labels), load_sources(input.sources)
    training_data = TrainingData(
        labels=labels.without_unlabelled(),
        taxonomy=load_taxonomy(input.taxonomy),
        sources=load_sources([input.search]) | sources,
        reference_features=load_similarities(sources, input.scores),
    )
    sample, hits = archive.load(Sample, input.sample), archive.load(Hits, input.hits)
    model = steps.fit_model(training_data, sample, hits, snakemake.params.seed)
    model.save(snakemake.output.model)
