"""How methods and numbers are written for a reader."""

import math

from signpair.data.kinds import KINDS, OTHER
from signpair.methods import ALL_SOURCES, METHODS, NO_FEATURES, MethodKey
from signpair.model.results import Neighbour
from signpair.sources import SOURCES

MISSING = "\N{EN DASH}"


def method_name(method: str) -> str:
    return METHODS[method].title if method in METHODS else method


def source_name(source: str) -> str:
    return (SOURCES[source].title if source in SOURCES else "") or source


def aspect_name(aspect: str) -> str:
    """Spell an aspect's name for a sentence.

    >>> aspect_name("molecular_function"), aspect_name("ec"), aspect_name("all")
    ('molecular function', 'EC numbers', 'all terms')
    """
    if aspect in KINDS:
        return KINDS[aspect].title
    names = {"all": "all terms", "go": "GO terms", OTHER: "other labels"}
    return names.get(aspect, aspect.replace("_", " "))


def method_detail(key: MethodKey, *, with_source: bool) -> str:
    """Name a method's features, and its source if that is wanted.

    >>> method_detail(MethodKey("smith_waterman", "log", "conventional"), with_source=True)
    'log features of Smith-Waterman'
    """
    parts = []
    if key.features != NO_FEATURES:
        parts.append(f"{key.features} features")
    if with_source and key.source != ALL_SOURCES:
        parts.append(source_name(key.source))
    return " of ".join(parts)


def evalue_and_links(protein: Neighbour) -> str:
    """Say why a training protein counts: its E-value, and any network or language model.

    >>> [evalue_and_links(Neighbour("P1", "", 30, evalue, link="esm")) for evalue in (1e-5, 40)]
    ['1e-05; by esm', 'by esm']
    """
    parts = []
    if protein.evalue is not None and (protein.evalue < 1 or not protein.link):
        parts.append(f"{protein.evalue:.2g}")
    if protein.link:
        parts.append(f"by {protein.link}")
    return "; ".join(parts)


def capitalised(text: str) -> str:
    """Capitalise the first letter. Unlike str.capitalize, this leaves "SVM" alone."""
    return text[:1].upper() + text[1:]


def counted(count: int, one: str, many: str = "") -> str:
    """Write a number with its noun.

    >>> counted(1, "call"), counted(1200, "category", "categories")
    ('1 call', '1,200 categories')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def rounded_probability(value: float, threshold: float) -> float:
    """Round to three decimals, or to more if three would cross the threshold of a call.

    >>> rounded_probability(0.997476, 0.7), rounded_probability(0.69996, 0.7)
    (0.997, 0.69996)
    """
    return round(value, _decimals(value, threshold, 3))


def percent(share: float, threshold: float = 0) -> str:
    """Write a percentage, with decimals where rounding would mislead.

    >>> percent(0.846), percent(0.698, threshold=0.7), percent(0.997), percent(0.002)
    ('85%', '69.8%', '99.7%', '0.2%')
    """
    marks = threshold, 1, math.ulp(0)  # "100%" must mean all, and "0%" none.
    return number(share, f".{max(_decimals(share, mark, 2) for mark in marks) - 2}%")


def _decimals(value: float, threshold: float, least: int) -> int:
    """Count the decimals at which rounding does not carry the value across the threshold."""
    decimals = least
    while (round(value, decimals) >= threshold) != (value >= threshold):
        decimals += 1
    return decimals


def number(value: float, spec: str = ".3f") -> str:
    return MISSING if math.isnan(value) else format(value, spec)


def signed(value: float) -> str:
    """Write a difference with its sign, unless it rounds to zero.

    >>> signed(0.0123), signed(-0.0001)
    ('+0.012', '0.000')
    """
    return number(value, "+.3f" if round(value, 3) else "z.3f").replace("-", "\N{MINUS SIGN}")


def mean_and_sd(mean: float, sd: float) -> str:
    """Write a mean, with its standard deviation if it has one.

    >>> mean_and_sd(0.7312, 0.009), mean_and_sd(0.7312, math.nan)
    ('0.731 (0.009)', '0.731')
    """
    return number(mean) if math.isnan(sd) else f"{mean:.3f} ({sd:.3f})"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p)
