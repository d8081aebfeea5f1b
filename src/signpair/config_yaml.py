"""A config as it was typed: the faults that loading it would hide, or never come back from."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from signpair.bundle import ROOT
from signpair.errors import InputError
from signpair.files import StrPath

MAX_DEPTH = 30  # no key lies deeper than 7
MAX_VALUES = 10**6  # with each alias written out
MERGE_KEY = "<<"
BUNDLED = {"swissprot": ROOT / "config" / "swissprot.yaml"}
DEFAULT_CONFIG = Path("config/config.yaml")  # The workflow lays any other config over this one.


@dataclass
class _Node:
    anchor: str | None
    keys: dict[str, int] | None = None  # of a mapping, with their lines
    children: int = 0
    values: int = 1
    depth: int = 0

    def take(self, child: "_Node") -> None:
        self.children += 1
        self.values += child.values
        self.depth = max(self.depth, child.depth + 1)


@dataclass
class _Walk:
    """Follows the parser's events, since building the document recurses and expands aliases."""

    origin: str
    open_nodes: list[_Node] = field(default_factory=lambda: [_Node(None)])
    anchors: dict[str | None, _Node] = field(default_factory=dict)
    line: int = 1

    def step(self, event: Any) -> None:
        self.line = event.start_mark.line + 1
        if isinstance(event, yaml.CollectionStartEvent):
            keys: dict[str, int] | None = {} if isinstance(event, yaml.MappingStartEvent) else None
            self.open_nodes.append(_Node(event.anchor, keys, depth=1))
            self._check_size(self.open_nodes[-1])
        elif isinstance(event, yaml.CollectionEndEvent):
            self._close(self.open_nodes.pop())
        elif isinstance(event, yaml.ScalarEvent):
            self._check_key(event.value)
            self._close(_Node(event.anchor))
        elif isinstance(event, yaml.AliasEvent):
            self._close(self._anchored(event.anchor))

    def _close(self, node: _Node) -> None:
        self.anchors[node.anchor] = node
        self.open_nodes[-1].take(node)
        self._check_size(self.open_nodes[-1])

    def _anchored(self, name: str | None) -> _Node:
        if any(node.anchor == name for node in self.open_nodes):
            raise self._error(f"*{name} lies inside &{name}, and so refers to itself. Remove it.")
        if name not in self.anchors:
            raise self._error(f"*{name} has no &{name} above it. If it is text, put it in quotes.")
        return self.anchors[name]

    def _check_key(self, text: str) -> None:
        parent = self.open_nodes[-1]
        if parent.keys is None or parent.children % 2 or text == MERGE_KEY:
            return
        if text in parent.keys:
            fault = f"the key {text!r} is also on line {parent.keys[text]}"
            raise self._error(f"{fault}. Give it once, with all its values.")
        parent.keys[text] = self.line

    def _check_size(self, node: _Node) -> None:
        above = len(self.open_nodes) - 2  # neither the document nor the node itself
        if above + node.depth > MAX_DEPTH:
            fault = f"this is nested more than {MAX_DEPTH} levels deep"
            raise self._error(f"{fault}. Check the brackets and the indentation.")
        if node.values > MAX_VALUES:
            fault = f"with its aliases written out, this has over {MAX_VALUES:,} values"
            raise self._error(f"{fault}. Remove the aliases that repeat others.")

    def _error(self, message: str) -> InputError:
        return InputError(f"{self.origin}, line {self.line}: {message}")


def config_files(config: StrPath) -> list[Path]:
    """List the files that make up a config, with the one that has the last word at the end."""
    if config in BUNDLED:
        return [BUNDLED[str(config)]]
    path = Path(config)
    if not path.exists() or path.is_dir():
        raise InputError(f"{config}: no such file. Give a config file, or the word swissprot.")
    has_base = DEFAULT_CONFIG.is_file() and not DEFAULT_CONFIG.samefile(path)
    return [DEFAULT_CONFIG, path] if has_base else [path]


def read_files(paths: Iterable[Path]) -> dict[str, Any]:
    """Load configs and lay each over the last. Snakemake's own functions do both."""
    # Snakemake is slow to import, and only a config file needs it.
    from snakemake.common.configfile import load_configfile
    from snakemake.exceptions import WorkflowError
    from snakemake.utils import update_config

    merged: dict[str, Any] = {}
    for path in paths:
        check_file(str(path))
        try:
            update_config(merged, load_configfile(path))
        except (WorkflowError, ValueError) as error:
            advice = "config/README.md has an example."
            raise InputError(f"{path}: {str(error).rstrip('.')}. {advice}") from None
    return merged


def check_file(path: str) -> None:
    if not Path(path).is_file():  # a pipe cannot be read twice
        return
    try:
        text = Path(path).read_text(encoding="utf-8")
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text. Save it as that.") from None
    is_json = re.match(r"\s*\{", text)  # which may have tabs between its values, unlike YAML
    _check_text(text.replace("\t", " ") if is_json else text, path)


def with_arguments(config: Mapping[str, Any], arguments: Iterable[str]) -> Any:
    """Restore the types in the `key=value` of --config, which Snakemake has laid over the config.

    All that is nested in them arrives as text. The settings read numbers and truth values from
    text, and a label such as 01 is best left so. That leaves nulls, and columns by number.
    """
    for argument in arguments:
        key, _, text = argument.partition("=")
        if key not in config:  # it is for a workflow that has this one as a module
            continue
        _check_text(text, f"--config {key}")
        with suppress(yaml.YAMLError, ValueError):  # such as a date that there is not
            config = _retyped(config, {key: yaml.safe_load(text)}, ())
    return config


def _check_text(text: str, origin: str) -> None:
    walk = _Walk(origin)
    try:
        for event in yaml.parse(text, yaml.SafeLoader):
            walk.step(event)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(
            f"{origin}, line {mark.line + 1 if mark else walk.line}: is not valid YAML "
            f"({problem}). Check the brackets and quotes, and indent with spaces."
        ) from None


def _retyped(value: Any, typed: Any, keys: tuple[str, ...]) -> Any:
    if isinstance(value, Mapping) and isinstance(typed, Mapping):
        return {k: _retyped(v, typed[k], (*keys, k)) if k in typed else v for k, v in value.items()}
    if isinstance(value, list) and isinstance(typed, list) and len(value) == len(typed):
        return [_retyped(*pair, keys) for pair in zip(value, typed, strict=True)]
    is_null = typed is None and value in ("", "~", "null", "Null", "NULL")
    is_column = keys[-2:] in (("columns", "protein"), ("columns", "label")) and value == str(typed)
    return typed if is_null or is_column else value
