"""This module reads a genome's proteins from FASTA, with the genes and products in the headers."""

import re
from collections import Counter
from dataclasses import replace

from signpair.data.genome import Genome, GenomeProtein, UniqueNames
from signpair.inputs.genomes.limits import check_protein_count
from signpair.inputs.genomes.organism import organism_in_headers
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.sequences.fasta import UNAVAILABLE, count_records, stream_fasta
from signpair.inputs.sequences.fasta_entries import fasta_entries
from signpair.inputs.sequences.nucleotides import STANDARD_CODE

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
    r"^(.*?) ?\bOS="  # UniProt
    r"|\[protein=(.+?)](?= \[|$)"  # NCBI's coding sequences
    r"|\bdescription:(.*?)(?: \[Source:|$)"  # Ensembl
    r'|\bproduct="?([^";|]+)'
    r'|\bSGDID:.*?"([^;"]*)'
)
# These headers hold fields or coordinates, and no name.
_NO_PRODUCT = re.compile(r"^#|\w=|^pep |\btype:\w+ |^\S*\d\S*$")


def read_protein_fasta(request: GenomeRequest, *, translate: bool = False) -> Genome:
    """Read proteins or, with `translate`, their coding sequences."""
    file = request.file
    check_protein_count(file, count_records(file) or 0)
    code = request.genetic_code or STANDARD_CODE
    records = list(stream_fasta(file, request.log, translate=translate, genetic_code=code))
    if all(record.problem for record in records):
        raise file.error(f"has no usable protein ({records[0].id}: {records[0].problem}).")
    stems = Counter(_stem(name) for name in {record.id for record in records})
    names, proteins = UniqueNames(), []
    for given, entry in zip(records, fasta_entries(file), strict=True):
        record = replace(given, id=names.take(given.id))
        stem = _stem(record.id)
        locus = locus_of(record.id, record.description) or (stem if stems[stem] > 1 else record.id)
        as_written = re.sub("[^A-Z*]+", "", entry.text.upper()).rstrip("*")
        translation = record.sequence if translate or record.problem == UNAVAILABLE else as_written
        proteins.append(GenomeProtein(record, locus, product_of(record.description), translation))
    taxon, organism = organism_in_headers([record.description for record in records])
    return Genome(proteins, taxon=taxon, organism=organism)


def locus_of(name: str, description: str) -> str:
    """Return the gene that a header names or implies, or else an empty string.

    >>> locus_of("g1.t2", ""), locus_of("ENSP01.1", "pep gene:ENSG07.2"), locus_of("WP_1.1", "")
    ('g1', 'ENSG07.2', '')
    """
    if match := _GENE_IN_HEADER.search(description):
        return match[1] or match[2]
    return name[: match.start()] if (match := _ISOFORM_SUFFIX.search(name)) else ""


def product_of(description: str) -> str:
    """Return the product that a header gives, without a database's other fields.

    >>> product_of("MULTISPECIES: enolase [Bacillus]"), product_of("# 2 # 98 # 1 # ID=1_1")
    ('enolase', '')
    """
    if match := _PRODUCT_FIELD.search(description):
        return match[match.lastindex or 0].strip()
    product = re.sub(r"^MULTISPECIES: | ?\[[A-Z][^]]*]$| ?\[\w+=[^]]*]", "", description)
    return "" if _NO_PRODUCT.search(product) else product


def _stem(name: str) -> str:
    """Drop a last number, which counts isoforms if several proteins share the rest.

    Numbers in ids such as RAST's fig|83333.1.peg.4 count genes, and stay.
    """
    match = _NUMBERED.fullmatch(name)
    return match[1] if match and re.search(r"[A-Za-z]\d{4,}$", match[1]) else name
