"""The steps from a reference to a model of all terms. The workflow makes jobs of them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from signpair.align.hits import Hits
from signpair.all_terms.samples import Sample, fitting_sample
from signpair.all_terms.training_data import TrainingData
from signpair.config import Config
from signpair.data.labels import Labels
from signpair.data.taxonomy import Taxonomy
from signpair.model.compare import compare
from signpair.model.model import Model
from signpair.progress import say
from signpair.reference.limits import search_estimate
from signpair.reference.species import species_of
from signpair.sources import SEARCH
from signpair.sources.search import Search
from signpair.sources.source import Source


def search_shard(source: Search, sample: Sample, shard: int, shards: int) -> Hits:
    """One of several consecutive parts of the sample, counted from 0."""
    rows = slice(*(len(sample.queries) * number // shards for number in (shard, shard + 1)))
    return source.listed(source.reference.take(sample.queries[rows]), sample.allowed(rows))


def train_all_terms(
    labels: Labels,
    taxonomy: Taxonomy | None,
    sources: Mapping[str, Source],
    config: Config,
    threads: int,
    scratch: Path,
) -> Model:
    found = {n: compare(n, each, threads, scratch) for n, each in sources.items() if n != SEARCH}
    training_data, seed = TrainingData(labels, taxonomy, sources, found), config.evaluation.seed
    search, proteins = training_data.search, training_data.search.reference
    everyone = np.ones(len(proteins), bool)
    sample = fitting_sample(proteins, species_of(proteins, taxonomy), labels, everyone, seed)
    say(search_estimate(len(sample.queries), len(proteins), len(proteins.residues)))
    hits = [search.listed(proteins.take(sample.queries), sample.allowed(slice(None)), threads)]
    say(f"Fitting {len(labels.terms):,} terms")
    return training_data.model(training_data.fit(sample, hits), config.prediction.precision, seed)
