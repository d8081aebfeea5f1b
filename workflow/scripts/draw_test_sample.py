from signpair import archive
from signpair.all_terms import steps
from signpair.inputs.log import InputLog
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.work_files import load_reference, load_similarities, load_sources
from signpair.sources import SEARCH

input, output = snakemake.input, snakemake.output

with logging_to(snakemake.log[0]):
    labelled = load_reference(input.proteins, input.labels, input.taxonomy).without_unlabelled()
    similarities, log = load_similarities(load_sources(input.sources), input.scores), InputLog()
    sample = steps.draw_test_sample(
        labelled, similarities.get(SEARCH), snakemake.params.evaluation, log
    )
    archive.save(sample, output.sample)
    log.save(output.log)
    tell(*log.concerns())
