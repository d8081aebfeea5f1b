"""One name for a protein whose regions belong to different families."""

from collections.abc import Sequence

from signpair.naming.families import core_of
from signpair.naming.kingdoms import split_location
from signpair.naming.namer import Naming
from signpair.naming.wording import LONGEST, PUTATIVE
from signpair.naming.words import words_of


def join_names(regions: Sequence[Naming]) -> Naming:
    """Join the names of a protein's regions, which come in their order along it.

    The probability is that of the least sure name. No region's gene symbol is kept, since it would
    stand for only a part of the gene.

    >>> regions = [Naming("enolase", 0.9), Naming("triosephosphate isomerase", 0.8)]
    >>> join_names(regions).product
    'bifunctional enolase/triosephosphate isomerase'
    """
    named = _distinct([region for region in regions if region.product_probability is not None])
    if len(named) < 2:
        return named[0] if named else Naming()
    start = "bifunctional " if len(named) == 2 else "multifunctional "
    parts = [_part(region.product) for region in named]
    cores = [core_of(part) for part in parts]
    forms = parts, cores, [_last_words(core) for core in cores]
    is_family = any(region.is_family for region in named)
    end = " family protein" if is_family else ""
    products = (_joined(form, start, end) for form in forms)
    return Naming(
        next((name for name in products if len(name) <= LONGEST), start + "fusion protein"),
        min(region.product_probability or 0 for region in named),
        ec=sorted({number for region in named for number in region.ec}),
        supporters=[hit for region in named for hit in region.supporters],
        is_family=is_family,
    )


def _joined(parts: list[str], start: str, end: str) -> str:
    """Two subunits of one enzyme have the same name once it is shortened.

    >>> _joined(["succinate--CoA ligase", "succinate--CoA ligase"], "bifunctional ", "")
    'succinate--CoA ligase fusion protein'
    """
    text = "/".join(dict.fromkeys(parts))
    if len(set(parts)) == 1:
        return f"{text.removesuffix(' protein')} fusion protein"
    return start + (text.removesuffix(" protein") + end if end else text)


def _last_words(name: str) -> str:
    """Return the shortest ending that says something.

    >>> _last_words("sugar kinase"), _last_words("vegetative incompatibility protein")
    ('kinase', 'incompatibility protein')
    """
    words = name.split()
    endings = (" ".join(words[start:]) for start in reversed(range(len(words))))
    return next(filter(words_of, endings), name)


def _distinct(regions: Sequence[Naming]) -> list[Naming]:
    """Drop each region whose name says no more than another's, as those of a repeat do."""
    kept: dict[int, frozenset[str]] = {}
    words = [words_of(region.product) for region in regions]
    for place in sorted(range(len(regions)), key=lambda place: -len(words[place])):
        if not any(words[place] <= other for other in kept.values()):
            kept[place] = words[place]
    return [regions[place] for place in sorted(kept)]


def _part(product: str) -> str:
    name, _ = split_location(product.removeprefix(PUTATIVE).removesuffix(" family protein"))
    return name.replace("bifunctional ", "").replace("multifunctional ", "")
