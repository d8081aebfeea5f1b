"""The names of families, made by dropping from a protein's name the words that single it out."""

import re
from functools import lru_cache

from signpair.naming.names import Name
from signpair.naming.wording import is_acceptable
from signpair.naming.words import Words, words_of

_SUFFIX = " family protein"

# A gene symbol, a letter, a numeral or a subunit at the end of a name.
_DESIGNATOR = re.compile(
    r"(?: (?:(?:large|small|light|heavy|catalytic|regulatory|alpha|beta|gamma|delta|common"
    r"|brain|heart|kidney|liver|muscle) )?"
    r"(?:subunit|chain|member|sub-?family|type|component|isoform|isozyme)(?: \S+(?<!ase))?"
    r"| (?!P450|ATPase|GTPase)(?:\S*[A-Z\d]\S{0,3}|[a-z]{3}-?\d+|alpha|beta|gamma|delta)"
    r"| [(\[][^ ]*[)\]]|, .*)$"
)
_MANY_FUNCTIONS = re.compile(r"^(?:bi|tri|multi)functional (?!enzyme)")
_SYMBOL = re.compile(r" [A-Z](?:[a-z]{2}[A-Z]|\w*\d\w*)")
_CLASS = re.compile(
    r"(?:ase|porter|carrier|channel|regulator|receptor|repressor|activator|factor|chaperone|pump"
    r"|P450|doxin|protein)$"
)
_BAD_START = re.compile(
    r"(?:of|and|or|for|in|to|with|protein|system|subunit|family|domain|repeat|import|export|uptake"
    r"|biosynthesis|resistance|complex|type|finger|acid|large|small|chain|factor|kDa|like|box"
    r"|containing|associated|binding|dependent|related|specific|division|synthesis|assembly)\b"
    r"|mass |repair |transport(?:er)? |\S*\d{3}|[\W\d]|[A-Z]{1,2}\d* "
)
_TOO_BROAD = re.compile(
    r"(?:synth(?:et)?ase|ligase|receptor|regulator|activator|repressor|carrier|channel|pump"
    r"|(?:\S+ )?\S*protein|\S+ factor)"
)
_TOO_VAGUE = re.compile(
    r"(?:protein )?\S{,2}(?: protein)?|(?:binding|membrane|regulatory) protein"
    r"|(?:large|small|replication|transport|pathogen|mitochondrial|nucleolar)(?: protein)?"
)
# These proteins are unrelated to each other, and only the number gives the family.
_NUMBERED = re.compile(r"(?:\S+ )*ribosomal(?: subunit)?(?: protein)?|solute carrier(?: family)?")
_LOCANT = re.compile(r"^[\d,']+-(?=[a-z]+ase$)|^[NOCS]-(?=[a-z]+ase$)")
_PROTEIN_BEFORE_SYMBOL = re.compile(r"(?<!\S)protein (?=\S*[A-Z\d]\S*$)|^protein (?=\S+$)")
_ENDING = re.compile(r"(?: protein)?(?:-like|-related)?(?:[ -](?:super)?family)*(?: protein)?$")


_CLASSES = frozenset(
    {"oxidoreductase", "dehydrogenase", "reductase", "oxidase", "transferase", "kinase"}
    | {"hydrolase", "phosphatase", "lyase", "isomerase", "transporter", "atpase"}
)

# The members of these large families have names that do not share the family's words.
_SUPERFAMILIES = {
    "ABC transporter ATP-binding protein": (
        r"(?:port|porter|port system|ABC\S*) ATP-binding|ABC transporter [A-G] family"
        r"|ATP-binding cassette"
    ),
    "ABC transporter permease": r"(?:transport system|ABC transporter) permease",
    "sensor histidine kinase": r"sensor(?:y)? (?:protein|kinase)|histidine[ -](?:protein )?kinase",
    "glycosyltransferase": (
        r"(?:glycos|glucos|galactos|mannos|rhamnos|fucos|xylos|uronos|osamin)yl ?transferase"
    ),
    "transcriptional regulator": r"transcription(?:al)? (?:regulat|activat|repress)",
}


@lru_cache(maxsize=2**14)
def superfamilies_of(stem: str) -> dict[Words, str]:
    return {
        words_of(family): family
        for family, pattern in _SUPERFAMILIES.items()
        if re.search(pattern, stem)
    }


def is_whole_class(family: Words) -> bool:
    """True for a word such as "hydrolase", which holds too many unrelated families."""
    return len(family) == 1 and family <= _CLASSES


def is_member(name: Name, family: Words) -> bool:
    return family <= name.stem_words or family in superfamilies_of(name.stem)


@lru_cache(maxsize=2**14)
def families_of(stem: str) -> dict[Words, str]:
    """List the ever broader families to which a protein of this name belongs, by their words.

    >>> list(families_of("sugar kinase YeiI").values())
    ['sugar kinase YeiI', 'sugar kinase', 'kinase']
    """
    stem = _MANY_FUNCTIONS.sub("", stem)
    core = core_of(stem)
    families = [stem, core] if _SYMBOL.fullmatch(stem.removeprefix(core)) else [core]
    if _NUMBERED.fullmatch(core):
        families = [stem] if stem != core else []
    elif _CLASS.search(core):
        parts = core.split()
        endings = (_LOCANT.sub("", " ".join(parts[start:])) for start in range(1, len(parts)))
        families += filter(_names_a_family, endings)
    by_words = {words_of(family): family for family in families if _is_fit(family)}
    return by_words | superfamilies_of(stem)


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
        return family.removesuffix(" protein") + " protein"
    family = _PROTEIN_BEFORE_SYMBOL.sub("", family).replace("regulatory protein", "regulator")
    return _ENDING.sub("", family, count=1) + _SUFFIX


def _is_fit(family: str) -> bool:
    return not _TOO_VAGUE.fullmatch(family) and is_acceptable(family + _SUFFIX)


def _names_a_family(ending: str) -> bool:
    return not (_BAD_START.match(ending) or _TOO_BROAD.fullmatch(ending))
