"""What a model of all terms is fitted on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from signpair.align.hits import Hits
from signpair.all_terms.classifier import AllTerms
from signpair.all_terms.fit import fit_all_terms
from signpair.all_terms.samples import Sample
from signpair.api.model import Model
from signpair.data.labels import Labels
from signpair.data.taxonomy import Taxonomy
from signpair.model.classifier import BySource
from signpair.naming.fit import fit_namer
from signpair.naming.namer import Namer
from signpair.sources import SEARCH
from signpair.sources.search import Search
from signpair.sources.source import Source


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The training data holds only the labelled proteins."""

    labels: Labels
    taxonomy: Taxonomy | None
    sources: Mapping[str, Source]
    reference_features: BySource  # what each source but the search gives for the whole reference

    @property
    def search(self) -> Search:
        source = self.sources[SEARCH]
        assert isinstance(source, Search)
        return source

    def similarities(self, sample: Sample, hits: Hits) -> BySource:
        """Return each source's rows for the sample, given the hits of its search."""
        rows = sample.queries
        by_source = {SEARCH: self.search.similarities(self.search.reference.take(rows), hits)}
        return by_source | {
            name: replace(
                whole, scores=whole.scores[rows], query_self_scores=whole.query_self_scores[rows]
            )
            for name, whole in self.reference_features.items()
        }

    def fit(self, sample: Sample, hits: Hits) -> AllTerms:
        similarities = self.similarities(sample, hits)
        return fit_all_terms(
            self.labels, self.sources, self.reference_features, sample, similarities
        )

    def fit_namer(self, sample: Sample, hits: Hits, seed: int) -> Namer | None:
        search = self.search
        return fit_namer(
            search.reference, self.taxonomy, search.statistics, sample.queries, hits, seed
        )

    def model(
        self, classifier: AllTerms, precision: float, seed: int, namer: Namer | None = None
    ) -> Model:
        sources = {SEARCH: self.search, **self.sources}
        for name, features in self.reference_features.items():
            sources[name] = sources[name].for_all_terms(features)
        settings = {"evaluation": {"seed": seed}, "prediction": {"precision": precision}}
        reference = self.search.reference
        return Model(
            reference,
            self.labels,
            sources,
            classifier,
            precision,
            settings,
            self.taxonomy,
            namer=namer,
        )
