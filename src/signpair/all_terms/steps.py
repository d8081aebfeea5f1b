"""The steps from a reference to a model of all terms. The workflow makes jobs of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from signpair.align.search import BATCH, Hits
from signpair.all_terms.classifier import AllTerms
from signpair.all_terms.fit import fit_all_terms
from signpair.all_terms.samples import Sample, fitting_sample
from signpair.config import Config
from signpair.data.labels import Labels
from signpair.data.taxonomy import Taxonomy
from signpair.model.classifier import Found
from signpair.model.compare import compare
from signpair.model.limits import search_estimate
from signpair.model.model import Model
from signpair.model.species import species_of
from signpair.progress import progress, say
from signpair.sources import SEARCH
from signpair.sources.search import Search
from signpair.sources.source import Source
from signpair.threads import map_in_order


@dataclass(frozen=True, eq=False)
class Material:
    """What a fit starts from. It holds only the labelled proteins."""

    labels: Labels
    taxonomy: Taxonomy | None
    sources: Mapping[str, Source]
    described: Found  # the reference, by each source but the search

    @property
    def search(self) -> Search:
        source = self.sources[SEARCH]
        assert isinstance(source, Search)
        return source

    def found(self, sample: Sample, shards: Sequence[Hits]) -> Found:
        """Each source's rows for the sample, from the hits of its consecutive shards."""
        hits, rows = Hits(*map(np.concatenate, zip(*shards, strict=True))), sample.queries
        searched = self.search.similarities(self.search.reference.take(rows), hits)
        others = {
            name: replace(
                each, scores=each.scores[rows], query_self_scores=each.query_self_scores[rows]
            )
            for name, each in self.described.items()
        }
        return {SEARCH: searched, **others}

    def fit(self, sample: Sample, shards: Sequence[Hits]) -> AllTerms:
        similarities = self.found(sample, shards)
        return fit_all_terms(self.labels, self.sources, self.described, sample, similarities)

    def model(self, classifier: AllTerms, precision: float, seed: int) -> Model:
        reference = self.search.reference
        sources = {SEARCH: self.search, **self.sources}
        sources |= {n: sources[n].for_all_terms(each) for n, each in self.described.items()}
        settings = {"evaluation": {"seed": seed}, "prediction": {"precision": precision}}
        return Model(
            reference, self.labels, sources, classifier, precision, settings, self.taxonomy
        )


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
    material, seed = Material(labels, taxonomy, sources, found), config.evaluation.seed
    search, proteins = material.search, material.search.reference
    everyone = np.ones(len(proteins), bool)
    sample = fitting_sample(proteins, species_of(proteins, taxonomy), labels, everyone, seed)
    say(search_estimate(len(sample.queries), len(proteins), len(proteins.residues)))
    count = max(len(sample.queries) // BATCH[search.engine], 1)
    shards = map_in_order(lambda n: search_shard(search, sample, n, count), range(count), threads)
    hits = list(progress(shards, "Searching", "batches", count))
    say(f"Fitting {len(labels.terms):,} terms")
    return material.model(material.fit(sample, hits), config.prediction.precision, seed)
