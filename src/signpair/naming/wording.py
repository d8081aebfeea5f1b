"""From a name in UniProt to one that another organism's protein can bear.

The rules follow the International Protein Nomenclature Guidelines, which NCBI applies to submitted
genomes. A name that they cannot mend becomes empty, and its protein has no vote.
"""

import re

PUTATIVE = "putative "
LONGEST = 100  # characters; NCBI takes more for a description

_NOTES = re.compile(r" ?(?:\(Fragments?\)|\[(?:Includes|Contains|Cleaved into):.*|\(EC [^)]*\))")
_DOUBTFUL = "putative|probabl[ey]|possible|candidate|potential|predicted|uncharacteri[sz]ed"
_DOUBT = re.compile(rf"^(?:(?:{_DOUBTFUL}|hypothetical) )+", re.IGNORECASE)
_UNKNOWN_FAMILY = re.compile(r"\b(?:UPF|DUF)\d{3,}")

# A word with an underscore or with three digits in a row is taken for a locus tag. The other
# patterns are the tags of worms and fission yeast, and numbered open reading frames.
_LOCUS_TAG = re.compile(r"_|\d{3}|^[A-Z]+\d+[A-Z]*\d*\.\d|orf-?\d|^ORF|^C[XY]orf", re.IGNORECASE)
_NUMBERED_THING = re.compile(r"^(?:P-?450|IS\d)")
# NCBI refuses three digits in a row, so these words are put in another way.
_NUMBERED_WORDS = [
    (re.compile(r"(?: of)? ?\b\d{3,}(?:\.\d+)? kDa\b"), ""),
    (re.compile(r"(?<=uridine)\([\d/]*\d{3}[\d/]*\)"), ""),
    (re.compile(r"\bFK506-binding protein"), "FKBP-type peptidyl-prolyl isomerase"),
    (re.compile(r"(?<![Cc]oenzyme )(?<![\w-])(?=F4[23]0)"), "coenzyme "),
]

_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" (?:in|from) .*(?:region|transposon|plasmid|prophage|operon|locus|element).*", ""),
        (r",? (?:isoform|isozyme|variant) [\w-]{1,4}(?=,|$)", ""),
        (r"[ -](?i:homolog|ortholog|paralog|analog)(?:ue)?(?:[ -](?:\d+\w?|[A-Z]\d?))?\b", ""),
        (r"-like(?: protein)? (?:\d+\w?|[A-Z])(?=,|$)", "-like protein"),
        (r"-like(?=,|$)", "-like protein"),
        (r"\b([A-Z][a-z]{2}[A-Z]) \d+(?=,|$)", r"\1"),
        (r" precursor\b|\b[Tt]runcated |\b[Nn]ovel |\b[Uu]nique |\b[Uu]ncharacterized ", ""),
        (r"\bgene (?:\d+\w? )?protein\b", "protein"),
        (r" (?:in|from) \S+ intron$", ""),
        (r"([Ss])ulph", r"\1ulf"),
        (r"\b([Hh])aem\b", r"\1eme"),
        (r"\b([Hh])aem", r"\1em"),
        (r"(?<=[a-z]{3})isation", "ization"),
        (r"umour", "umor"),
        (r"ignalling", "ignaling"),
        (r"\bfibre", "fiber"),
        (r"([Pp]rotein|family|domain) \1\b", r"\1"),
        (r"(?<!protein) family(?=,|$)", " family protein"),
        (r"^[Pp]rotein (?=\S+(?<!ase)-like protein)", ""),
        (r"\biron chelatin\b", "iron chelate"),
        (r"[;|]", ","),
        (r"(?<=\w)\. ", " "),
        (r" +(?=[ ,])|^[ ,.'-]+|[ ,./:-]+$", ""),
    )
]

_ORGANISMS = (
    "agrobacterium anopheles animal arabidopsis aspergillus aureus bacillus bacteroides bombyx "
    "campylobacter candida cerevisiae chlamydial chlamydomonas coli drosophila escherichia fungi "
    "giardia helicobacter leishmania mouse mycobacterium mycoplasma neurospora plasmodium "
    "pombe pseudomonas pylori rat rhodobacter rickettsia salmonella staphylococcal staphylococcus "
    "streptococcal streptococcus streptomyces serovar subtilis xenopus yeast yersinia"
)
_UNFIT = re.compile(
    rf"\b(?:{'|'.join(_ORGANISMS.split())})\b"
    r"|\b(?:genes?|genome|frame|pseudo|pseudogene|complete|contig|identity|CDS|EST|COG|FOG)\b"
    r"|fragment|frameshift|truncat|partial|deletion|interrupt|unknown|unnamed|remnant|likely|human"
    rf"|^(?:of|binds|contains|involved|like|part|region|related|similar|{_DOUBTFUL})\b"
    r"|^(?-i:[Gg]p)\d|orphan protein"
    r"|[#%=?@\\]|\(\)|[^ -~]",
    re.IGNORECASE,
)
_SAYS_NOTHING = re.compile(
    r"(?:(?:conserved|expressed|secreted|membrane|transmembrane|[\d.]+ kDa) )*"
    r"(?:protein|peptide|polypeptide)?(?: (?:[A-Z]?\d+[A-Za-z]?|\w|[Yy][a-z]{2}[A-Z]|Ycf\d+))?"
)
_CAPITALISED = re.compile(r"[A-Z][a-z]{2,}(?![A-Za-z]*[A-Z\d])")
# These words keep their capital. They are names of people, of genes and of elements.
_PROPER = re.compile(
    r"(?:Holliday|Golgi|Rieske|Kunitz|Kazal|Bowman|Baeyer|Fanconi|Willebrand|Lon|Clp|Ras|Rab|Rho"
    r"|Ran|Rac|Sec|Tat|Maf|Myb|Nif|Tol|Nudix|Ser|Thr|Tyr|Leu|Glu|Asp|Lys|Xaa|Cys|Ala|Arg|Pro|His"
    r"|Met|Phe|Gly|Trp|Hsp|Trk|Ktr|Mce|Arf|Wnt|Bcl|Sm|Lsm|Snf|Fe"
    r"|(?!Anti|Split|Trans)[A-Z][a-z]+-[A-Z][a-z]{3,})\b"
)


def tidy(name: str) -> str:
    """Return the name as a genome should have it, or nothing if it says nothing.

    >>> tidy("Probable metal transport system ATP-binding protein CPn_0542 (Fragment)")
    'putative metal transport system ATP-binding protein'
    >>> tidy("UPF0122 protein SERP0802"), tidy("Uncharacterized protein YjbB")
    ('UPF0122 family protein', '')
    """
    name = " ".join(_NOTES.sub("", name).split())
    if family := _UNKNOWN_FAMILY.search(name):
        return f"{family[0]} family protein"
    certain = _DOUBT.sub("", name)
    is_doubtful = certain != name
    if "ncharacteri" in name and certain.startswith(("protein", "mitochondrial protein")):
        return ""
    for pattern, replacement in _NUMBERED_WORDS:
        certain = pattern.sub(replacement, certain)
    name = _without_locus_tags(certain)
    for pattern, replacement in _REPLACEMENTS:
        name = pattern.sub(replacement, name)
    name = _lower_case(_shortened(name))
    if _SAYS_NOTHING.fullmatch(name.partition(", ")[0]) or not is_acceptable(name):
        return ""
    return PUTATIVE + name if is_doubtful and len(PUTATIVE + name) <= LONGEST else name


def is_acceptable(name: str) -> bool:
    balanced = name.count("(") == name.count(")") and name.count("[") == name.count("]")
    return balanced and name != name.upper() and len(name) <= LONGEST and not _UNFIT.search(name)


def is_locus_tag(word: str) -> bool:
    """
    >>> [is_locus_tag(word) for word in ("At1g20230", "F10G2.1", "C11orf49", "Cas9", "P450")]
    [True, True, True, False, False]
    """
    return bool(_LOCUS_TAG.search(word)) and not _NUMBERED_THING.match(word)


def _without_locus_tags(name: str) -> str:
    """A cytochrome or coenzyme keeps its wavelength, and a methyltransferase its position."""
    kept: list[str] = []
    for word in name.split():
        is_wavelength = bool(kept) and kept[-1].lower() in ("cytochrome", "coenzyme")
        is_position = "methyltransferase" in name and bool(re.search(r"[a-z]\(\d", word))
        if ((is_wavelength or is_position) and "_" not in word) or not is_locus_tag(word):
            kept.append(word)
        elif word.endswith(",") and kept:
            kept[-1] += ","
    return " ".join(kept)


def _shortened(name: str) -> str:
    """A name that is too long loses its last clause, or else an enzyme's first substrate."""
    if len(name) <= LONGEST:
        return name
    if ", " in name:
        return name.rpartition(", ")[0]
    first, _, rest = name.partition(" ")
    is_enzyme = " " in rest and rest.endswith("ase") and "/" not in name
    return rest if is_enzyme and "-" in first else ""


def _lower_case(name: str) -> str:
    """Drop the capital that only marks the start of the name."""
    if _CAPITALISED.match(name) and not _PROPER.match(name):
        return name[0].lower() + name[1:]
    return name
