"""The table of similarity sources, and the keys that each takes in the config."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from signpair.errors import suggest
from signpair.registry import Property
from signpair.settings import (
    DISTINCT,
    FILLED,
    NUMBER,
    Count,
    File,
    Section,
    Text,
    local_paths,
    one_of,
)

SEARCH, COMPOSITION = "search", "composition"
POOLINGS = ("mean", "max")  # over the residues
DTYPES = ("auto", "float32", "bfloat16")  # of a language model's matrix products


class SourceSettings(Section):
    """A source without keys is given by its kind alone. Any other has a key named for its kind."""

    name: Text

    @property
    def kind(self) -> str:
        return next((key for key in type(self).model_fields if key in SOURCES), self.name)

    def paths(self) -> list[Path]:
        """List the local files whose content decides the scores."""
        return []


class MatrixSettings(SourceSettings):
    matrix: File
    ids: File | None = None

    def paths(self) -> list[Path]:
        beside = [] if self.ids else [p.with_name("ids.txt") for p in local_paths(self.matrix)]
        return [*local_paths(self.matrix, self.ids), *beside]


class HitsSettings(SourceSettings):
    hits: File
    score_column: Annotated[int, Field(ge=3), NUMBER] | None = None

    def paths(self) -> list[Path]:
        return local_paths(self.hits)


class NetworkSettings(SourceSettings):
    network: File

    def paths(self) -> list[Path]:
        return local_paths(self.network)


class EmbeddingSettings(SourceSettings):
    embeddings: Text
    layers: Annotated[list[Count], FILLED, DISTINCT] | None = None
    pooling: Annotated[list[Annotated[str, one_of(POOLINGS)]], FILLED, DISTINCT] | None = None
    dtype: Annotated[str, one_of(DTYPES)] = "auto"

    def paths(self) -> list[Path]:
        return sorted(local_paths(self.embeddings)[0].glob("*.*"))


@dataclass(frozen=True)
class SourceKind:
    code: str  # its Source, as "module:class" in this package
    title: str = ""  # for the report; one with keys goes by the name that its user gives it
    settings: type[SourceSettings] = SourceSettings
    rule: Literal["align", "embed", "search"] = "search"  # whose jobs compute its parts
    job_residues: float = 2e5  # how many are worth a job, unless the rule is "align"
    # The most that its scores can offer. An open source's own `properties` may be fewer.
    properties: tuple[Property, ...] = ("non_negative", "self_scores")
    imported: bool = False  # read whole from a file, and so unknown for any new protein
    optional: bool = False  # whether the model does without it for a protein that it does not know
    homology: bool = True  # whether its scores may define the families of a homology split
    pairwise: bool = True  # whether it gets the paper's SVMs, which take a feature map
    features: tuple[str, ...] = ()  # its default feature maps, if not those that suit any scores
    members: tuple[str, ...] = ()  # methods that it adds to the ensemble and to the evaluation
    all_terms: bool = False  # whether it serves `categories: all`, by hits, vectors or partners


_WITH_EVALUES: tuple[Property, ...] = ("non_negative", "self_scores", "evalues")

SOURCES = {
    "smith_waterman": SourceKind(
        "alignment:Alignment", "Smith-Waterman", rule="align", properties=_WITH_EVALUES
    ),
    "needleman_wunsch": SourceKind(
        "alignment:Alignment",
        "Needleman-Wunsch",
        rule="align",
        properties=("self_scores",),
        features=("cosine",),
    ),
    SEARCH: SourceKind(
        "search:Search",
        "the search's best hits",
        job_residues=3e6,
        properties=_WITH_EVALUES,
        all_terms=True,
    ),
    COMPOSITION: SourceKind(
        "composition:Composition",
        "composition",
        job_residues=1e9,
        homology=False,
        pairwise=False,
        members=("capped_logistic",),
        all_terms=True,
    ),
    "matrix": SourceKind("matrix:Matrix", settings=MatrixSettings, imported=True),
    "hits": SourceKind(
        "hits:ImportedHits", settings=HitsSettings, properties=_WITH_EVALUES, imported=True
    ),
    "embeddings": SourceKind(
        "embeddings:Embeddings",
        settings=EmbeddingSettings,
        rule="embed",
        homology=False,
        features=("cosine",),
        members=("kernel_logistic",),
        all_terms=True,
    ),
    "network": SourceKind(
        "network:Network",
        settings=NetworkSettings,
        job_residues=1e9,
        properties=("partners",),
        imported=True,
        optional=True,
        homology=False,
        pairwise=False,
        members=("partner_vote",),
        all_terms=True,
    ),
}


def source_settings(entry: object) -> SourceSettings:
    """Check an entry of a dataset's `sources`, and return the settings of its kind."""
    if isinstance(entry, SourceSettings):
        return entry
    bare = [name for name, kind in SOURCES.items() if kind.settings is SourceSettings]
    if not isinstance(entry, Mapping):
        if name := next((name for name in bare if name == str(entry).casefold()), None):
            return SourceSettings(name=name)
        others = "Other sources look like {name: esm, embeddings: facebook/esm2_t6_8M_UR50D}."
        raise ValueError(f"{entry!r} is not a source. {suggest(str(entry), bare)} {others}")
    keys = {key: value for key, value in entry.items() if value is not None}
    keyed = [name for name in SOURCES if name not in bare]
    kind = next((name for name in keyed if name in keys), keys.get("name"))
    known = {key for other in SOURCES.values() for key in other.settings.model_fields}
    if unknown := [str(key) for key in keys if key not in known]:
        raise ValueError(f"unknown key {unknown[0]!r}. {suggest(unknown[0], sorted(known))}")
    if not (kind in bare or (kind in keyed and kind in keys)):
        raise ValueError(f"add one of the keys {', '.join(keyed)} to {keys.get('name', '')!r}.")
    section = SOURCES[kind].settings
    if strays := sorted(keys.keys() & known - section.model_fields.keys()):
        remedy = "Remove it, or make it a source of its own."
        raise ValueError(f"`{strays[0]}` does not go with {kind}. {remedy}")
    return section.model_validate(keys)
