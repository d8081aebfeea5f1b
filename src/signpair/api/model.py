"""The public methods of a trained model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from signpair.files import StrPath
from signpair.inputs.in_memory import paths_in
from signpair.inputs.options import check_options
from signpair.model.adapt import adapted
from signpair.model.file import save_model
from signpair.model.request import Ids, Request
from signpair.model.trained import TrainedModel

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Model(TrainedModel):
    """A trained model, from `signpair.train` or `signpair.load_model`.

    Its methods `predict` and `save` are public, and nothing else of it is.
    """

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
        """Return a row for each protein and category, with the columns of `signpair predict`.

        `queries` is a FASTA file's path, one sequence, a mapping of id to sequence, or Biopython
        records. The keywords are the command's options, and its warnings are Python warnings.
        """
        from signpair.api.frames import predict_frame  # pandas is slow to import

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
        save_model(self, path)
