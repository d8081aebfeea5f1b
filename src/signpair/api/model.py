"""The public methods of a trained model."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from signpair.files import StrPath
from signpair.inputs.in_memory import paths_in
from signpair.inputs.log import InputLog
from signpair.inputs.options import check_options
from signpair.model.adapt import adapted
from signpair.model.file import save_model
from signpair.model.request import Ids, Request
from signpair.model.taxon import resolve_taxon
from signpair.model.trained import TrainedModel
from signpair.outputs import explanation

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Model(TrainedModel):
    """A trained model, from `signpair.train` or `signpair.load_model`.

    Its methods `annotate`, `predict`, `explain` and `save` are public, and nothing else of it is.
    """

    def annotate(
        self,
        genome: Any,
        threads: int = 1,
        *,
        gff: StrPath | None = None,
        taxon: int | str | None = None,
        precision: float | None = None,
        genetic_code: int | None = None,
        language_model: StrPath | Sequence[StrPath] = (),
    ) -> "pd.DataFrame":
        """Return a row for each protein, with the columns of `signpair annotate`'s NAME.tsv.

        `genome` is a file's path, Biopython records of contigs with or without features, or
        proteins in any form that `predict` takes. The keywords are the command's options, and its
        warnings are Python warnings.
        """
        from signpair.api.annotating import annotate_frame  # pandas is slow to import

        check_options(
            threads=threads,
            gff=gff,
            taxon=taxon,
            precision=precision,
            genetic_code=genetic_code,
            language_model=language_model,
        )
        model = adapted(self, None, paths_in(language_model))
        with _warning_log() as log:
            return annotate_frame(model, genome, gff, taxon, genetic_code, precision, threads, log)

    def predict(
        self,
        queries: Any,
        threads: int = 1,
        *,
        precision: float | None = None,
        min_probability: float | None = None,
        calls_only: bool = False,
        most_specific: bool = False,
        require_hit: bool = False,
        taxon: int | str | None = None,
        ids: Ids = "full",
        engine: str | None = None,
        translate: bool = False,
        genetic_code: int = 1,
        language_model: StrPath | Sequence[StrPath] = (),
    ) -> "pd.DataFrame":
        """Return a row for each protein and category, with the columns of `signpair predict`.

        `queries` is a FASTA file's path, one sequence, a mapping of id to sequence, or Biopython
        records. The keywords are the command's options, and its warnings are Python warnings.
        """
        from signpair.api.predicting import as_frame, results_of  # pandas is slow to import

        check_options(
            threads=threads,
            precision=precision,
            min_probability=min_probability,
            taxon=taxon,
            ids=ids,
            engine=engine,
            genetic_code=genetic_code,
            language_model=language_model,
        )
        model = adapted(self, engine, paths_in(language_model))
        with _warning_log() as log:
            request = Request(
                precision=precision,
                min_probability=min_probability,
                calls_only=calls_only,
                most_specific=most_specific,
                require_hit=require_hit,
                taxon=resolve_taxon(model, taxon, log),
                ids=ids,
            )
            results = results_of(model, queries, threads, request, log, translate, genetic_code)
            return as_frame(results)

    def explain(
        self,
        queries: Any,
        threads: int = 1,
        *,
        precision: float | None = None,
        require_hit: bool = False,
        taxon: int | str | None = None,
        engine: str | None = None,
        translate: bool = False,
        genetic_code: int = 1,
        language_model: StrPath | Sequence[StrPath] = (),
    ) -> str:
        """Return the reasons for each protein's probabilities, as `signpair explain` prints them.

        The arguments are as in `predict`.
        """
        from signpair.api.predicting import results_of

        check_options(
            threads=threads,
            precision=precision,
            taxon=taxon,
            engine=engine,
            genetic_code=genetic_code,
            language_model=language_model,
        )
        model = adapted(self, engine, paths_in(language_model))
        with _warning_log() as log:
            request = Request(
                precision=precision,
                most_specific=model.classifier.has_all_terms,
                require_hit=require_hit,
                taxon=resolve_taxon(model, taxon, log),
                detail="alignments",
            )
            results = results_of(model, queries, threads, request, log, translate, genetic_code)
            return "".join(explanation.lines(results, precision or model.precision))

    def save(self, path: StrPath) -> None:
        """Write one file, whole or not at all. The same model gives the same bytes."""
        save_model(self, path)


@contextmanager
def _warning_log() -> Iterator[InputLog]:
    """Give a log whose concerns become warnings, at the line that called the model's method."""
    yield (log := InputLog())
    for concern in log.concerns():
        warnings.warn(concern, stacklevel=4)
