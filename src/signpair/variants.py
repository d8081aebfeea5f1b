"""Which combinations of source, feature map and method a dataset gets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from signpair.errors import InputError
from signpair.sources import Traits


class Variant(NamedTuple):
    source: str
    features: str
    method: str


ALL = "all"  # the source of a method that combines sources
ENSEMBLE = Variant(ALL, "none", "ensemble")
PAIRWISE_METHODS = ("conventional", "sign_constrained")
REPAIR_METHODS = ("denoise", "flip", "shift")
KERNEL_METHODS = (*REPAIR_METHODS, "kernel_ridge", "kernel_logistic")
LEARNING_METHODS = ("eskl", "emkl", "rekl")
DECOMPOSING_METHODS = ("eskl", "emkl")  # an eigendecomposition in every step
SOLVED_METHODS = (*PAIRWISE_METHODS, "kernel_logistic")  # those that the `solver` settings reach
DEFAULT_METHODS = (*PAIRWISE_METHODS, "vote", "best_hit")
MEMBER_METHODS = ("sign_constrained", "vote")
EMBEDDING_METHODS = ("kernel_logistic",)  # which embeddings add to both lists above

# Each brackets the best lambda n on yeast. The scale of `identity` is the user's, so it is wide.
DEFAULT_GRIDS = {
    "log": (30, 10, 3, 1, 0.3, 0.1),
    "cosine": (10, 3, 1, 0.3, 0.1, 0.03),
    "identity": (1e4, 1e3, 100, 10, 1, 0.1, 0.01),
    "kernel": (10, 3, 1, 0.3, 0.1),
    "kernel_logistic": (1, 0.3, 0.1, 0.03),
    "kernel_learning": (10, 1, 0.1),
}

# The grid of each tuned method that has no feature map to name one.
GRID_KEYS = {
    **dict.fromkeys((*REPAIR_METHODS, "kernel_ridge"), "kernel"),
    "kernel_logistic": "kernel_logistic",
    **dict.fromkeys(LEARNING_METHODS, "kernel_learning"),
}

# A feature map or method -> the trait that it needs, and that need in words.
NEEDS = {
    "log": ("non_negative", "scores of 0 or more"),
    **dict.fromkeys(
        ("cosine", *KERNEL_METHODS, *LEARNING_METHODS),
        ("self_scores", "a positive score for each protein against itself"),
    ),
    **dict.fromkeys(
        ("vote", "best_hit"),
        ("evalues", "search hits, or Smith-Waterman scores with gap costs that have E-values"),
    ),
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
    combining = [m for m in (*LEARNING_METHODS, "ensemble") if m in (methods or ["ensemble"])]
    evaluated: list[Variant] = []
    members: list[Variant] = []
    for source, traits in sources.items():
        extra = EMBEDDING_METHODS if traits.kind == "embeddings" else ()
        own = [m for m in methods or (*DEFAULT_METHODS, *extra) if m not in combining]
        evaluated += _variants(source, traits, features, own)
        members += _variants(source, traits, features, [*MEMBER_METHODS, *extra])
    return evaluated + [Variant(ALL, "none", method) for method in combining], members


def lambda_grid(evaluation: Mapping[str, Any], features: str, method: str) -> list[float]:
    """From strong to weak, the order of warm starts. Empty for a method with nothing to tune."""
    key = GRID_KEYS.get(method, features)
    if key not in DEFAULT_GRIDS:
        return []
    given = evaluation.get("lambda_n")
    grid = given.get(key) if isinstance(given, Mapping) else given
    return sorted(map(float, set(grid or DEFAULT_GRIDS[key])), reverse=True)


def _suits(name: str, traits: Traits) -> bool:
    return name not in NEEDS or bool(getattr(traits, NEEDS[name][0]))


def _require_a_source(key: str, name: str, sources: Mapping[str, Traits]) -> None:
    if not any(_suits(name, traits) for traits in sources.values()):
        raise InputError(
            f"Config, {key}: {name!r} needs {NEEDS[name][1]}, which {', '.join(map(repr, sources))}"
            f" does not have. Remove it, or leave `{key}` out to get what suits each source."
        )


def _usual_maps(traits: Traits) -> Sequence[str]:
    if traits.kind in ("needleman_wunsch", "embeddings"):
        return ["cosine"]
    return ["log", "cosine"] if traits.non_negative else ["identity"]


def _variants(
    source: str, traits: Traits, features: Sequence[str] | None, methods: Sequence[str]
) -> Iterator[Variant]:
    if not (maps := [name for name in features or _usual_maps(traits) if _suits(name, traits)]):
        remedy = f"Add `{_usual_maps(traits)[0]}`."
        raise InputError(f"Config, features: none suits source {source!r}. {remedy}")
    yield from (Variant(source, f, m) for f in maps for m in methods if m in PAIRWISE_METHODS)
    for method in methods:
        if method not in PAIRWISE_METHODS and _suits(method, traits):
            yield Variant(source, "none", method)
