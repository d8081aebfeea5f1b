"""The parts of a trained model: all that it takes to annotate a protein."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from signpair.arrays import Bools
from signpair.data.labels import Labels
from signpair.data.main_clades import MAIN_CLADES
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import Taxonomy
from signpair.errors import require
from signpair.model.clades import CladeRule, Clades, default_clade_rule, require_taxon
from signpair.model.classifier import Classifier
from signpair.naming.namer import Namer
from signpair.sources.source import Source


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel:
    """The model file keeps these fields. `Model` adds the methods that users call."""

    reference: Proteins  # those that are labelled
    labels: Labels
    sources: dict[str, Source]
    classifier: Classifier
    precision: float  # the probability from which a prediction is a call
    settings: dict[str, Any]  # for the record: no prediction depends on them
    taxonomy: Taxonomy | None = None
    clade_rule: CladeRule = field(default_factory=default_clade_rule)
    namer: Namer | None = None  # only a model of all terms has one, if its reference has names

    def __repr__(self) -> str:
        sizes = f"{len(self.labels.terms):,} categories, {len(self.reference):,} proteins"
        return f"<signpair model of {sizes}>"

    def with_precision(self, precision: float) -> Self:
        """Return the same model with another threshold for its calls."""
        prediction = self.settings["prediction"] | {"precision": precision}
        return replace(
            self, precision=precision, settings=self.settings | {"prediction": prediction}
        )

    def absent_terms(self, taxon: int | None) -> Bools:
        """Say for each term whether the taxon's clade lacks it."""
        if taxon is None:
            return np.zeros(len(self.labels.terms), bool)
        require_taxon(self.taxonomy, taxon)
        return self.clades.absent(taxon)

    @cached_property
    def clades(self) -> Clades:
        taxonomy = self.taxonomy or MAIN_CLADES
        return Clades(self.labels, self.reference.taxa, taxonomy, self.clade_rule)

    def check(self) -> None:
        """Raise a MismatchError unless all the parts fit together."""
        self.reference.check()
        self.labels.check(len(self.reference))
        require(0 < self.precision <= 1, "the precision is not between 0 and 1")
        for source in self.sources.values():
            source.check()
        if self.taxonomy:
            self.taxonomy.check()
        if self.namer:
            self.namer.check(len(self.reference))
        self.classifier.check(self.labels, self.sources)
