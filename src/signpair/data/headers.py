"""What the databases put in a FASTA header, beside the id."""

import re
from functools import lru_cache

_UNIPROT_ID = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?")
_NCBI_ID = re.compile(r"(?:gi\|\d+\|)?(?:ref|gb|emb|dbj|lcl)\|([^|]+)(?:\|.*)?")
_UNIPROT_ACCESSION = re.compile(
    r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?"
)
_GENE = re.compile(r"\bGN=(\S+)|\[gene=([^]]+)]|\bgene_symbol:(\S+)|^(\S+) SGDID:")
_PRODUCTS = [
    re.compile(pattern)
    for pattern in (
        r"^(.*?) ?\bOS=",  # UniProt
        r"\[protein=([^]]+)]",  # NCBI's coding sequences
        r"\bdescription:(.*?)(?: \[Source:|$)",  # Ensembl
        r'\bSGDID:.*?"([^;"]*)',  # SGD
    )
]
_OTHER_IDS = re.compile(
    r"\[(?:locus_tag|protein_id|GeneID)=([^]\s]+)]|\bGeneID:(\d+)"  # NCBI
    r"|(?<![\w[])(?:gene[:=]|transcript[:=]|locus=|parent=|SGDID:)([^\s;]+)"  # Ensembl and others
    r"|(?<!\S)(?:GENE\.)?([^\s~]+)~~"  # TransDecoder
)
_TAXON = re.compile(r"\b(?:OX|TaxID)=(\d{1,9})\b")


def accession(name: str) -> str:
    """
    >>> accession("sp|P0A7G6|RECA_ECOLI"), accession("gi|16130606|ref|NP_417179.1|")
    ('P0A7G6', 'NP_417179.1')
    """
    match = _UNIPROT_ID.fullmatch(name) or _NCBI_ID.fullmatch(name)
    return match[1] if match else name


def is_uniprot_accession(name: str) -> bool:
    return bool(_UNIPROT_ACCESSION.fullmatch(name))


def gene_name(description: str) -> str:
    match = _GENE.search(description)
    return match[match.lastindex or 0] if match else ""


def other_ids(description: str) -> list[str]:
    """Find the ids of a protein's gene and transcript, and its id in another database.

    >>> other_ids("pep gene:ENSG01.2 transcript:ENST05.1 gene_symbol:RAS1")
    ['ENSG01.2', 'ENST05.1']
    >>> other_ids("[gene=recA] [locus_tag=b2699] [db_xref=GeneID:947170]")
    ['b2699', '947170']
    """
    fields = ("".join(groups) for groups in _OTHER_IDS.findall(description))
    return [name for field in fields for name in field.split(",") if name]


def uniprot_names(description: str) -> tuple[str, str]:
    """Return the protein's name and its gene's. Both are empty unless the header is UniProt's.

    >>> uniprot_names("Protein RecA OS=Escherichia coli (strain K12) OX=83333 GN=recA PE=1 SV=2")
    ('Protein RecA', 'recA')
    """
    name, separator, fields = description.partition(" OS=")
    if not separator:
        return "", ""
    return name, fields.partition(" GN=")[2].partition(" PE=")[0].partition(" SV=")[0]


@lru_cache(maxsize=1024)  # the rows of one query name the same proteins again and again
def readable_name(description: str) -> str:
    """Return the gene and its product, without a database's other fields.

    >>> readable_name("Protein RecA OS=Escherichia coli (strain K12) OX=83333 GN=recA PE=1 SV=2")
    'recA Protein RecA'
    """
    product = next(
        (match[1] for pattern in _PRODUCTS if (match := pattern.search(description))), ""
    )
    return f"{gene_name(description)} {product}".strip() or description


def header_taxon(description: str) -> int | None:
    match = _TAXON.search(description)
    return int(match[1]) if match else None
