"""This module reads genes, products and the organism from the headers of a genome's FASTA file.

Some of that can be told only from all the headers together.
"""

import re
from collections import Counter
from collections.abc import Sequence

from signpair.data.headers import header_taxon

_GENE_IN_HEADER = re.compile(
    r"\[(?:locus_tag|GeneID)=([^]\s]+)]"  # NCBI
    r"|(?<![\w[])(?:gene[:=]|locus=|parent=)([^\s;,]+)"  # Ensembl, WormBase, Phytozome, FlyBase
)
_ISOFORM_SUFFIX = re.compile(
    r"(\.t\d+"  # AUGUSTUS and BRAKER
    r"|-T\d+|-[RP][A-Z]|-mRNA-\d+|\.mRNA\.?\d+"  # funannotate and MAKER
    r"|_[PT]\d{3}"  # MaizeGDB
    r"|(_i\d+)?\.p\d+"  # Trinity and TransDecoder
    r"|(?<=AT[1-5CM]G\d{5})\.\d+)$"  # TAIR
)
_NUMBERED = re.compile(r"(.+)\.\d{1,2}")
_PRODUCT_FIELD = re.compile(
    r'\bName:"(.*?)"'  # MAKER
    r"|^(.*?) ?\bOS="  # UniProt
    r"|\[protein=(.+?)](?= \[|$)"  # NCBI's coding sequences
    r"|\bdescription:(.*?)(?: \[Source:|$)"  # Ensembl
    r'|\bproduct="?([^";|]+)'
    r'|\bSGDID:.*?"([^;"]*)'
    r"|\| Symbols:[^|]*\|([^|]*)"  # TAIR
)
_NCBI_FIELD = re.compile(r"^MULTISPECIES: | ?\[\w+=[^]]*]")
# These headers hold fields, coordinates or another id, and no name.
_NO_PRODUCT = re.compile(r"^#|\w=|^pep |\btype:\w+ |\bAED:\d|^\S*(\d{4}|[_:|])\S*$")
_ORGANISM_FIELD = re.compile(r"\bOS=(.+?)(?= [A-Z]{2}=|$)|\[organism=([^]]+)]")
# The name may hold brackets of its own, as in [[Clostridium] scindens].
_LAST_BRACKETS = re.compile(r"(?:^| )\[(?!Source:)((?:[^][=]|\[\w+])+)]$")
_WORD = re.compile("[a-z]{3}")  # An organism has one, unlike [Mn] or [NADH].


def loci_of(names: Sequence[str], descriptions: Sequence[str]) -> list[str]:
    """Return each protein's gene, or an empty string if neither its header nor its id shows one."""
    stems = Counter(map(_stem, set(names)))
    return [
        locus_of(name, description) or (_stem(name) if stems[_stem(name)] > 1 else "")
        for name, description in zip(names, descriptions, strict=True)
    ]


def locus_of(name: str, description: str) -> str:
    """Return the gene that a header names or implies, or else an empty string.

    >>> locus_of("g1.t2", ""), locus_of("ENSP01.1", "pep gene:ENSG07.2"), locus_of("WP_1.1", "")
    ('g1', 'ENSG07.2', '')
    """
    if match := _GENE_IN_HEADER.search(description):
        return match[1] or match[2]
    return name[: match.start()] if (match := _ISOFORM_SUFFIX.search(name)) else ""


def products_of(names: Sequence[str], descriptions: Sequence[str]) -> list[str]:
    """Return the product that each header gives, without a database's other fields.

    >>> products_of(["WP_1.1"], ["MULTISPECIES: superoxide dismutase [Mn] [Bacillus]"])
    ['superoxide dismutase [Mn]']
    """
    if _end_in_organisms(descriptions):
        descriptions = [_LAST_BRACKETS.sub("", description) for description in descriptions]
    return list(map(_product_of, names, descriptions))


def organism_in_headers(descriptions: Sequence[str]) -> tuple[int, str]:
    """Return the taxon and the organism that most of the headers name, if any.

    >>> organism_in_headers(["Enolase OS=Bacillus subtilis OX=1423 GN=eno"])
    (1423, 'Bacillus subtilis')
    """
    # After "Similar to", MAKER names the organism of the best hit.
    own_words = [description.partition("Similar to ")[0] for description in descriptions]
    pattern = _LAST_BRACKETS if _end_in_organisms(own_words) else _ORGANISM_FIELD
    matches = filter(None, map(pattern.search, own_words))
    names = Counter(match[match.lastindex or 0] for match in matches)
    taxa = Counter(filter(None, map(header_taxon, own_words)))
    half = len(descriptions) / 2
    return (
        next((taxon for taxon, count in taxa.items() if count > half), 0),
        next((name for name, count in names.items() if count > half), ""),
    )


def _end_in_organisms(descriptions: Sequence[str]) -> bool:
    """NCBI ends each header with an organism in brackets. Elsewhere they end only a few names."""
    matches = filter(None, map(_LAST_BRACKETS.search, descriptions))
    organisms = [match for match in matches if _WORD.search(match[1])]
    return 2 * len(organisms) > sum(map(bool, descriptions))


def _product_of(name: str, description: str) -> str:
    if match := _PRODUCT_FIELD.search(description):
        return match[match.lastindex or 0].strip()
    product = _NCBI_FIELD.sub("", description).strip()
    repeats_id = product in (name, locus_of(name, ""))
    return "" if repeats_id or _NO_PRODUCT.search(product) else product


def _stem(name: str) -> str:
    """Drop a last number, which counts isoforms if several proteins share the rest.

    Numbers in ids such as RAST's fig|83333.1.peg.4 count genes, and stay.
    """
    match = _NUMBERED.fullmatch(name)
    return match[1] if match and re.search(r"[A-Za-z]\d{4,}$", match[1]) else name
