"""How far two names agree: the F-score over their sets of words, as AHRD measures it."""

import re

Words = frozenset[str]

RIGHT = 0.5  # a name is right if it agrees this far with the true one

_WORD = re.compile(r"[a-z0-9]+")
_EMPTY = frozenset(
    {"protein", "family", "domain", "containing", "homolog", "like", "fragment", "fragments"}
    | {"putative", "probable", "uncharacterized", "hypothetical"}
)


def words_of(name: str) -> Words:
    """Return the words that say something, in lower case."""
    return frozenset(_WORD.findall(name.lower())) - _EMPTY


def agreement(first: Words, second: Words) -> float:
    """
    >>> agreement(words_of("Putative alanine racemase"), words_of("glutamate racemase"))
    0.5
    """
    return 2 * len(first & second) / max(len(first) + len(second), 1)
