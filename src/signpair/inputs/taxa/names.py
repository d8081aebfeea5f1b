"""This module takes apart an organism's name, or a lineage, as people and tools write them."""

import re

_RANK_PREFIX = re.compile(r"(?i)^(?:[a-z]|sk)__")
_GTDB_SUFFIX = re.compile(r"(?i)(?<=[a-z]{3})_[a-z]{1,2}(?= |$)")
_VAGUE_PREFIX = re.compile(r"(?i)^(?:(?:uncultured|unclassified|unidentified|mag:) )+")

# A name with one of these words may start with that of a host, as "Escherichia phage T4" does.
_VIRUS = re.compile(r"(?i)\b(?:\w*virus|(?:bacterio|pro|cyano|viro)?phage|viroid)\b")
_GUEST = re.compile(r"(?i)\b(?:metagenome|microbiome|phytoplasma|\w*symbiont(?! of))\b")
_PROKARYOTE = re.compile(r"(?i)\b(?:bacterium|archaeon)\b")


def lineage_names(text: str) -> list[str]:
    """List the names in a lineage, the most specific first. A single name is a short lineage.

    >>> lineage_names("d__Bacteria;p__Bacillota_A;c__;s__Bacillus_A cereus")
    ['Bacillus cereus', 'Bacillota', 'Bacteria']
    """
    names = []
    for rank in reversed(re.split(r"[;|]", text)):
        name = _GTDB_SUFFIX.sub("", _RANK_PREFIX.sub("", rank.strip()))
        names.append(" ".join(name.replace("_", " ").split()))
    return [name for name in names if name]


def broader_names(name: str) -> list[str]:
    """List the names of the higher ranks that a name implies, the most specific first.

    >>> broader_names("uncultured Bacillus sp. X1"), broader_names("Escherichia phage T4")
    (['Bacillus sp. X1', 'Bacillus sp.', 'Bacillus'], ['Escherichia phage', 'Viruses'])
    """
    words = _VAGUE_PREFIX.sub("", name).rstrip(".").split()
    starts = [" ".join(words[:count]) for count in range(len(words), 0, -1)]
    starts = [start for start in starts if start != name]
    if _VIRUS.search(name):
        return [*filter(_VIRUS.search, starts), "Viruses"]
    if _GUEST.search(name):
        starts = [start for start in starts if _GUEST.search(start)]
    if prokaryote := _PROKARYOTE.search(name):
        starts.append("Archaea" if prokaryote[0].lower() == "archaeon" else "Bacteria")
    return starts
