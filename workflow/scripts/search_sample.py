from signpair import archive
from signpair.all_terms import steps
from signpair.all_terms.samples import Sample
from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import load_source

input = snakemake.input

with logging_to(snakemake.log[0]):
    source, sample = load_source(input.source), archive.load(Sample, input.sample)
    archive.save(steps.search_sample(source, sample, snakemake.threads), snakemake.output.hits)
