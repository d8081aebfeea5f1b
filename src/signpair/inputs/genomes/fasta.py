"""This module finds out what a genome's FASTA file holds, and passes it to the right reader."""

from dataclasses import replace
from itertools import islice

from Bio.SeqRecord import SeqRecord

from signpair.data.genome import Genome, bases_of
from signpair.inputs.genomes.contigs import read_contigs
from signpair.inputs.genomes.gene_calling import call_genes
from signpair.inputs.genomes.gff import read_gff_beside_contigs, read_gff_beside_proteins
from signpair.inputs.genomes.headers import organism_in_headers
from signpair.inputs.genomes.limits import check_bases_to_call
from signpair.inputs.genomes.protein_fasta import read_protein_fasta
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.sequences.fasta import MIN_BASES_IN_FILE
from signpair.inputs.sequences.fasta_entries import content_lines
from signpair.inputs.sequences.nucleotides import looks_like_nucleotides
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

LINES_TO_JUDGE = 1000
MIN_SHARE_OF_WHOLE_GENES = 0.8  # A file of coding sequences also has fragments and pseudogenes.


def read_fasta_genome(request: GenomeRequest) -> Genome:
    file = request.file
    if not _holds_dna(file):
        genome = read_protein_fasta(request)
        return read_gff_beside_proteins(request, request.gff, genome) if request.gff else genome
    if request.gff:
        return read_gff_beside_contigs(request, request.gff)
    contigs, bases = [], 0
    for contig in read_contigs(file, read_lines(file)):
        contigs.append(contig)
        bases += len(contig)
        check_bases_to_call(file, bases)
    if sum(map(_is_whole_gene, contigs)) >= MIN_SHARE_OF_WHOLE_GENES * len(contigs):
        genome = read_protein_fasta(request, translate=True)
        return replace(genome, notes=["The file holds coding sequences, which were translated."])
    taxon, organism = organism_in_headers([contig.description for contig in contigs])
    return replace(call_genes(request, contigs), taxon=taxon, organism=organism)


def _holds_dna(file: InputFile) -> bool:
    """Judge by the first lines that say anything. A chromosome may start with a long gap."""
    lines = (text for _, text in content_lines(file) if not text.startswith(">"))
    informative = (text[:1000] for line in lines if (text := line.strip("Nn")))
    return looks_like_nucleotides("".join(islice(informative, LINES_TO_JUDGE)), MIN_BASES_IN_FILE)


def _is_whole_gene(contig: SeqRecord) -> bool:
    """Return True if the sequence is one reading frame with a start, or NCBI calls it a CDS."""
    if "[gbkey=CDS]" in contig.description:
        return True
    if len(contig) % 3:
        return False
    bases = bases_of(contig).upper()
    inner_codons = (bases[start : start + 3] for start in range(0, len(bases) - 3, 3))
    return bases.startswith(("ATG", "GTG", "TTG")) and {"TAA", "TAG"}.isdisjoint(inner_codons)
