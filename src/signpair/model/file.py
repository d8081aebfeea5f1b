"""The model as one file, an archive. docs/model-file.md describes it.

Users keep these files, so every later release must read each format, and the names of the fields
that are stored must not change. A new kind of source or member needs no new format: a release that
does not know the kind says so.
"""

import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from signpair import __version__, archive
from signpair.chosen.per_term import Member, PerTerm
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import Taxonomy
from signpair.errors import InputError, MismatchError, require
from signpair.files import StrPath
from signpair.methods import FEATURE_MAPS, METHODS, NO_FEATURES, MethodKey
from signpair.model.classifier import Classifier
from signpair.model.combine import Ensemble
from signpair.model.format_1 import from_format_1
from signpair.model.model import Model
from signpair.sources import SOURCES
from signpair.sources.source import source_from

FORMAT_VERSION = 2
DOCUMENT = "signpair-model.json"

# What zipfile, json, numpy and pydantic raise on bytes that were altered.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


class _TooNewError(Exception):
    """Names what this release does not know."""


def save_model(model: Model, path: StrPath) -> None:
    sources = [
        {"name": name, "fields": archive.fields_of(source) | {"reference": None}}
        for name, source in model.sources.items()
    ]
    head = {"format_version": FORMAT_VERSION, "written_by": f"signpair {__version__}"}
    archive.save(head | archive.fields_of(model) | {"sources": sources}, path, DOCUMENT)


def load_model(path: StrPath) -> Model:
    """Open a model that this or any earlier release saved. It is checked as a whole."""
    with Path(path).open("rb") as stream:
        head = stream.read(100)
        try:
            with zipfile.ZipFile(stream) as file:
                model = _model(_current(file))
            model.check()
        except _TooNewError as error:
            advice = f"which signpair {__version__} does not know. Upgrade signpair."
            raise InputError(f"{path}: the model has {error}, {advice}") from None
        except _DAMAGE as error:
            raise InputError(f"{path} {_fault(head, error)}") from error
    return model


def member_from(plain: dict[str, Any]) -> Member:
    key = archive.typed(MethodKey, plain["key"])
    _require_known(key.method, METHODS, "a member of kind")
    _require_known(key.features, [*FEATURE_MAPS, NO_FEATURES], "the feature map")
    kind = METHODS[key.method].predictor()
    return Member(key, [archive.typed(kind, fields) for fields in plain["predictors"]])


def _current(file: zipfile.ZipFile) -> Any:
    """The document, in the layout of the current format."""
    plain = archive.read_document(file, DOCUMENT)
    if (version := plain["format_version"]) > FORMAT_VERSION:
        raise _TooNewError(f"format version {version}")
    require(version in (1, FORMAT_VERSION), f"there is no format {version}")
    return from_format_1(plain, file) if version == 1 else plain


def _model(plain: dict[str, Any]) -> Model:
    reference, sources = archive.typed(Proteins, plain["reference"]), {}
    for source in plain["sources"]:
        _require_known(source["fields"]["kind"], SOURCES, "a source of kind")
        require(source["name"] not in sources, "a source is repeated")
        sources[source["name"]] = source_from(source["fields"] | {"reference": reference})
    return Model(
        reference,
        archive.typed(Labels, plain["labels"]),
        sources,
        _classifier(plain["classifier"]),
        archive.typed(float, plain["precision"]),
        dict(plain["settings"]),
        None if plain["taxonomy"] is None else archive.typed(Taxonomy, plain["taxonomy"]),
    )


def _classifier(plain: dict[str, Any]) -> Classifier:
    if "combiners" in plain:
        from signpair.all_terms.classifier import AllTerms

        return archive.typed(AllTerms, plain)
    members = [member_from(member) for member in plain["members"]]
    by_case = archive.typed(list[list[Ensemble]], plain["by_case"])
    return PerTerm(members, archive.typed(list[Ensemble], plain["ensembles"]), by_case)


def _require_known(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        raise _TooNewError(f"{what} {name!r}")


def _fault(head: bytes, error: Exception) -> str:
    # The document comes first, so even a model that is cut off shows its name.
    if DOCUMENT.encode() not in head:
        return "is not a signpair model. Make one with `signpair train`, or with the workflow."
    detail = f" ({error})" if isinstance(error, MismatchError) else ""
    return f"is cut off or damaged{detail}. Copy it again, or train it again."
