"""This module refuses eukaryotes' DNA and transcripts, whose genes Prodigal would get wrong."""

import re
from collections.abc import Sequence
from itertools import pairwise

import pyrodigal
from Bio.SeqRecord import SeqRecord

from signpair.data.genome import bases_of
from signpair.inputs.genomes.request import GenomeRequest

# Prodigal's genes cover 70% of a compact fungus, and no more of an endosymbiont. Operons tell the
# two apart: of neighbours on one strand, about 10% touch in eukaryotes, and 40% in prokaryotes.
DENSE_CODING_SHARE = 0.8
SPARSE_CODING_SHARE = 0.5
MIN_SHARE_IN_OPERONS = 0.2
TOUCHING_GAPS = range(-8, 21)  # These are bases between two genes. They overlap if it is negative.
MIN_NEIGHBOURS_TO_JUDGE = 10
MIN_BASES_TO_JUDGE = 20_000
MIN_SEQUENCES_TO_JUDGE = 5
MIN_SHARE_OF_TRANSCRIPTS = 0.6
MIN_BASES_IN_SURE_GENE = 200  # Shorter ones turn up by chance in untranslated regions.

_FOR_EUKARYOTES = (
    "signpair finds genes only in prokaryotes and viruses. Find them with BRAKER, Helixer or "
    "funannotate, and give its proteins, or its GFF3 file with --gff. For transcripts, use "
    "TransDecoder."
)
_FOR_TRANSCRIPTS = "Find their coding regions with TransDecoder, and give its proteins."
_IF_MISTAKEN = "If it is a prokaryote's or a virus's DNA after all, say which with --taxon."
_TRANSCRIPT_HEADER = re.compile(
    r"TRINITY_|comp\d+_c\d+_seq|NODE_.*_g\d+_i\d+|[NX]M_\d|ENS[A-Z]*T\d|M?STRG\.|TCONS_|PB\.\d+\.\d"
    r"|transcript[/_]?\d|.*(, mRNA$|\bmRNA sequence$| cdna | TSA: )"
)
_VIRAL_HEADER = re.compile(r"(?i)virus|phage|segment")


def check_contigs(request: GenomeRequest, contigs: Sequence[SeqRecord]) -> None:
    """Raise an error if the taxon or the headers show that the DNA will not do."""
    if request.is_eukaryote is not False and 2 * sum(map(_says_transcript, contigs)) > len(contigs):
        raise request.file.error(f"holds transcripts, not a genome. {_FOR_TRANSCRIPTS}")
    if request.is_eukaryote:
        raise request.file.error(f"holds a eukaryote's DNA without its genes. {_FOR_EUKARYOTES}")


def check_genes(
    request: GenomeRequest, found: Sequence[pyrodigal.Genes], contigs: Sequence[SeqRecord]
) -> None:
    """Raise an error if there are no genes, or if they do not lie as a prokaryote's do."""
    file = request.file
    if not any(found):
        raise file.error("no protein-coding gene was found in its DNA. Check the file.")
    if request.is_eukaryote is False:
        return
    if _are_transcripts(found, contigs):
        fault = "looks like transcripts, with one whole gene in each sequence"
        raise file.error(f"{fault}. {_FOR_TRANSCRIPTS} {_IF_MISTAKEN}")
    check_density(request, found, [bases_of(contig) for contig in contigs])


def check_density(
    request: GenomeRequest, found: Sequence[pyrodigal.Genes], dna: Sequence[str]
) -> None:
    """Raise an error if the genes are as scattered as those that Prodigal finds in eukaryotes."""
    share = coding_share(found, dna)
    is_sparse = share < SPARSE_CODING_SHARE and sum(map(len, dna)) >= MIN_BASES_TO_JUDGE
    if is_sparse or (share < DENSE_CODING_SHARE and lacks_operons(found)):
        fault = f"looks like a eukaryote's DNA, since scattered genes cover only {share:.0%} of it"
        raise request.file.error(f"{fault}. {_FOR_EUKARYOTES} {_IF_MISTAKEN}")


def coding_share(found: Sequence[pyrodigal.Genes], dna: Sequence[str]) -> float:
    """Return the share of the known bases that lie in genes."""
    coding = sum(gene.end - gene.begin + 1 for genes in found for gene in genes)
    known = sum(len(bases) - bases.count("N") - bases.count("n") for bases in dna)
    return coding / max(known, 1)


def lacks_operons(found: Sequence[pyrodigal.Genes]) -> bool:
    """Return True if there are enough neighbours on one strand to tell, and few of them touch."""
    gaps = [
        right.begin - left.end - 1
        for genes in found
        for left, right in pairwise(genes)
        if left.strand == right.strand
    ]
    touching = sum(gap in TOUCHING_GAPS for gap in gaps)
    return len(gaps) >= MIN_NEIGHBOURS_TO_JUDGE and touching < MIN_SHARE_IN_OPERONS * len(gaps)


def _are_transcripts(found: Sequence[pyrodigal.Genes], contigs: Sequence[SeqRecord]) -> bool:
    """A short contig cuts its genes, whereas a transcript, or a virus's segment, has one whole."""
    if len(contigs) < MIN_SEQUENCES_TO_JUDGE or _VIRAL_HEADER.search(contigs[0].description):
        return False
    return sum(map(_is_one_whole_gene, found)) >= MIN_SHARE_OF_TRANSCRIPTS * len(contigs)


def _is_one_whole_gene(genes: pyrodigal.Genes) -> bool:
    are_cut = [
        gene.partial_begin or gene.partial_end
        for gene in genes
        if gene.end - gene.begin >= MIN_BASES_IN_SURE_GENE
    ]
    return are_cut == [False]


def _says_transcript(contig: SeqRecord) -> bool:
    if contig.annotations.get("molecule_type") == "mRNA":
        return True
    return bool(_TRANSCRIPT_HEADER.match(f"{contig.id} {contig.description}"))
