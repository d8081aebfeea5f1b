from signpair import archive
from signpair.chosen import steps
from signpair.chosen.splits import Splits
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.jobs.logs import logging_to, tell
from signpair.jobs.work_files import load_reference, load_similarities, load_sources

input, output, settings = snakemake.input, snakemake.output, snakemake.params.evaluation
is_main = snakemake.wildcards.trial == "main"

with logging_to(snakemake.log[0]):
    reference = load_reference(input.proteins, input.labels, input.taxonomy)
    sources, log = load_sources(input.sources), InputLog()
    similarities = load_similarities(sources, input.scores)
    try:
        splits = steps.split(reference, sources, similarities, settings, log)
    except InputError:
        if is_main:
            raise
        splits = Splits(reference.labels.select([]), [], [])  # The run can do without this trial.
    finally:
        if is_main and settings.split != "random":  # `plan` has printed those of a random split.
            tell(*log.concerns())
    archive.save(splits, output.splits)
    log.save(output.log)
