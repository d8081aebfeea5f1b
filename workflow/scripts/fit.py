from signpair import archive
from signpair.chosen import steps
from signpair.chosen.members import suited_sources
from signpair.chosen.splits import Splits
from signpair.jobs.logs import logging_to
from signpair.jobs.shards import repeats_in
from signpair.jobs.sizes import Size
from signpair.jobs.work_files import load_similarities, load_sources
from signpair.reference.limits import require_affordable

input, params, repeats = snakemake.input, snakemake.params, snakemake.wildcards.repeats

with logging_to(snakemake.log[0]):
    training = Size.load(input.sizes).training(params.evaluation.test_fraction)
    require_affordable(snakemake.wildcards.dataset, training, [params.key], params.limits)
    splits, sources = archive.load(Splits, input.splits), load_sources(input.sources)
    by_source = load_similarities(sources, input.scores)
    suited = suited_sources(params.key, steps.capabilities(sources), params.features)
    similarities = [by_source[name] for name in suited]
    if not similarities:  # The job was scheduled before anyone knew what the scores allow.
        fit = None
    elif repeats == "model":
        fit = steps.fit_member(params.key, params.options, similarities[0], splits)
    else:
        fit = [
            steps.fit_and_test(params.key, params.options, similarities, splits, repeat)
            for repeat in repeats_in(repeats)
        ]
    archive.save(fit, snakemake.output.fit)
