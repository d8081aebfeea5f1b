"""The steps from a dataset to a model. The workflow makes a job of each; `train` runs them all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from signpair.all_terms.steps import train_all_terms
from signpair.arrays import Bools
from signpair.chosen.ensemble import fit_ensembles
from signpair.chosen.fit import Fit, fit_method
from signpair.chosen.members import Capabilities, choose_members, options_for
from signpair.chosen.network_status import of_networks
from signpair.chosen.per_term import Member, PerTerm
from signpair.chosen.splits import Splits, draw_splits
from signpair.config import Config
from signpair.data.similarities import Similarities
from signpair.evaluation.split import Split
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.methods import MethodKey
from signpair.methods.options import Options
from signpair.model.compare import compare
from signpair.model.model import Model
from signpair.progress import progress, say
from signpair.reference.read import read_reference, summary_of
from signpair.settings import (
    PredictionSettings,
    SolverSettings,
    SplitSettings,
)
from signpair.sources.source import Context, Source, source_class
from signpair.threads import map_in_order

Trained = tuple[Member, list[Fit]]  # with a fit for each group of terms


def train(config: Config, locate: Locator, threads: int, scratch: Path) -> Model:
    """The model of the config's one dataset, whose sources are computed here, not imported."""
    (dataset,), log = config.datasets, InputLog()
    given = dataset, dataset.matrices, config.evaluation.folds, config.limits
    proteins, labels, taxonomy = read_reference(*given, locate, log)
    splits = None if dataset.all_terms else draw_splits(labels, config.evaluation, log)
    labels = splits.labels if splits else labels
    say(summary_of(dataset.name, proteins, labels, log))
    # Only labelled proteins end up in the model, so only they are compared.
    reference, labels = proteins.take(labels.labelled()), labels.without_unlabelled()
    context = Context(reference, config.alignment, locate, log, scratch, config.search, not splits)
    context = replace(context, everyone=proteins, id_map=dataset.id_map)
    sources = {s.name: source_class(s.kind).open(s, context) for s in dataset.sources}
    if not splits:
        return train_all_terms(labels, taxonomy, sources, config, threads, scratch)
    model = _train_chosen(splits.without_unlabelled(), sources, config, threads, scratch)
    return replace(model, taxonomy=taxonomy)


def _train_chosen(
    splits: Splits, sources: Mapping[str, Source], config: Config, threads: int, scratch: Path
) -> Model:
    found = {name: compare(name, source, threads, scratch) for name, source in sources.items()}
    capabilities = [
        Capabilities(name, source.kind, source.properties) for name, source in sources.items()
    ]
    keys = choose_members(capabilities, config.features)

    def fit(key: MethodKey) -> Trained:
        return train_member(key, options_for(key, config), found[key.source], splits)

    say(f"Fitting {len(keys)} members")
    members = list(progress(map_in_order(fit, keys, threads), "Fitting", "members", len(keys)))
    sections = config.prediction, config.solver, config.evaluation
    return assemble(splits, sources, found, members, *sections)


def train_member(
    key: MethodKey, options: Options, similarities: Similarities, splits: Splits
) -> Trained:
    predictors, fits = [], []
    for split, labels in _final(splits):
        predictor, fit = fit_method(options, similarities.against, split, labels)
        predictors.append(predictor.select(fit.outputs))
        fits.append(fit)
    return Member(key, predictors), fits


def assemble(
    splits: Splits,
    sources: Mapping[str, Source],
    found: Mapping[str, Similarities],
    trained: Sequence[Trained],
    prediction: PredictionSettings,
    solver: SolverSettings,
    evaluation: SplitSettings,
) -> Model:
    """Fit the ensembles, and keep of the dataset only its labelled proteins."""
    members, fits = zip(*trained, strict=True)
    networks = of_networks([member.key for member in members])
    ensembles = [
        fit_ensembles(own, networks, labels, prediction.share, solver)
        for (_, labels), *own in zip(_final(splits), *fits, strict=True)
    ]
    kept = splits.labels.labelled()
    narrowed = {name: source.for_model(kept, found[name]) for name, source in sources.items()}
    reference = next(iter(narrowed.values())).reference
    sections = {"solver": solver, "evaluation": evaluation, "prediction": prediction}
    settings = {name: section.model_dump() for name, section in sections.items()}
    labels = splits.labels.without_unlabelled()
    classifier = PerTerm(
        [*members], [each[0] for each in ensembles], [each[1:] for each in ensembles]
    )
    return Model(reference, labels, narrowed, classifier, prediction.precision, settings)


def _final(splits: Splits) -> Iterator[tuple[Split, Bools]]:
    for group, split in zip(splits.labels.groups, splits.final, strict=True):
        yield split, splits.labels.dense(group, split.train)
