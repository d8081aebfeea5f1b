"""From a file to a model that has been checked as a whole."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

from signpair import archive
from signpair.all_terms.classifier import AllTerms
from signpair.api.model import Model
from signpair.chosen.per_term import PerTerm
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import Taxonomy
from signpair.errors import (
    InputError,
    MismatchError,
    TooNewError,
    is_out_of_memory,
    require,
    require_known,
)
from signpair.files import StrPath
from signpair.loading.format_1 import from_format_1
from signpair.loading.format_2 import from_format_2
from signpair.model.clades import CladeRule
from signpair.model.classifier import Classifier
from signpair.model.file import DOCUMENT, FORMAT_VERSION
from signpair.naming.namer import Namer
from signpair.sources import SOURCES
from signpair.sources.source import source_from
from signpair.version import __version__

CLASSIFIERS: dict[str, type[Classifier]] = {PerTerm.kind: PerTerm, AllTerms.kind: AllTerms}

# What zipfile, json, numpy and pydantic raise on bytes that were altered.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


def load_model(path: StrPath) -> Model:
    """Open a model that this or any earlier release saved. It is checked as a whole."""
    with Path(path).open("rb") as stream:
        head = stream.read(100)
        try:
            with zipfile.ZipFile(stream) as file:
                model = _model(_current(file))
            model.check()
        except TooNewError as error:
            advice = f"which signpair {__version__} does not know. Upgrade signpair."
            raise InputError(f"{path}: the model has {error}, {advice}") from None
        except _DAMAGE as error:
            if is_out_of_memory(error):
                raise MemoryError from error
            raise InputError(f"{path} {_fault(head, error)}") from error
    return model


def _current(file: zipfile.ZipFile) -> Any:
    """Read the document, and rearrange it as the current format."""
    plain = archive.read_document(file, DOCUMENT)
    if (version := plain["format_version"]) > FORMAT_VERSION:
        raise TooNewError(f"format version {version}")
    require(version in (1, 2, FORMAT_VERSION), f"there is no format {version}")
    if version == 1:
        plain = from_format_1(plain, file)
    return from_format_2(plain) if version <= 2 else plain


def _model(plain: dict[str, Any]) -> Model:
    reference, sources = archive.typed(Proteins, plain["reference"]), {}
    for source in plain["sources"]:
        require_known(source["fields"]["kind"], SOURCES, "a source of kind")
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
        archive.typed(CladeRule, plain["clade_rule"]),
        None if plain.get("namer") is None else archive.typed(Namer, plain["namer"]),
    )


def _classifier(plain: dict[str, Any]) -> Classifier:
    require_known(plain["kind"], CLASSIFIERS, "a classifier of kind")
    return CLASSIFIERS[plain["kind"]].from_saved(plain)


def _fault(head: bytes, error: Exception) -> str:
    # The document comes first, so even a model that is cut off shows its name.
    if DOCUMENT.encode() not in head:
        return "is not a signpair model. Make one with `signpair train`, or with the workflow."
    detail = f" ({error})" if isinstance(error, MismatchError) else ""
    return f"is cut off or damaged{detail}. Copy it again, or train it again."
