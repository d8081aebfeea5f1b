from signpair import archive
from signpair.all_terms import steps
from signpair.all_terms.samples import Sample
from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import load_reference

input = snakemake.input

with logging_to(snakemake.log[0]):
    labelled = load_reference(input.proteins, input.labels, input.taxonomy).without_unlabelled()
    training = archive.load(Sample, input.held_out[0]).training if input.held_out else None
    sample = steps.draw_sample(labelled, snakemake.params.seed, training)
    archive.save(sample, snakemake.output.sample)
