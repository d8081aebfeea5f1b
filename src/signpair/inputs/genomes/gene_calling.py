"""This module finds the protein-coding genes of prokaryotic and viral contigs, with Pyrodigal."""

import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version

import pyrodigal
from Bio.SeqFeature import AfterPosition, BeforePosition, SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from signpair.data.genome import GENE_CALLER, Genome, bases_of
from signpair.data.headers import accession
from signpair.inputs.genomes.coding import Cds, genome_of
from signpair.inputs.genomes.limits import check_bases_to_call
from signpair.inputs.genomes.other_dna import (
    check_contigs,
    check_density,
    check_genes,
    coding_share,
    lacks_operons,
)
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.genomes.translation import BACTERIAL_CODE, MYCOPLASMA_CODE

GRACILIBACTERIA_CODE = 25  # It has the stops of code 4, and reads TGA as glycine.
MIN_BASES_TO_TRAIN = 100_000  # This is Prodigal's advice.
MAX_BASES_TO_TRAIN = 20_000_000  # More than any one prokaryote has must be a mixture.
# Much DNA is tried in part first, so that a eukaryote's is refused in seconds.
MAX_BASES_WITHOUT_TRIAL = 10_000_000
BASES_IN_TRIAL = 1_000_000
BASES_IN_STRETCH = 25_000
# As in CheckM, code 4 is chosen if its genes cover clearly more of the DNA, and most of it.
MIN_GAIN_OF_CODE_4 = 0.05
MIN_SHARE_OF_CODE_4 = 0.7
USUAL_CODING_SHARE = 0.85  # Code 4 is not tried on a genome that is so dense under code 11.

_VERSION = version("pyrodigal")


def call_genes(request: GenomeRequest, contigs: list[SeqRecord]) -> Genome:
    """Add a gene and a CDS to the contigs for each protein that is found."""
    size = sum(map(len, contigs))
    check_bases_to_call(request.file, size)
    check_contigs(request, contigs)
    code = request.genetic_code
    if code and code not in pyrodigal.TRANSLATION_TABLES:
        raise request.file.error(f"{GENE_CALLER} cannot find genes with the genetic code {code}.")
    dna = [bases_of(contig) for contig in contigs]
    if request.is_eukaryote is None and size > MAX_BASES_WITHOUT_TRIAL:
        sample = _sample(dna, size)
        check_density(request, _find(_ready_finder(code), sample, request.threads), sample)
    # Prodigal's ready models each have their own code, so another code needs training.
    least = MIN_BASES_TO_TRAIN if code in (None, BACTERIAL_CODE) else pyrodigal.MIN_SINGLE_GENOME
    if least <= size <= MAX_BASES_TO_TRAIN:
        found, mode = _trained_genes(request, dna), "trained on this genome"
    else:
        found, mode = _find(_ready_finder(code), dna, request.threads), "in metagenomic mode"
    check_genes(request, found, contigs)
    genes = [
        cds
        for contig, own_genes in zip(contigs, found, strict=True)
        for cds in _add_features(contig, own_genes, code)
    ]
    codes = " and ".join(sorted({gene.get("transl_table") for gene in genes}, key=int))
    request.log.add(request.file, "changed", "genes called; RNA genes are not called", len(genes))
    note = (
        f"Genes were called by {GENE_CALLER} {_VERSION}, {mode}, with genetic code "
        f"{codes}. RNA genes are not called."
    )
    return replace(genome_of(request, contigs, genes), notes=[note], has_called_genes=True)


def _sample(dna: Sequence[str], size: int) -> list[str]:
    """Return stretches from all over the DNA."""
    starts = [(bases, start) for bases in dna for start in range(0, len(bases), BASES_IN_STRETCH)]
    return [
        bases[start : start + BASES_IN_STRETCH]
        for bases, start in starts[:: size // BASES_IN_TRIAL]
    ]


def _trained_genes(request: GenomeRequest, dna: Sequence[str]) -> list[pyrodigal.Genes]:
    code = request.genetic_code or BACTERIAL_CODE
    found = _find(_trained_finder(dna, code), dna, request.threads)
    share = coding_share(found, dna)
    if request.genetic_code or share >= USUAL_CODING_SHARE:
        return found
    recoded = _find(_trained_finder(dna, MYCOPLASMA_CODE), dna, request.threads)
    least = max(share + MIN_GAIN_OF_CODE_4, MIN_SHARE_OF_CODE_4)
    if coding_share(recoded, dna) < least or lacks_operons(recoded):
        return found
    reason = "genetic code 4 used, since genes read through TGA; --genetic-code overrides that"
    request.log.add(request.file, "warning", reason)
    return recoded


def _trained_finder(dna: Sequence[str], code: int) -> pyrodigal.GeneFinder:
    finder = pyrodigal.GeneFinder(mask=True)  # No gene runs across a gap of unknown bases.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "sequence should be at least")
        finder.train(*dna, translation_table=code)  # type: ignore[call-overload]
    return finder


def _ready_finder(code: int | None) -> pyrodigal.GeneFinder:
    """Return a finder with the ready models that have the given code, or else with them all."""
    code = MYCOPLASMA_CODE if code == GRACILIBACTERIA_CODE else code
    models = [m for m in pyrodigal.METAGENOMIC_BINS if m.training_info.translation_table == code]
    bins = pyrodigal.MetagenomicBins(models) if models else None
    return pyrodigal.GeneFinder(meta=True, metagenomic_bins=bins, mask=True)


def _find(finder: pyrodigal.GeneFinder, dna: Sequence[str], threads: int) -> list[pyrodigal.Genes]:
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(finder.find_genes, dna))


def _add_features(contig: SeqRecord, genes: pyrodigal.Genes, code: int | None) -> list[Cds]:
    """Name the genes as Prodigal does: by their contig, and their number in it."""
    added = []
    for number, gene in enumerate(genes, 1):
        start = BeforePosition(gene.begin - 1) if gene.partial_begin else gene.begin - 1
        end = AfterPosition(gene.end) if gene.partial_end else gene.end
        location = SimpleLocation(start, end, gene.strand)
        tag = f"{accession(str(contig.id))}_{number}"
        qualifiers = {
            "locus_tag": [tag],
            "inference": [f"ab initio prediction:{GENE_CALLER}:{_VERSION}"],
            "transl_table": [str(code or gene.translation_table)],
        }
        cds = SeqFeature(location, "CDS", qualifiers=qualifiers)
        contig.features += [SeqFeature(location, "gene", qualifiers={"locus_tag": [tag]}), cds]
        added.append(Cds(contig, cds))
    return added
