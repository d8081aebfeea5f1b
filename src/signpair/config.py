"""The whole config: checked, completed with defaults, and explained where it is wrong.

Its choices come from the tables of methods and sources, and so does its JSON schema,
`Config.model_json_schema()`.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError

from signpair.errors import InputError
from signpair.methods import ALL_SOURCES, ENSEMBLE, FEATURE_MAPS, GRIDS, METHODS
from signpair.settings import (
    ALL_TERMS,
    DISTINCT,
    FILLED,
    AlignmentSettings,
    Count,
    File,
    KernelLearningSettings,
    Limits,
    Positive,
    PredictionSettings,
    ReferenceSettings,
    SearchSettings,
    Section,
    SolverSettings,
    SplitSettings,
    Text,
    by_shape,
    one_of,
)
from signpair.sources import (
    COMPOSITION,
    SEARCH,
    SOURCES,
    MatrixSettings,
    NetworkSettings,
    SourceSettings,
    source_settings,
)

Part = TypeVar("Part", bound=Section)

UNNAMED = "unnamed"
PAPERS_CLASSES = 12

Grid = Annotated[list[Positive], FILLED]
Grids = Annotated[
    Grid | dict[str, Grid | None],
    by_shape(entries=Grid, keys=dict[Annotated[str, one_of(GRIDS)], Grid | None]),
]
Source = Annotated[SerializeAsAny[SourceSettings], BeforeValidator(source_settings)]
FeatureMaps = Annotated[list[Annotated[str, one_of(FEATURE_MAPS)]], FILLED, DISTINCT]
Methods = Annotated[list[Annotated[str, one_of((*METHODS, ENSEMBLE.method))]], FILLED, DISTINCT]


def _usual_sources(dataset: dict[str, Any]) -> list[SourceSettings]:
    all_terms = dataset.get("categories") == ALL_TERMS
    names = (SEARCH, COMPOSITION) if all_terms else ("smith_waterman",)
    return [SourceSettings(name=name) for name in names]


def _genome(value: object) -> object:
    """A bare path is short for {path: ...}."""
    return {"path": value} if isinstance(value, str) else value


def _taxon(value: object) -> object:
    """Keep an id as text, so that a fault is reported once and not for both types."""
    return str(value) if type(value) is int else value


class GenomeSettings(Section):
    path: Text  # of a file, or of a folder of them
    gff: Text | None = None
    taxon: Annotated[Text, BeforeValidator(_taxon)] | None = None
    genetic_code: Count | None = None


class Dataset(ReferenceSettings):
    queries: list[File] = Field(default_factory=list)
    query_taxon: Count | None = None
    genomes: list[Annotated[GenomeSettings, BeforeValidator(_genome)]] = Field(default_factory=list)
    sources: Annotated[list[Source], FILLED] = Field(default_factory=_usual_sources)
    published: Annotated[str, one_of(("tajima2021",))] | None = None  # to set beside the results

    @property
    def matrices(self) -> list[MatrixSettings]:
        """These sources can narrow the dataset to the proteins that they have."""
        return [source for source in self.sources if isinstance(source, MatrixSettings)]

    @property
    def networks(self) -> list[NetworkSettings]:
        return [source for source in self.sources if isinstance(source, NetworkSettings)]


class EvaluationSettings(SplitSettings):
    lambda_n: Grids | None = None


class Config(Section):
    datasets: Annotated[list[Dataset], FILLED]
    alignment: AlignmentSettings = Field(default_factory=AlignmentSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
    features: FeatureMaps | None = None
    methods: Methods | None = None
    kernel_learning: KernelLearningSettings = Field(default_factory=KernelLearningSettings)
    solver: SolverSettings = Field(default_factory=SolverSettings)
    evaluation: EvaluationSettings = Field(default_factory=EvaluationSettings)
    prediction: PredictionSettings = Field(default_factory=PredictionSettings)
    limits: Limits = Field(default_factory=Limits)


_EXPECTED = {
    "bool": "true or false",
    "dict": "keys with values",
    "finite": "a number",
    "float": "a number",
    "int": "a whole number",
    "list": "a list",
    "model": "keys with values",
    "string": "text",
}
_BOUNDS = {"ge": "at least", "le": "at most", "gt": "above", "lt": "below"}


def check_config(plain: Mapping[str, Any], origin: str = "config") -> Config:
    try:
        config = Config.model_validate(plain)
        faults = list(_conflicts(config))
    except ValidationError as error:
        faults = [
            _explained(e) for e in error.errors() if e["type"] != "default_factory_not_called"
        ]
    if faults:
        raise InputError("\n".join(f"{origin}, {fault}" for fault in faults))
    return config


def part_of(whole: Section, part: type[Part]) -> Part:
    """Keep only the keys of a parent class, so that a job does not depend on the others."""
    return part.model_construct(**{key: getattr(whole, key) for key in part.model_fields})


def slug(name: str) -> str:
    """Turn a name into a file name that stays in its folder and is safe on any command line.

    >>> slug("../E. coli K-12")
    'E._coli_K-12'
    """
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("._-")[:100] or UNNAMED


def folder_names(config: Config, exists: Callable[[str], bool] = lambda _: False) -> dict[str, str]:
    """Name each dataset's folder by its slug, or in its own script if the slug tells nothing.

    Results that are already in the folder `unnamed` stay there.
    """
    uses = Counter(slug(dataset.name).casefold() for dataset in config.datasets)

    def folder(name: str) -> str:
        plain, in_script = slug(name), _slug_in_any_script(name)
        tells = plain != UNNAMED or (exists(plain) and not exists(in_script))
        return plain if tells and uses[plain.casefold()] == 1 else in_script

    return {dataset.name: folder(dataset.name) for dataset in config.datasets}


def _slug_in_any_script(name: str) -> str:
    """Letters, their marks and digits stay. A file name has room for 255 bytes."""
    kept = "".join(
        c if c in "_.-" or unicodedata.category(c)[0] in "LMN" else " "
        for c in unicodedata.normalize("NFC", name)
    )
    text = "_".join(kept.split()).strip("._-")[:100]
    return text.encode()[:200].decode(errors="ignore") or UNNAMED


def _place(path: Iterable[str | int]) -> str:
    steps = (f"entry {s + 1}" if isinstance(s, int) else s for s in path if s != "[key]")
    return " > ".join(steps) or "top level"


def _explained(error: Mapping[str, Any]) -> str:
    if error["type"] == "missing":
        return f"{_place(error['loc'][:-1])}: {error['loc'][-1]!r} is a required property. Add it."
    return f"{_place(error['loc'])}: {_fault(error['type'], error['input'], error.get('ctx', {}))}"


def _fault(kind: str, value: object, context: Mapping[str, Any]) -> str:
    if kind == "value_error":
        return str(context["error"])
    if kind.endswith("too_short"):
        return "this is empty. Fill it in, or remove the key."
    if bounds := context.keys() & _BOUNDS.keys():
        return f"{value!r} must be {_BOUNDS[bound := bounds.pop()]} {context[bound]:g}."
    if kind == "string_type" and not isinstance(value, list | dict | None):
        return f'YAML did not read {value} as text. Put it in quotes as you mean it, like "01".'
    shown = str(value) if kind == "finite_number" else value
    return f"{shown!r} must be {_EXPECTED.get(kind.split('_')[0], 'another value')}."


def _conflicts(config: Config) -> Iterator[str]:
    names = [dataset.name for dataset in config.datasets]
    yield from _name_clashes("datasets", names, folder_names(config).__getitem__)
    for number, dataset in enumerate(config.datasets):
        yield from _source_conflicts(_place(["datasets", number]), dataset)
        yield from _all_terms_conflicts(_place(["datasets", number]), dataset)
        if dataset.published and len(dataset.categories or ()) != PAPERS_CLASSES:
            fault = f"list {PAPERS_CLASSES} `categories`, in the order of the paper's classes"
            yield f"{_place(['datasets', number, 'published'])}: {fault}, or remove this key."


def _source_conflicts(place: str, dataset: Dataset) -> Iterator[str]:
    yield from _name_clashes(f"{place} > sources", [source.name for source in dataset.sources])
    for source in dataset.sources:
        if type(source) is not SourceSettings and _is_reserved(source.name):
            yield f"{place} > sources > {source.name}: this name is reserved. Choose another."
    if not dataset.sequences and not 0 < len(dataset.matrices) == len(dataset.sources) - len(
        dataset.networks
    ):
        yield f"{place}: add `sequences`, or give only ready matrices under `sources`."
    kinds = {source.name: SOURCES[source.kind] for source in dataset.sources}
    imported = [name for name, kind in kinds.items() if kind.imported and not kind.optional]
    if (dataset.queries or dataset.genomes) and imported:
        key = "queries" if dataset.queries else "genomes"
        yield (
            f"{place} > {key}: the source {imported[0]!r} has no scores for them. "
            "Put them in the dataset and in that file: proteins without a label get predictions."
        )


def _all_terms_conflicts(place: str, dataset: Dataset) -> Iterator[str]:
    if dataset.query_taxon and not dataset.taxonomy:
        yield f"{place} > query_taxon: this needs `taxonomy`. Add NCBI's nodes.dmp, or remove it."
    if not dataset.all_terms:
        return
    able = [name for name, kind in SOURCES.items() if kind.all_terms]
    for source in dataset.sources:
        if source.kind not in able:
            fault = f"`categories: all` cannot use {source.kind}. Choose from {', '.join(able)}"
            yield f"{place} > sources > {source.name}: {fault}."
    if SEARCH not in (source.kind for source in dataset.sources):
        yield f"{place} > sources: `categories: all` needs {SEARCH}. Add it, or remove `sources`."


def _is_reserved(name: str) -> bool:
    """The list never grows, since a config that was valid must stay so."""
    return slug(name).casefold().split(".")[0] in (
        "smith_waterman",
        "needleman_wunsch",
        ALL_SOURCES,
    )


def _name_clashes(
    place: str, names: Sequence[str], file_name: Callable[[str], str] = slug
) -> Iterator[str]:
    seen: dict[str, str] = {}
    for name in names:
        if (file := file_name(name).casefold()) in seen:
            yield f"{place}: {seen[file]!r} and {name!r} would share a file name. Rename one."
        seen[file] = name
