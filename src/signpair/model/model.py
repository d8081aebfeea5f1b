"""The trained model: all that it takes to annotate a protein."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from signpair.arrays import Bools
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import Taxonomy
from signpair.errors import require
from signpair.files import StrPath
from signpair.inputs.in_memory import paths_in
from signpair.model.clades import CladeRule, Clades, default_clade_rule, require_taxon
from signpair.model.classifier import Classifier
from signpair.model.request import Ids, Request
from signpair.sources.source import Source

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model, from `signpair.train` or `signpair.load_model`.

    Its methods `predict` and `save` are public, and nothing else of it is.
    """

    reference: Proteins  # those that are labelled
    labels: Labels
    sources: dict[str, Source]
    classifier: Classifier
    precision: float  # the probability from which a prediction is a call
    settings: dict[str, Any]  # for the record: no prediction depends on them
    taxonomy: Taxonomy | None = None
    clade_rule: CladeRule = field(default_factory=default_clade_rule)

    def __repr__(self) -> str:
        sizes = f"{len(self.labels.terms):,} categories, {len(self.reference):,} proteins"
        return f"<signpair model of {sizes}>"

    def predict(
        self,
        queries: Any,
        threads: int = 1,
        *,
        precision: float | None = None,
        min_probability: float | None = None,
        calls_only: bool = False,
        most_specific: bool = False,
        taxon: int | None = None,
        ids: Ids = "full",
        engine: str | None = None,
        translate: bool = False,
        genetic_code: int = 1,
        language_model: StrPath | Sequence[StrPath] = (),
    ) -> "pd.DataFrame":
        """A row for each protein and category, with the columns of `signpair predict`.

        `queries` is a FASTA file's path, a mapping of id to sequence, or Biopython records. The
        keywords are the command's options. What it would warn of comes as Python warnings.
        """
        from signpair.model.adapt import adapted
        from signpair.model.frame import predict_frame

        request = Request(
            precision=precision,
            min_probability=min_probability,
            calls_only=calls_only,
            most_specific=most_specific,
            taxon=taxon,
            ids=ids,
        )
        model = adapted(self, engine, paths_in(language_model))
        return predict_frame(model, queries, threads, request, translate, genetic_code)

    def save(self, path: StrPath) -> None:
        """Write one file, whole or not at all. The same model gives the same bytes."""
        from signpair.model.file import save_model

        save_model(self, path)

    def absent_terms(self, taxon: int | None) -> Bools:
        """(n_terms,) those that the taxon's clade does not have."""
        if taxon is None:
            return np.zeros(len(self.labels.terms), bool)
        require_taxon(self.taxonomy, taxon)
        assert self.clades
        return self.clades.absent(taxon)

    @cached_property
    def clades(self) -> Clades | None:
        if self.taxonomy is None:
            return None
        return Clades(self.labels, self.reference.taxa, self.taxonomy, self.clade_rule)

    def check(self) -> None:
        """Raise a MismatchError unless all the parts fit together."""
        self.reference.check()
        self.labels.check(len(self.reference))
        require(0 < self.precision <= 1, "the precision is not between 0 and 1")
        for source in self.sources.values():
            source.check()
        if self.taxonomy:
            self.taxonomy.check()
        self.classifier.check(self.labels, self.sources)
