"""The steps of a dataset with `categories: all`, in order.

Each rule of workflow/rules/all_terms.smk calls one of them, except that the rule that writes tables
calls evaluate/steps.py. `train`, at the end, calls the steps that lead to a model.
"""

from collections import Counter
from pathlib import Path

import numpy as np

from signpair.align.hits import Hits
from signpair.all_terms.samples import Sample, fitting_sample, held_out_sample
from signpair.all_terms.training_data import TrainingData
from signpair.api.model import Model
from signpair.arrays import Bools
from signpair.config import Config
from signpair.data.similarities import Similarities
from signpair.evaluation.families import find_families, log_families
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.log import InputLog
from signpair.progress import Progress, say
from signpair.reference.data import Reference
from signpair.reference.limits import search_estimate
from signpair.reference.species import species_of
from signpair.reference.steps import compare, open_source
from signpair.settings import PredictionSettings, SplitSettings
from signpair.sources import SEARCH
from signpair.sources.search import Search


def draw_test_sample(
    labelled: Reference, self_search: Similarities | None, settings: SplitSettings, log: InputLog
) -> Sample:
    """Choose the proteins that the evaluation holds out, and a sample of them to test on.

    Only a split by homology needs `self_search`, the reference's search of itself.
    """
    species = species_of(labelled.proteins, labelled.taxonomy)
    families = species if settings.split == "species" else np.arange(len(species))
    if self_search:
        families = find_families(self_search, np.arange(len(species)), settings.homology_threshold)
        log_families(families, SEARCH, log)
    sample = held_out_sample(families, labelled.labels, settings)
    held_out = species[~sample.training].tolist()
    log.add("evaluation", "read", "labelled proteins held out", len(held_out))
    if settings.split == "species":
        taxa = [f"taxon {taxon}" for taxon, _ in Counter(held_out).most_common()]
        log.add("evaluation", "read", "species held out", len(taxa), taxa)
    return sample


def draw_sample(labelled: Reference, seed: int, training: Bools | None = None) -> Sample:
    """Draw the proteins that stand in for a new genome in a fit. By default none is held out."""
    if training is None:
        training = np.ones(len(labelled.proteins), bool)
    species = species_of(labelled.proteins, labelled.taxonomy)
    return fitting_sample(labelled.proteins, species, labelled.labels, training, seed)


def search_sample(source: Search, sample: Sample, threads: int) -> Hits:
    """Search with each protein of a sample, among the proteins that it may meet."""
    queries, allowed = source.reference.take(sample.queries), sample.allowed(slice(None))
    with Progress("Searching", "proteins", len(queries)) as shown:
        return source.listed(queries, allowed, threads, shown.part(len(queries)))


def fit_model(training_data: TrainingData, sample: Sample, hits: Hits, seed: int) -> Model:
    """Fit the heads, the combiners and the namer. The precision is the default."""
    classifier = training_data.fit(sample, hits)
    namer = training_data.fit_namer(sample, hits, seed)
    return training_data.model(classifier, PredictionSettings().precision, seed, namer)


def train(
    reference: Reference,
    config: Config,
    locate: Locator,
    log: InputLog,
    threads: int,
    scratch: Path,
) -> Model:
    """Take the steps to a model in one process."""
    (dataset,), seed = config.datasets, config.evaluation.seed
    say(reference.summary(dataset.name, log))
    sources = {s.name: open_source(s, reference, config, locate, log) for s in dataset.sources}
    labelled = reference.without_unlabelled()
    features = compare({n: s for n, s in sources.items() if n != SEARCH}, threads, scratch)
    training_data = TrainingData(labelled.labels, labelled.taxonomy, sources, features)
    sample, proteins = draw_sample(labelled, seed), labelled.proteins
    say(search_estimate(len(sample.queries), len(proteins), len(proteins.residues)))
    hits = search_sample(training_data.search, sample, threads)
    say(f"Fitting {len(labelled.labels.terms):,} terms")
    return fit_model(training_data, sample, hits, seed)
