"""The steps of a dataset with chosen categories, in order.

Each rule of workflow/rules/chosen.smk that splits or fits calls one of them, and the rules that
write tables call evaluate/. `train`, at the end, calls the steps that lead to a model.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from signpair.api.model import Model
from signpair.arrays import Bools, Ints
from signpair.chosen.ensemble import fit_ensembles, of_networks
from signpair.chosen.evaluate.protocol import TestedSplit, evaluate_ensemble, evaluate_method
from signpair.chosen.fit import Fit, fit_method, side_by_side
from signpair.chosen.members import Capabilities, choose_members, family_source, options_for
from signpair.chosen.per_term import Member, PerTerm
from signpair.chosen.splits import Splits, draw_splits
from signpair.config import Config
from signpair.data.similarities import Similarities
from signpair.data.taxonomy import Taxonomy
from signpair.evaluation.families import find_families, log_families
from signpair.evaluation.split import Split
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.methods import ENSEMBLE, MethodKey
from signpair.methods.options import Options
from signpair.progress import progress, say
from signpair.reference.data import Reference
from signpair.reference.species import species_of
from signpair.reference.steps import compare, open_source, scores_path
from signpair.settings import PredictionSettings, SolverSettings, SplitSettings
from signpair.sources import SEARCH, SOURCES
from signpair.sources.source import Source
from signpair.threads import map_in_order


class FittedMember(NamedTuple):
    """A member of the saved model, and how its fit went for each group of terms."""

    member: Member
    fits: list[Fit]


def capabilities(sources: Mapping[str, Source]) -> list[Capabilities]:
    return [Capabilities(name, source.kind, source.properties) for name, source in sources.items()]


def split(
    reference: Reference,
    sources: Mapping[str, Source],
    similarities: Mapping[str, Similarities],
    settings: SplitSettings,
    log: InputLog,
) -> Splits:
    """Draw the training and test splits. Only a split by homology reads the sources."""

    def by_homology(proteins: Ints) -> Ints:
        name = family_source(capabilities(sources))
        families = find_families(similarities[name], proteins, settings.homology_threshold)
        log_families(families, name, log)
        return families

    def by_species(proteins: Ints) -> Ints:
        return species_of(reference.proteins, reference.taxonomy)[proteins]

    def by_protein(proteins: Ints) -> Ints:
        return proteins

    families = {"homology": by_homology, "species": by_species, "random": by_protein}
    return draw_splits(reference.labels, settings, log, families[settings.split])


def fit_and_test(
    key: MethodKey,
    options: Options,
    similarities: Sequence[Similarities],
    splits: Splits,
    repeat: int,
) -> TestedSplit:
    """Fit one method on the training side of a split, and score the test side."""
    against = side_by_side(similarities)
    by_group = {
        group: evaluate_method(options, against, split, labels)
        for group, split, labels in splits.in_repeat(repeat)
    }
    return TestedSplit(key, repeat, by_group)


def combine(
    members: Sequence[TestedSplit], splits: Splits, share: bool, solver: SolverSettings
) -> TestedSplit:
    """Fit the ensemble of a split on its members' out-of-fold scores, and score the test side."""
    networks, repeat = of_networks([member.key for member in members]), members[0].repeat
    by_group = {}
    for group, _, labels in splits.in_repeat(repeat):
        tested = [member.by_group[group] for member in members]
        ensembles = fit_ensembles([t.fit for t in tested], networks, labels, share, solver)
        by_group[group] = evaluate_ensemble(ensembles, tested, networks)
    return TestedSplit(ENSEMBLE, repeat, by_group)


def fit_member(
    key: MethodKey, options: Options, similarities: Similarities, splits: Splits
) -> FittedMember:
    """Fit one method on all the labelled proteins, for the saved model."""
    predictors, fits = [], []
    for split, labels in _final(splits):
        predictor, fit = fit_method(options, similarities.against, split, labels)
        predictors.append(predictor.select(fit.outputs))
        fits.append(fit)
    return FittedMember(Member(key, predictors), fits)


def assemble(
    fitted: Sequence[FittedMember],
    splits: Splits,
    sources: Mapping[str, Source],
    similarities: Mapping[str, Similarities],
    taxonomy: Taxonomy | None,
    share: bool,
    solver: SolverSettings,
    evaluation: SplitSettings,
) -> Model:
    """Fit the ensembles, and keep only the labelled proteins. The precision is the default."""
    members = [member for member, _ in fitted]
    networks = of_networks([member.key for member in members])
    by_group = [
        fit_ensembles([fits[group] for _, fits in fitted], networks, labels, share, solver)
        for group, (_, labels) in enumerate(_final(splits))
    ]
    classifier = PerTerm(
        members,
        ensembles=[by_status[0] for by_status in by_group],
        network_ensembles=[by_status[1:] for by_status in by_group],
    )
    kept = splits.labels.labelled()
    narrowed = {name: s.for_model(kept, similarities[name]) for name, s in sources.items()}
    prediction = PredictionSettings(share=share)
    sections = {"solver": solver, "evaluation": evaluation, "prediction": prediction}
    return Model(
        reference=next(iter(narrowed.values())).reference,
        labels=splits.labels.without_unlabelled(),
        sources=narrowed,
        classifier=classifier,
        precision=prediction.precision,
        settings={name: section.model_dump() for name, section in sections.items()},
        taxonomy=taxonomy,
    )


def train(
    reference: Reference,
    config: Config,
    locate: Locator,
    log: InputLog,
    threads: int,
    scratch: Path,
) -> Model:
    """Take the steps to a model in one process."""
    (dataset,), evaluation = config.datasets, config.evaluation
    by_homology, labelled_only = evaluation.split == "homology", _labelled_are_enough(config)
    if not by_homology:  # A category that no split suits is then refused before the comparison.
        splits = split(reference, {}, {}, evaluation, log)
        reference = reference._replace(labels=splits.labels)
    say(reference.summary(dataset.name, log))
    sources = {
        s.name: open_source(
            s,
            reference,
            config,
            locate,
            log,
            scores_path(scratch, n),
            labelled_only=labelled_only,
        )
        for n, s in enumerate(dataset.sources)
    }
    similarities = compare(sources, threads, scratch)
    if by_homology:
        splits = split(reference, sources, similarities, evaluation, log)
    if labelled_only:
        splits = splits.without_unlabelled()
    keys = choose_members(capabilities(sources), config.features)

    def fit(key: MethodKey) -> FittedMember:
        return fit_member(key, options_for(key, config), similarities[key.source], splits)

    say(f"Fitting {len(keys)} members")
    fitted = list(progress(map_in_order(fit, keys, threads), "Fitting", "members", len(keys)))
    share, solver = config.prediction.share, config.solver
    return assemble(
        fitted, splits, sources, similarities, reference.taxonomy, share, solver, evaluation
    )


def _labelled_are_enough(config: Config) -> bool:
    """Return True if the model is the same whether or not the unlabelled proteins are compared.

    They count in the E-values of a split by homology, take places in a search's list of hits, and
    are checked with the rest of an imported source.
    """
    kinds = [source.kind for source in config.datasets[0].sources]
    takes_everyone = any(kind == SEARCH or SOURCES[kind].imported for kind in kinds)
    return config.evaluation.split != "homology" and not takes_everyone


def _final(splits: Splits) -> Iterator[tuple[Split, Bools]]:
    """Yield the saved model's split and training labels for each group of terms."""
    for group, split in zip(splits.labels.groups, splits.final, strict=True):
        yield split, splits.labels.dense(group, split.train)
