"""A reference protein's name, split into what every homologue shares and what may differ."""

import re
from functools import lru_cache
from typing import NamedTuple

from signpair.naming.kingdoms import split_location
from signpair.naming.wording import PUTATIVE, tidy
from signpair.naming.words import Words, words_of

_NUMBER = re.compile(
    r"(?: member)?(?: |(?<=[a-z]{4})-)\d{1,2}(?:[A-Za-z]\d{0,2}|[.-]\d{1,2})?$"  # cullin-9
    r"|(?<=[A-Za-z]\d)-[\dA-D]$|(?<=[A-Za-z]\d\d)-[\dA-D]$"  # ribosomal protein S25-B
)
# After these words a number tells parts or kinds apart, and not copies of a gene.
_TAKES_A_NUMBER = re.compile(r"\b(?:subunit|factor|chain|complex|component|type|class|group)$")


class Name(NamedTuple):
    stem: str
    number: str  # such as " 2", which may only count the paralogues of one organism
    location: str  # such as ", mitochondrial"
    is_putative: bool
    words: Words  # of the stem and the number
    stem_words: Words

    @property
    def needs_its_number(self) -> bool:
        return bool(_TAKES_A_NUMBER.search(self.stem))


@lru_cache(maxsize=2**16)  # the hits of a genome bear the same names again and again
def parse_name(text: str) -> Name | None:
    """Tidy a name from UniProt and split it. A name that says nothing gives None.

    >>> parse_name("Probable serine acetyltransferase 3, mitochondrial")[:4]
    ('serine acetyltransferase', ' 3', ', mitochondrial', True)
    """
    tidied = tidy(text)
    name, location = split_location(tidied.removeprefix(PUTATIVE))
    stem = _NUMBER.sub("", name).rstrip(",")
    if not (stem_words := words_of(stem)):
        return None
    is_putative = tidied.startswith(PUTATIVE)
    return Name(stem, name[len(stem) :], location, is_putative, words_of(name), stem_words)
