"""The config, checked against its closed schema and completed with defaults."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from signpair.bundle import SCHEMA
from signpair.errors import InputError, suggest
from signpair.sources import ALIGNERS, IMPORTED, KEYS_OF_KIND, kind_of, sources_of
from signpair.variants import ALL

_TYPE_WORDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "keys with values",
    "string": "text",
}
_BOUND_WORDS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "above",
    "exclusiveMaximum": "below",
}


def check_config(config: Mapping[str, Any], origin: str = "config") -> dict[str, Any]:
    """A completed copy in which every source is a mapping. All faults are reported at once."""
    schema = yaml.safe_load(SCHEMA.read_text())
    completed: dict[str, Any] = _complete(config, schema, schema["$defs"])
    errors = Draft202012Validator(schema).iter_errors(completed)
    faults = [f"{_place(error.absolute_path)}: {_explain(error)}" for error in errors]
    if not faults:
        for dataset in completed["datasets"]:
            given = dataset["sources"]
            dataset["sources"] = [{"name": s} if isinstance(s, str) else s for s in given]
        faults = list(_conflicts(completed))
    if faults:
        raise InputError("\n".join(f"{origin}, {fault}" for fault in faults))
    return completed


def slug(name: str) -> str:
    """A name as a file name: inside its folder, and safe on any command line.

    >>> slug("../E. coli K-12")
    'E._coli_K-12'
    """
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", name).strip("._-")[:100] or "unnamed"


def _complete(value: Any, schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> Any:
    """Fill in defaults, and undo what YAML does to `1e-3`. A key with no value counts as absent."""
    schema = definitions[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    if isinstance(value, Mapping):
        known = schema.get("properties", {})
        defaults = {key: rule["default"] for key, rule in known.items() if "default" in rule}
        given = {str(key): v for key, v in value.items() if v is not None or key not in known}
        filled = defaults | given
        # In the schema's order, since Snakemake would take moved keys for changed settings.
        keys = (key for key in known | filled if key in filled)
        return {key: _complete(filled[key], known.get(key, {}), definitions) for key in keys}
    if isinstance(value, list):
        return [_complete(item, schema.get("items", {}), definitions) for item in value]
    if schema.get("type") in ("number", "integer") and isinstance(value, str | float):
        return _number(value)
    spellings = {choice.casefold(): choice for choice in schema.get("enum", [])}
    return spellings.get(value.casefold(), value) if isinstance(value, str) else value


def _number(value: str | float) -> str | float:
    with suppress(ValueError):
        if math.isfinite(number := float(value)):
            return int(number) if number.is_integer() else number
    return str(value)


def _place(path: Iterable[str | int]) -> str:
    steps = (f"entry {step + 1}" if isinstance(step, int) else step for step in path)
    return " > ".join(steps) or "top level"


def _explain(error: ValidationError) -> str:
    value: Any = error.instance
    rule: Any = error.validator_value
    match error.validator:
        case "additionalProperties":
            known = error.schema["properties"]  # type: ignore[index]
            unknown = (key for key in value if key not in known)
            return " ".join(f"unknown key {key!r}. {suggest(key, known)}" for key in unknown)
        case "enum" if "sources" in error.absolute_path:
            others = "Other sources look like {name: esm, embeddings: facebook/esm2_t6_8M_UR50D}."
            return f"{value!r} is not an alignment. {suggest(value, rule)} {others}"
        case "enum":
            return f"{value!r} is not a choice here. {suggest(str(value), rule)}"
        case "type":
            return _wrong_type(value, [rule] if isinstance(rule, str) else rule)
        case "required":
            return f"{error.message}. Add it."
        case "minItems" | "minLength":
            return "this is empty. Fill it in, or remove the key."
        case "uniqueItems":
            return f"{value} repeats an entry. Give each once."
    return f"{value!r} must be {_BOUND_WORDS[str(error.validator)]} {rule}."


def _wrong_type(value: Any, types: Sequence[str]) -> str:
    if "string" in types and not isinstance(value, list | dict | None):
        return f'YAML did not read {value} as text. Put it in quotes as you mean it, like "01".'
    return f"{value!r} must be {' or '.join(_TYPE_WORDS[name] for name in types)}."


def _conflicts(config: Mapping[str, Any]) -> Iterator[str]:
    yield from _name_clashes("datasets", [dataset["name"] for dataset in config["datasets"]])
    kinds: dict[str, set[str]] = defaultdict(set)
    for number, dataset in enumerate(config["datasets"]):
        yield from _source_conflicts(_place(["datasets", number]), dataset)
        for source in dataset["sources"]:
            kinds[slug(source["name"])].add(kind_of(source))
    for name, found in kinds.items():
        if "embeddings" in found and len(found) > 1:
            yield f"datasets: the source {name!r} is embeddings and another kind. Rename one."


def _source_conflicts(place: str, dataset: Mapping[str, Any]) -> Iterator[str]:
    yield from _name_clashes(f"{place} > sources", [s["name"] for s in dataset["sources"]])
    for source in dataset["sources"]:
        if fault := _source_fault(source):
            yield f"{place} > sources > {source['name']}: {fault}"
    if "sequences" not in dataset and sources_of(dataset, "matrix") != dataset["sources"]:
        yield f"{place}: add `sequences`, or give only ready matrices under `sources`."
    if dataset["queries"] and (imported := sources_of(dataset, *IMPORTED)):
        yield (
            f"{place} > queries: the source {imported[0]['name']!r} has no scores for them. "
            "Put them in the dataset and in that file: proteins without a label get predictions."
        )


def _source_fault(source: Mapping[str, Any]) -> str | None:
    kind = kind_of(source)
    if not (source.keys() & KEYS_OF_KIND.keys() or kind in ALIGNERS):
        return f"add one of the keys {', '.join(KEYS_OF_KIND)}."
    if strays := sorted(source.keys() - {"name", kind, *KEYS_OF_KIND.get(kind, ())}):
        return f"`{strays[0]}` does not go with {kind}. Remove it, or make it a source of its own."
    if kind in KEYS_OF_KIND and slug(source["name"]).casefold().split(".")[0] in (*ALIGNERS, ALL):
        return "this name is reserved. Choose another."
    return None


def _name_clashes(place: str, names: Sequence[str]) -> Iterator[str]:
    seen: dict[str, str] = {}
    for name in names:
        if (file := slug(name).casefold()) in seen:
            yield f"{place}: {seen[file]!r} and {name!r} would share a file name. Rename one."
        seen[file] = name
