"""The sections of the config, typed. config.py joins them, and config/README.md explains them."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    model_validator,
)

from signpair.align import MATRICES, MAX_GAP_COST, MAX_HITS, SEARCH_ENGINES
from signpair.align.engines import ENGINES
from signpair.errors import suggest
from signpair.solvers.registry import SOLVERS


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, section: object) -> object:
        """A key without a value counts as absent."""
        if not isinstance(section, Mapping):
            return section
        if unknown := [str(key) for key in section if key not in cls.model_fields]:
            faults = (f"unknown key {key!r}. {suggest(key, cls.model_fields)}" for key in unknown)
            raise ValueError(" ".join(faults))
        return {key: value for key, value in section.items() if value is not None}


def one_of(choices: Collection[str]) -> BeforeValidator:
    """Accept any of these names, in any letter case."""

    def spelt(value: object) -> str:
        for choice in choices:
            if choice.casefold() == str(value).casefold():
                return choice
        raise ValueError(f"{value!r} is not a choice here. {suggest(str(value), choices)}")

    listed = Field(json_schema_extra={"enum": list(choices)})
    return BeforeValidator(spelt, json_schema_input_type=Annotated[str, listed])


def by_shape(*, text: Any = None, entries: Any = None, keys: Any = None) -> BeforeValidator:
    """Check a value as the type given for its shape, so that a fault is reported only once."""

    def checked(value: object) -> object:
        shaped = keys if isinstance(value, Mapping | Section) else None
        shaped = entries if isinstance(value, list) else shaped
        if shaped or (text and not isinstance(value, list | Mapping | None)):
            return TypeAdapter(shaped or text).validate_python(value)
        shapes = {"text": text, "a list": entries, "keys with values": keys}
        raise ValueError(f"{value!r} must be {' or '.join(s for s in shapes if shapes[s])}.")

    return BeforeValidator(checked)


def _number(value: object) -> object:
    """YAML reads 2e5 as text, and Python would take `true` for 1."""
    if isinstance(value, str):
        with suppress(ValueError):
            return int(value) if value.isdecimal() else float(value)
    return str(value).lower() if isinstance(value, bool) else value


def _distinct(entries: list[Any]) -> list[Any]:
    if len(set(entries)) < len(entries):
        raise ValueError(f"{entries} repeats an entry. Give each once.")
    return entries


NUMBER, FILLED, DISTINCT = BeforeValidator(_number), Field(min_length=1), AfterValidator(_distinct)
Text = Annotated[str, FILLED]
Texts = Annotated[list[Text], FILLED]
Count = Annotated[int, Field(ge=1), NUMBER]
Positive = Annotated[float, Field(gt=0), NUMBER]
Share = Annotated[float, Field(gt=0, le=1), NUMBER]
GapCost = Annotated[int, Field(ge=1, le=MAX_GAP_COST), NUMBER]


class Download(Section):
    url: Text
    sha256: Text | None = None  # without it, the first download is kept


File = Annotated[Text | Download, by_shape(text=Text, keys=Download)]
Files = Annotated[
    File | list[File],
    by_shape(text=Text, keys=Download, entries=Annotated[list[File], FILLED]),
]


def each_file(*settings: Files | None) -> Iterator[File]:
    for files in settings:
        yield from files if isinstance(files, list) else filter(None, [files])


def local_paths(*settings: Files | None) -> list[Path]:
    """List the local files. A download is named by the settings, and never changes once kept."""
    names = (file for file in each_file(*settings) if isinstance(file, str))
    return [Path(os.path.expanduser(name)) for name in names]  # noqa: PTH111 (Path's raises on "~typo")


class MergedTerms(Section):
    name: Text
    terms: Texts


def _column(value: object) -> object:
    return TypeAdapter(Count if type(value) is int else str).validate_python(value)


def _conditions(where: object) -> object:
    """Give each column a list of texts, though YAML made numbers, booleans or nulls of some."""
    if not isinstance(where, Mapping):
        raise ValueError(f'{where!r} must be columns with values, such as {{significant: "*"}}.')
    lists = {column: v if isinstance(v, list) else [v] for column, v in where.items()}
    for column, values in lists.items():
        if not values or any(isinstance(value, list | Mapping) for value in values):
            raise ValueError(f"{column!r} needs a value, or a list of values.")
    return {str(c): ["" if v is None else str(v) for v in values] for c, values in lists.items()}


class Columns(Section):
    protein: Annotated[str | int, BeforeValidator(_column)] | None = None
    label: Annotated[str | int, BeforeValidator(_column)] | None = None
    separator: str | None = None  # between the labels in a cell; if empty, each letter is one
    where: Annotated[dict[str, list[str]], BeforeValidator(_conditions)] | None = None


Category = Annotated[Text | MergedTerms, by_shape(text=Text, keys=MergedTerms)]
ALL_TERMS = "all"


def _all_terms(word: object) -> str:
    if str(word).casefold() != ALL_TERMS:
        raise ValueError(f"{word!r} must be a list, or the word {ALL_TERMS}.")
    return ALL_TERMS


Categories = Annotated[
    str | list[Category],
    by_shape(
        text=Annotated[str, BeforeValidator(_all_terms)], entries=Annotated[list[Category], FILLED]
    ),
]
Evidence = Annotated[
    str | list[str], by_shape(text=Annotated[str, one_of(("experimental", "all"))], entries=Texts)
]


class ReferenceSettings(Section):
    """The keys of a dataset that decide its proteins and labels."""

    name: Text
    sequences: Files | None = None
    annotations: Files
    ontology: File | None = None
    names: File | None = None
    splits: File | None = None
    taxonomy: File | None = None
    taxa: File | None = None
    id_map: File | None = None
    translate: bool = False
    genetic_code: Count = 1
    evidence: Evidence | None = None  # None is `experimental`, wherever a file has evidence codes
    columns: Columns = Field(default_factory=Columns)
    categories: Categories | None = None  # None is every label that is common enough
    min_positives: Count | None = None

    @model_validator(mode="after")
    def _no_splits_of_all_terms(self) -> Self:
        if self.all_terms and self.splits:
            raise ValueError(
                "`splits` cannot go with `categories: all`, which holds out a sample of its own. "
                "Remove `splits`, or list the categories."
            )
        return self

    @property
    def all_terms(self) -> bool:
        """True if every label and ancestor is predicted, however rare."""
        return self.categories == ALL_TERMS

    def files(self) -> list[File]:
        labels = self.annotations, self.ontology, self.names, self.splits
        return list(each_file(self.sequences, *labels, self.taxonomy, self.taxa, self.id_map))

    def paths(self) -> list[Path]:
        return local_paths(self.files())


class AlignmentSettings(Section):
    matrix: Annotated[str, one_of(MATRICES)] = "BLOSUM62"
    gap_open: GapCost = 11
    gap_extend: GapCost = 1
    engine: Annotated[str, one_of(("auto", *ENGINES))] = "auto"


class SearchSettings(Section):
    engine: Annotated[str, one_of(SEARCH_ENGINES), AfterValidator(SEARCH_ENGINES.get)] = "seeds"
    hits: Annotated[int, Field(ge=1, le=MAX_HITS), NUMBER] = 200


class SolverSettings(Section):
    name: Annotated[str, one_of(SOLVERS)] = "frank_wolfe"
    tol: Positive = 0.001
    max_iter: Count = 1000


class KernelLearningSettings(Section):
    loss: Annotated[str, one_of(("squared", "absolute", "frobenius"))] = "squared"
    rho: Positive = 1.0
    steps: Count = 50


class SplitSettings(Section):
    """The keys of `evaluation` that decide who trains and who tests."""

    repeats: Count = 10
    test_fraction: Annotated[float, Field(gt=0, lt=1), NUMBER] = 0.5
    folds: Annotated[int, Field(ge=2), NUMBER] = 5
    seed: Annotated[int, Field(ge=0), NUMBER] = 0
    split: Annotated[str, one_of(("random", "homology", "species"))] = "random"
    homology_threshold: Share = 0.12


class PredictionSettings(Section):
    precision: Share = 0.7
    share: bool = False


class Limits(Section):
    proteins: Count = 100_000
    sequence_length: Count = 100_000
    unpacked_gb: Positive = 100.0
    kernel_learning: Count = 1000
    queries: Count = 10_000_000
    # With `categories: all`:
    reference: Count = 2_000_000  # in place of `proteins`
    terms: Count = 200_000
    unlabelled: Annotated[int, Field(ge=0), NUMBER] = 30_000
