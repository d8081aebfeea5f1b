"""Keeping a protein's name and its EC numbers from contradicting each other."""

from collections.abc import Callable, Collection, Iterable

from signpair.naming.families import is_member
from signpair.naming.voters import Voters
from signpair.naming.words import words_of

# From a reference protein to its EC numbers, with all the classes above them.
NumbersOf = Callable[[int], Collection[str]]

CLASSES = {
    "1": "oxidoreductase",
    "2": "transferase",
    "3": "hydrolase",
    "4": "lyase",
    "5": "isomerase",
    "6": "ligase",
    "7": "translocase",
}


def is_complete(number: str) -> bool:
    return not number.endswith("-")


def numbers_that_suit(
    name: str, calls: Iterable[str], voters: Voters, numbers_of: NumbersOf
) -> list[str]:
    """Keep the calls that some hit of this name has. A longer or shorter form of it counts too.

    The classes above a call are calls too, so dropping 2.7.1.1 may leave 2.7.1.-.
    """
    words, wanted, known = words_of(name), set(calls), set[str]()
    for voter, other in voters.named:
        if wanted <= known:
            break
        if words <= other.words or other.stem_words <= words or is_member(other, words):
            known.update(numbers_of(voter.protein))
    return sorted(wanted & known)
