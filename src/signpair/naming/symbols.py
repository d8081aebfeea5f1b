"""Which gene symbols may pass from one organism to another."""

import re
from functools import lru_cache

from signpair.naming.kingdoms import PROKARYOTES, Kingdom
from signpair.naming.wording import is_locus_tag

_SYMBOL = re.compile(r"[A-Za-z][A-Za-z\d-]{1,9}")
# Three small letters, then a capital or a number, as in recA, glyQS, cas9 and rpl15e.
_PROKARYOTIC = re.compile(r"[a-z]{3,4}(?:[A-Z]{1,3}\d?|\d{1,2}[A-Za-z]{0,2})?")
_COPY_NUMBER = re.compile(r"(?<=[a-z]{3}[A-Z])-?\d$")


@lru_cache(maxsize=2**16)
def symbol_for(gene: str, source: Kingdom, target: Kingdom) -> str:
    """Return the symbol that a gene of one kingdom suggests for another, or nothing.

    Bacteria and archaea share their symbols. Each other kingdom has its own.

    >>> symbol_for("crcB2", Kingdom.BACTERIA, Kingdom.ARCHAEA)
    'crcB'
    >>> symbol_for("ENO1", Kingdom.FUNGI, Kingdom.BACTERIA)
    ''
    """
    if not _SYMBOL.fullmatch(gene) or is_locus_tag(gene):
        return ""
    if target in PROKARYOTES:
        symbol = _COPY_NUMBER.sub("", gene)
        is_related = source in PROKARYOTES or source == Kingdom.UNKNOWN
        return symbol if is_related and _PROKARYOTIC.fullmatch(symbol) else ""
    return gene if source == target or Kingdom.UNKNOWN in (source, target) else ""
