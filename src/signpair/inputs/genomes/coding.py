"""This module turns a genome's CDS features into proteins, whatever format they came in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.SeqFeature import SeqFeature
from Bio.SeqRecord import SeqRecord

from signpair.data.genome import (
    Genome,
    GenomeProtein,
    GffLine,
    UniqueNames,
    first,
    is_pseudo,
    location_of,
)
from signpair.data.record import Record
from signpair.inputs.genomes.limits import check_protein_count
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.genomes.translation import (
    BACTERIAL_CODE,
    MYCOPLASMA_CODE,
    lies_in_dna,
    missing_ends,
    translate_cds,
)
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import MAX_LENGTH, protein_record
from signpair.inputs.sequences.nucleotides import STANDARD_CODE

NO_SEQUENCE = "no translation, and no DNA to make one from"
GENES_TO_JUDGE = 200
MIN_BROKEN_GENES = 5  # So few may be unmarked pseudogenes, and say nothing of the genetic code.
MAX_SPLICED_SHARE = 0.1  # Prokaryotes join a few genes, at frameshifts and at the origin.


@dataclass(frozen=True, eq=False)
class Cds:
    """A CDS feature, with what the rest of its file says of it."""

    contig: SeqRecord
    feature: SeqFeature
    in_pseudogene: bool = False
    lines: tuple[GffLine, ...] = ()
    names: tuple[str, ...] = ()  # GFF3 offers these as the protein's id, the best first.
    locus: str = ""  # This names the gene, for a CDS that has no locus tag.
    product: str = ""  # This is the transcript's or the gene's, for a CDS that has none.

    def get(self, *keys: str) -> str:
        return first(self.feature.qualifiers, *keys)

    @property
    def is_pseudo(self) -> bool:
        return self.in_pseudogene or is_pseudo(self.feature)

    @property
    def needs_translating(self) -> bool:
        return not self.get("translation") and lies_in_dna(self.feature, self.contig)


def genome_of(request: GenomeRequest, contigs: list[SeqRecord], genes: Sequence[Cds]) -> Genome:
    """Name and translate the genes. Each feature gains the genetic code that was used for it."""
    check_protein_count(request.file, len(genes))
    code, notes = _default_code(request, genes)
    proteins = [
        _protein(request, gene, name, code)
        for gene, name in zip(genes, _protein_ids(genes), strict=True)
    ]
    if not any(protein.record.sequence for protein in proteins):
        raise request.file.error(
            "has no CDS with a translation, or with the DNA to make one. Download the full "
            "record, which NCBI calls 'GenBank (full)'."
        )
    _check_stops(request, proteins)
    return Genome(proteins, contigs, notes=notes)


def _protein_ids(genes: Sequence[Cds]) -> list[str]:
    """Name each protein by the first of its names that no other protein has."""
    choices = [
        dict.fromkeys(_as_id(name) for name in _names(gene) if name.strip()) for gene in genes
    ]
    uses = Counter(name for names in choices for name in names)
    genes_so_far: Counter[str | None] = Counter()
    taken, ids = UniqueNames(), []
    for gene, names in zip(genes, choices, strict=True):
        genes_so_far[gene.contig.id] += 1
        by_place = _as_id(f"{gene.contig.id}_{genes_so_far[gene.contig.id]}")
        unique = (name for name in names if uses[name] == 1)
        ids.append(taken.take(next(unique, next(iter(names), by_place))))
    return ids


def _names(gene: Cds) -> list[str]:
    return list(gene.names) or [gene.get("locus_tag"), gene.get("protein_id"), gene.get("ID")]


def _as_id(name: str) -> str:
    return "_".join(name.split())


def _protein(request: GenomeRequest, gene: Cds, name: str, default_code: int) -> GenomeProtein:
    product = " ".join((gene.get("product") or gene.product).split())
    translation = given = "".join(gene.get("translation").split()).removesuffix("*")
    if gene.needs_translating:
        code = _own_code(request, gene) or default_code
        translation = translate_cds(gene.feature, gene.contig, code)
        if code != STANDARD_CODE and not gene.is_pseudo:
            gene.feature.qualifiers.setdefault("transl_table", [str(code)])
    line = gene.lines[0].number if gene.lines else 0
    if translation:
        log = InputLog() if gene.is_pseudo else request.log  # Its stops are no news.
        record = protein_record(request.file, name, product, translation, line, log, MAX_LENGTH)
    else:
        record = Record(name, product, "", line, NO_SEQUENCE)
        if not gene.is_pseudo:
            request.log.add(request.file, "warning", f"CDS with {NO_SEQUENCE}", examples=[name])
    is_partial = any(missing_ends(gene.feature)) or "partial" in gene.feature.qualifiers
    record = replace(record, is_pseudo=gene.is_pseudo, is_partial=is_partial or record.is_partial)
    written = given if gene.is_pseudo else translation
    locus = _as_id(gene.get("locus_tag") or gene.locus) or name
    return GenomeProtein(record, locus, product, written, gene.feature, gene.lines)


def _own_code(request: GenomeRequest, gene: Cds) -> int | None:
    if not (text := gene.get("transl_table")):
        return None
    if not text.isdecimal() or int(text) not in unambiguous_dna_by_id:
        raise (request.gff or request.file).error(
            f"a CDS in {gene.contig.id} has transl_table={text:.20}, which is none of NCBI's "
            "genetic codes. Mend or remove it.",
            gene.lines[0].number if gene.lines else None,
        )
    return int(text)


def _default_code(request: GenomeRequest, genes: Sequence[Cds]) -> tuple[int, list[str]]:
    """Choose the code for genes that name none, and return a note if the choice is unusual."""
    if request.genetic_code:
        return request.genetic_code, []
    spliced = sum(len(location_of(gene.feature).parts) > 1 for gene in genes)
    if request.is_eukaryote or spliced > max(1, MAX_SPLICED_SHARE * len(genes)):
        return STANDARD_CODE, []
    open_genes = [
        gene
        for gene in genes
        if gene.needs_translating and not gene.is_pseudo and not gene.get("transl_table")
    ]
    sample = open_genes[:: 1 + len(open_genes) // GENES_TO_JUDGE]
    broken = [gene for gene in sample if _has_stop(gene, BACTERIAL_CODE)]
    mended = sum(not _has_stop(gene, MYCOPLASMA_CODE) for gene in broken)
    if mended >= max(MIN_BROKEN_GENES, len(sample) / 5, 0.9 * len(broken)):
        note = "The file names no genetic code. Code 4 was used, since many genes have TGA inside."
        request.log.add(
            request.file, "warning", "genetic code 4 used, since genes read through TGA"
        )
        return MYCOPLASMA_CODE, [note]
    return BACTERIAL_CODE, []


def _has_stop(gene: Cds, code: int) -> bool:
    return "*" in translate_cds(gene.feature, gene.contig, code)


def _check_stops(request: GenomeRequest, proteins: Sequence[GenomeProtein]) -> None:
    records = [protein.record for protein in proteins if not protein.record.is_pseudo]
    broken = [record.id for record in records if record.inner_stops]
    if len(broken) >= MIN_BROKEN_GENES and 2 * len(broken) > len(records):
        raise request.file.error(
            f"{len(broken):,} of its {len(records):,} genes have stop codons inside, such as "
            f"{broken[0]}. Check that the genes belong to this version of the assembly, or give "
            "their code with --genetic-code."
        )
    request.log.add(request.file, "warning", "genes with a stop codon inside", len(broken), broken)
