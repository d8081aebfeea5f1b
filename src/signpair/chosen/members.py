"""Which methods a dataset's sources get: those that are evaluated, and the ensemble's members."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from signpair.config import Config
from signpair.errors import InputError
from signpair.methods import (
    ALL_SOURCES,
    ENSEMBLE,
    FEATURE_MAPS,
    GRIDS,
    METHODS,
    NO_FEATURES,
    MethodKey,
)
from signpair.methods.options import Options
from signpair.registry import Property
from signpair.sources import SOURCES, MatrixSettings, SourceSettings

_IN_WORDS: dict[Property, str] = {
    "non_negative": "scores of 0 or more",
    "self_scores": "a positive score for each protein against itself",
    "evalues": "search hits, or Smith-Waterman scores with gap costs that have E-values",
    "partners": "a network",
}


@dataclass(frozen=True)
class Capabilities:
    """What one source's scores allow."""

    name: str
    kind: str
    properties: list[Property]

    def meets(self, need: Property | None) -> bool:
        return need is None or need in self.properties


def choose_members(
    sources: Sequence[Capabilities], features: Sequence[str] | None
) -> list[MethodKey]:
    _require_a_source("features", {name: FEATURE_MAPS[name] for name in features or ()}, sources)
    members = [name for name, method in METHODS.items() if method.member]
    return [
        key
        for source in sources
        for key in _keys(source, features, [*members, *SOURCES[source.kind].members])
    ]


def choose_evaluated(
    sources: Sequence[Capabilities], features: Sequence[str] | None, methods: Sequence[str] | None
) -> list[MethodKey]:
    """Defaults adapt to each source. A choice that suits none of the sources is an error."""
    chosen = [name for name in methods or () if name in METHODS]
    _require_a_source("methods", {name: METHODS[name].needs for name in chosen}, sources)
    defaults = [name for name, method in METHODS.items() if method.by_default]
    keys: list[MethodKey] = []
    for source in sources:
        names = chosen if methods else [*defaults, *SOURCES[source.kind].members]
        keys += _keys(source, features, [name for name in names if not METHODS[name].learns_kernel])
    together = [name for name in METHODS if name in chosen and METHODS[name].learns_kernel]
    keys += [MethodKey(ALL_SOURCES, NO_FEATURES, name) for name in together]
    if not methods or ENSEMBLE.method in methods:
        keys.append(ENSEMBLE)
    if not keys:
        raise InputError(
            "Config, methods: composition and networks get no SVM-pairwise. Add smith_waterman to "
            "`sources`, or ensemble to `methods`."
        )
    return keys


def possible_members(
    sources: Sequence[SourceSettings], features: Sequence[str] | None
) -> list[MethodKey]:
    """Return the members that the sources may get, before any of them has been opened."""
    keys = choose_members(_best_capabilities(sources), features)
    return keys if features else _with_identity(keys, sources)


def possible_evaluated(
    sources: Sequence[SourceSettings], features: Sequence[str] | None, methods: Sequence[str] | None
) -> list[MethodKey]:
    """Return the methods that may be evaluated, before any source has been opened."""
    keys = choose_evaluated(_best_capabilities(sources), features, methods)
    return keys if features else _with_identity(keys, sources)


def suited_sources(
    key: MethodKey, sources: Sequence[Capabilities], features: Sequence[str] | None
) -> list[str]:
    """Return the sources that a fit reads. There are none if it was only a possible fit."""
    return [
        source.name
        for source in sources
        if source.meets(METHODS[key.method].needs)
        and key.features in (NO_FEATURES, *_usable_maps(source, features))
    ]


def _best_capabilities(sources: Sequence[SourceSettings]) -> list[Capabilities]:
    return [Capabilities(s.name, s.kind, list(SOURCES[s.kind].properties)) for s in sources]


def _with_identity(keys: list[MethodKey], sources: Sequence[SourceSettings]) -> list[MethodKey]:
    """A ready matrix that turns out to have negative scores gets `identity` in place of `log`."""
    matrices = {source.name for source in sources if isinstance(source, MatrixSettings)}
    widened = []
    for key in keys:
        widened.append(key)
        if key.source in matrices and key.features == "log":
            widened.append(key._replace(features="identity"))
    return widened


def family_source(sources: Sequence[Capabilities]) -> str:
    """Name the source that defines homology: the first with E-values, or else with self-scores."""
    able = [o for o in sources if o.meets("self_scores") and SOURCES[o.kind].homology]
    if not able:
        raise InputError(
            "Config, evaluation > split: `homology` needs alignments, hits, or a matrix with a "
            "positive diagonal. Add smith_waterman to `sources`, or use `random`."
        )
    return min(able, key=lambda source: not source.meets("evalues")).name


def options_for(key: MethodKey, config: Config) -> Options:
    """Keep only the settings that the method uses, so that no other setting makes it fit again."""
    method = METHODS[key.method]
    options = Options(key.method, key.features, _grid(method.grid or key.features, config))
    if method.uses_solver:
        options = replace(options, solver=config.solver, seed=config.evaluation.seed)
    if method.learns_kernel:
        options = replace(options, kernel_learning=config.kernel_learning)
    return options


def _grid(name: str, config: Config) -> tuple[float, ...]:
    if name not in GRIDS:
        return ()
    setting = config.evaluation.lambda_n
    grid = setting.get(name) if isinstance(setting, Mapping) else setting
    return tuple(sorted(map(float, set(grid or GRIDS[name])), reverse=True))


def _require_a_source(
    key: str, needs: Mapping[str, Property | None], sources: Sequence[Capabilities]
) -> None:
    for name, need in needs.items():
        if need and not any(source.meets(need) for source in sources):
            names = ", ".join(repr(source.name) for source in sources)
            raise InputError(
                f"Config, {key}: {name!r} needs {_IN_WORDS[need]}, which {names} does not have. "
                f"Remove it, or leave `{key}` out to get what suits each source."
            )


def _usual_maps(source: Capabilities) -> Sequence[str]:
    general = ["log", "cosine"] if source.meets("non_negative") else ["identity"]
    return SOURCES[source.kind].features or general


def _usable_maps(source: Capabilities, features: Sequence[str] | None) -> list[str]:
    return [name for name in features or _usual_maps(source) if source.meets(FEATURE_MAPS[name])]


def _maps(source: Capabilities, features: Sequence[str] | None) -> list[str]:
    if maps := _usable_maps(source, features):
        return maps
    remedy = f"Add `{_usual_maps(source)[0]}`."
    raise InputError(f"Config, features: none suits source {source.name!r}. {remedy}")


def _keys(
    source: Capabilities, features: Sequence[str] | None, methods: Sequence[str]
) -> Iterator[MethodKey]:
    suited = [name for name in methods if source.meets(METHODS[name].needs)]
    for name in _maps(source, features) if SOURCES[source.kind].pairwise else ():
        yield from (MethodKey(source.name, name, m) for m in suited if METHODS[m].has_features)
    yield from (
        MethodKey(source.name, NO_FEATURES, m) for m in suited if not METHODS[m].has_features
    )
