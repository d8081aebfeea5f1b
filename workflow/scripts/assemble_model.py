from signpair import archive
from signpair.chosen import steps
from signpair.chosen.splits import Splits
from signpair.jobs.fit_files import load_members
from signpair.jobs.logs import logging_to
from signpair.jobs.work_files import load_similarities, load_sources, load_taxonomy

input, params = snakemake.input, snakemake.params

with logging_to(snakemake.log[0]):
    sources = load_sources(input.sources)
    model = steps.assemble(
        fitted=load_members(input.members),
        splits=archive.load(Splits, input.splits),
        sources=sources,
        similarities=load_similarities(sources, input.scores),
        taxonomy=load_taxonomy(input.taxonomy),
        share=params.share,
        solver=params.solver,
        evaluation=params.evaluation,
    )
    model.save(snakemake.output.model)
