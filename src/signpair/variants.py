"""Which combinations of source, feature map and method a dataset gets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from signpair.errors import InputError


class Variant(NamedTuple):
    source: str
    features: str
    method: str


class Traits(NamedTuple):
    """What a source's scores allow."""

    non_negative: bool
    self_scores: bool
    evalues: bool


ALIGNED = "smith_waterman"  # the source that is computed here; any other is a ready matrix
ENSEMBLE = Variant("all", "none", "ensemble")
PAIRWISE_METHODS = ("conventional", "sign_constrained")
MEMBER_METHODS = ("sign_constrained", "vote")
DEFAULT_METHODS = (*PAIRWISE_METHODS, "vote", "best_hit", "ensemble")

# Each brackets the best lambda n on yeast. The scale of `identity` is the user's, so it is wide.
DEFAULT_GRIDS = {
    "log": (30, 10, 3, 1, 0.3, 0.1),
    "cosine": (10, 3, 1, 0.3, 0.1, 0.03),
    "identity": (1e4, 1e3, 100, 10, 1, 0.1, 0.01),
}

# A feature map or method -> the trait that it needs, and that need in words.
NEEDS = {
    "log": ("non_negative", "scores of 0 or more"),
    "cosine": ("self_scores", "a positive score for each protein against itself"),
    "vote": ("evalues", "Smith-Waterman scores with gap costs high enough for E-values"),
    "best_hit": ("evalues", "Smith-Waterman scores with gap costs high enough for E-values"),
}


def choose_variants(
    sources: Mapping[str, Traits], features: Sequence[str] | None, methods: Sequence[str] | None
) -> tuple[list[Variant], list[Variant]]:
    """The variants to evaluate, and the members of the ensemble.

    Defaults adapt to each source. A choice that suits none of the sources is an error.
    """
    for key, names in {"features": features, "methods": methods}.items():
        for name in names or ():
            _require_a_source(key, name, sources)
    methods = methods or DEFAULT_METHODS
    evaluated = list(_variants(sources, features, [m for m in methods if m != "ensemble"]))
    members = list(_variants(sources, features, MEMBER_METHODS))
    return evaluated + [ENSEMBLE] * ("ensemble" in methods), members


def lambda_grid(evaluation: Mapping[str, Any], features: str) -> list[float]:
    """From strong to weak, the order of warm starts. Empty for a method without a feature map."""
    if features == "none":
        return []
    given = evaluation.get("lambda_n")
    grid = given.get(features) if isinstance(given, Mapping) else given
    return sorted(map(float, set(grid or DEFAULT_GRIDS[features])), reverse=True)


def _suits(name: str, traits: Traits) -> bool:
    return name not in NEEDS or bool(getattr(traits, NEEDS[name][0]))


def _require_a_source(key: str, name: str, sources: Mapping[str, Traits]) -> None:
    if not any(_suits(name, traits) for traits in sources.values()):
        raise InputError(
            f"Config, {key}: {name!r} needs {NEEDS[name][1]}, which {', '.join(map(repr, sources))}"
            f" does not have. Remove it, or leave `{key}` out to get what suits each source."
        )


def _feature_maps(traits: Traits, chosen: Sequence[str] | None) -> list[str]:
    usual = ("log", "cosine") if traits.non_negative else ("identity",)
    return [name for name in chosen or usual if _suits(name, traits)]


def _variants(
    sources: Mapping[str, Traits], features: Sequence[str] | None, methods: Sequence[str]
) -> Iterator[Variant]:
    for source, traits in sources.items():
        if not (maps := _feature_maps(traits, features)):
            raise InputError(f"Config, features: none suits source {source!r}. Add `identity`.")
        yield from (Variant(source, f, m) for f in maps for m in methods if m in PAIRWISE_METHODS)
        for method in methods:
            if method not in PAIRWISE_METHODS and _suits(method, traits):
                yield Variant(source, "none", method)
