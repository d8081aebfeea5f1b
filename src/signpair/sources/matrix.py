"""A ready matrix of scores. It knows only the dataset's own proteins."""

from dataclasses import dataclass
from typing import NoReturn, Self

from signpair.data.proteins import Proteins
from signpair.errors import InputError
from signpair.registry import Property
from signpair.sources import MatrixSettings, SourceSettings
from signpair.sources.source import Context, Part, Source


@dataclass(frozen=True, eq=False)
class Matrix(Source):
    name: str
    offers: list[Property]

    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        from signpair.inputs.matrices.matrix import copy_matrix  # predicting needs no table reader

        assert isinstance(settings, MatrixSettings)
        assert context.matrix_path
        ids, path = context.reference.ids, context.matrix_path
        offers = copy_matrix(settings.matrix, settings.ids, ids, path, context.locate, context.log)
        return cls(settings.kind, context.reference, settings.name, offers)

    def prepare(self) -> NoReturn:
        raise InputError(
            f"The model cannot score new proteins, because its source {self.name!r} was read from "
            "a file. Add them to the dataset and to that file, or train without the source."
        )

    def search(self, queries: Proteins) -> NoReturn:
        self.prepare()

    @property
    def properties(self) -> list[Property]:
        return self.offers

    def parts(self) -> list[Part]:
        return []
