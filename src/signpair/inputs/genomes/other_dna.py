"""This module refuses the DNA whose genes Prodigal would get wrong: eukaryotes', and transcripts."""

import re
from collections.abc import Sequence

import pyrodigal
from Bio.SeqRecord import SeqRecord

from signpair.inputs.genomes.request import GenomeRequest

MIN_CODING_SHARE = 0.6

_FOR_EUKARYOTES = (
    "signpair finds genes only in prokaryotes and viruses. Find them with BRAKER, Helixer or "
    "funannotate, and give its GFF3 file with --gff, or its proteins."
)
_FOR_TRANSCRIPTS = "Find their coding regions with TransDecoder, and give its proteins."
_TRANSCRIPT_HEADER = re.compile(
    r"TRINITY_|comp\d+_c\d+_seq|NODE_.*_g\d+_i\d+|[NX]M_\d|ENS[A-Z]*T\d|M?STRG\.|TCONS_|PB\.\d+\.\d"
    r"|transcript[/_]?\d|.*(, mRNA$|\bmRNA sequence$| cdna |^\S+ TSA: )"
)


def check_contigs(request: GenomeRequest, contigs: Sequence[SeqRecord]) -> None:
    """Raise an error if the taxon, the headers or poly-A tails show that the DNA will not do."""
    if 2 * sum(map(_is_transcript, contigs)) > len(contigs) and request.is_eukaryote is not False:
        raise request.file.error(f"holds transcripts, not a genome. {_FOR_TRANSCRIPTS}")
    if request.is_eukaryote:
        raise request.file.error(
            f"holds a eukaryote's DNA without genes. {_FOR_EUKARYOTES} For transcripts, use "
            "TransDecoder."
        )


def check_genes(
    request: GenomeRequest, found: Sequence[pyrodigal.Genes], dna: Sequence[str]
) -> None:
    """Raise an error if there are no genes, or if they are not packed as a prokaryote's are."""
    if not any(found):
        raise request.file.error("no protein-coding gene was found in its DNA. Check the file.")
    share = coding_share(found, dna)
    if request.is_eukaryote is None and share < MIN_CODING_SHARE:
        raise request.file.error(f"looks like a eukaryote's DNA. {_FOR_EUKARYOTES}")


def coding_share(found: Sequence[pyrodigal.Genes], dna: Sequence[str]) -> float:
    """Return the share of the known bases that lie in genes."""
    coding = sum(gene.end - gene.begin + 1 for genes in found for gene in genes)
    known = sum(len(bases) - bases.count("N") - bases.count("n") for bases in dna)
    return coding / max(known, 1)


def _is_transcript(contig: SeqRecord) -> bool:
    if contig.annotations.get("molecule_type") == "mRNA":
        return True
    return bool(_TRANSCRIPT_HEADER.match(f"{contig.id} {contig.description}"))
