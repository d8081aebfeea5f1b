"""The last checks of a dataset, and an estimate of its cost, before anything costly starts."""

from collections.abc import Sequence

import numpy as np

from signpair.all_terms.samples import FITTING, some_of_each
from signpair.chosen import members
from signpair.chosen.members import Capabilities
from signpair.chosen.splits import draw_splits
from signpair.config import Config
from signpair.errors import InputError
from signpair.evaluation.near_copies import check_split
from signpair.inputs.log import InputLog
from signpair.jobs.logs import tell
from signpair.jobs.queries import TOO_MANY
from signpair.jobs.sizes import QueryTotals, Size
from signpair.methods import METHODS
from signpair.model.clades import require_taxon
from signpair.reference import limits
from signpair.reference.data import Reference
from signpair.reference.read import require_within_limits
from signpair.reference.species import several_species, species_of

LONG_ALIGNMENT_MINUTES = 5
SAMPLES = 2.6  # Two samples are fitted on, and a smaller one is tested.


def check_dataset(
    config: Config,
    reference: Reference,
    size: Size,
    sources: Sequence[Capabilities],
    queries: Sequence[QueryTotals],
    log: InputLog,
) -> None:
    """Refuse what cannot work, and warn of what would mislead. `config` has this dataset alone."""
    (dataset,) = config.datasets
    require_within_limits(dataset, reference.proteins, config.limits)
    _check_taxa(config, reference)
    _check_queries(config, queries)
    if not dataset.all_terms:
        _check_methods(config, size, sources, log)
        _name_skipped_categories(config, reference)
        _suggest_faster_aligner(config, size, sources)
    check_split(reference.proteins, reference.labels, config.evaluation, dataset.all_terms, log)
    tell(*log.concerns())
    if dataset.all_terms:
        tell(_search_estimate(config, reference, queries))


def _check_taxa(config: Config, reference: Reference) -> None:
    if taxon := config.datasets[0].query_taxon:
        require_taxon(reference.taxonomy, taxon)
    if config.evaluation.split == "species":
        species = species_of(reference.proteins, reference.taxonomy)
        several_species(species[reference.labels.labelled()])


def _check_queries(config: Config, queries: Sequence[QueryTotals]) -> None:
    """With all terms, the first count is of the dataset's own proteins."""
    (dataset,), most = config.datasets, config.limits.queries
    files = queries[1:] if dataset.all_terms else queries
    if (count := sum(file.proteins for file in files)) > most:
        fault = f"has {count:,} queries, which is past the limit of {most:,}"
        raise InputError(f"Dataset {dataset.name!r} {fault}. {TOO_MANY}")


def _check_methods(
    config: Config, size: Size, sources: Sequence[Capabilities], log: InputLog
) -> None:
    """Each choice raises an error that names the setting, if the sources do not allow it."""
    members.choose_members(sources, config.features)
    evaluated = members.choose_evaluated(sources, config.features, config.methods)
    if config.evaluation.split == "homology":
        members.family_source(sources)
    training = size.training(config.evaluation.test_fraction)
    limits.require_affordable(config.datasets[0].name, training, evaluated, config.limits)
    if any(key.method in METHODS and METHODS[key.method].learns_kernel for key in evaluated):
        unfit = [source.name for source in sources if not source.meets("self_scores")]
        reason = "sources without a positive diagonal, which kernel learning leaves out"
        log.add("sources", "warning", reason, len(unfit), unfit)


def _name_skipped_categories(config: Config, reference: Reference) -> None:
    """A random split needs no scores, so it can be tried before the alignment."""
    if config.evaluation.split == "random":
        trial_log = InputLog()
        draw_splits(reference.labels, config.evaluation, trial_log)
        tell(*trial_log.concerns())


def _suggest_faster_aligner(config: Config, size: Size, sources: Sequence[Capabilities]) -> None:
    minutes = size.residues**2 / 2 / limits.CELLS_PER_SECOND / 60
    aligns = any(source.kind == "smith_waterman" for source in sources)
    if aligns and config.alignment.engine == "auto" and minutes > LONG_ALIGNMENT_MINUTES:
        tell(
            f"Aligning all pairs takes up to {minutes:,.0f} core-minutes. `alignment: {{engine: "
            "lanes}` gives the same scores up to twice as fast, and keeps the finished blocks."
        )


def _search_estimate(config: Config, reference: Reference, queries: Sequence[QueryTotals]) -> str:
    """Estimate the time of all the searches. Only labelled proteins are ever hit."""
    lengths, labels = reference.proteins.lengths, reference.labels
    sample = some_of_each(labels, np.ones(len(lengths), bool), FITTING, config.evaluation.seed)
    labelled = lengths[labels.labelled()]
    residues = SAMPLES * lengths[sample].sum() + sum(file.residues for file in queries)
    if config.evaluation.split == "homology":
        residues += labelled.sum()
    proteins = round(residues / labelled.mean())
    return limits.search_estimate(proteins, len(labelled), int(labelled.sum()))
