"""The names of families, made by dropping from a protein's name the words that single it out."""

import re
from functools import lru_cache

from signpair.naming.wording import is_acceptable
from signpair.naming.words import Words, words_of

_SUFFIX = " family protein"

# A gene symbol, a letter, a numeral or a subunit at the end of a name.
_DESIGNATOR = re.compile(
    r"(?: (?:(?:large|small|catalytic|regulatory|alpha|beta|gamma|delta) )?"
    r"(?:subunit|chain|member|subfamily|type|component)(?: \S+)?"
    r"| (?!P450|ATPase|GTPase)(?:\S*[A-Z\d]\S{0,3}|[a-z]{3}-?\d+|alpha|beta|gamma|delta)"
    r"| [(\[][^ ]*[)\]]|, .*)$"
)
_CLASS = re.compile(
    r"(?:ase|porter|carrier|channel|regulator|receptor|repressor|activator|factor|chaperone|pump"
    r"|P450|doxin|protein)$"
)
_BAD_START = re.compile(
    r"(?:of|and|or|for|in|to|with|protein|system|subunit|family|domain|repeat|import|export|uptake"
    r"|biosynthesis|resistance|complex|type|finger|acid|large|small|chain|factor|kDa|like|box"
    r"|containing|associated|binding|dependent|related|specific|division|synthesis|assembly)\b"
    r"|[\W\d]|[A-Z]{1,2}\d* "
)
_TOO_BROAD = re.compile(
    r"(?:synth(?:et)?ase|ligase|receptor|regulator|activator|repressor|carrier|channel|pump"
    r"|(?:\S+ )?protein|\S+ factor)"
)
_LOCANT = re.compile(r"^[\d,']+-(?=[a-z]+ase$)|^[NOCS]-(?=[a-z]+ase$)")
_ENDING = re.compile(r"(?:-like|-related)?(?: (?:super)?family)?(?: protein)?$")


@lru_cache(maxsize=2**14)
def families_of(stem: str) -> dict[Words, str]:
    """List the ever broader families to which a protein of this name belongs, by their words.

    >>> list(families_of("sensor histidine kinase YycG").values())
    ['sensor histidine kinase', 'histidine kinase', 'kinase']
    """
    core = core_of(stem)
    families = [core]
    if _CLASS.search(core):
        parts = core.split()
        endings = (_LOCANT.sub("", " ".join(parts[start:])) for start in range(1, len(parts)))
        families += filter(_names_a_family, endings)
    return {words_of(family): family for family in families if is_acceptable(family + _SUFFIX)}


def core_of(name: str) -> str:
    """Drop the symbols, letters and subunits from the end of a name."""
    while (shorter := _DESIGNATOR.sub("", name)) != name and words_of(shorter):
        name = shorter
    return name


def family_name(family: str) -> str:
    """
    >>> family_name("histidine kinase"), family_name("protein RecA")
    ('histidine kinase family protein', 'RecA family protein')
    >>> family_name("ankyrin repeat domain-containing protein")
    'ankyrin repeat domain-containing protein'
    """
    if family.endswith("-containing protein") or " family " in family:
        return family
    if not family.startswith("protein ") or " " in family.removeprefix("protein "):
        return _ENDING.sub("", family, count=1) + _SUFFIX
    return family.removeprefix("protein ") + _SUFFIX


def _names_a_family(ending: str) -> bool:
    return not (_BAD_START.match(ending) or _TOO_BROAD.fullmatch(ending))
