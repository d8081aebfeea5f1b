"""This module reads a genome from GFF3, with its own DNA or beside a FASTA file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from signpair.data.genome import Genome, GenomeProtein, GffLine, UniqueNames, first, is_circular
from signpair.data.headers import accession
from signpair.errors import listed
from signpair.inputs.genomes.coding import Cds, genome_of
from signpair.inputs.genomes.contigs import read_contigs
from signpair.inputs.genomes.gff_features import add_features
from signpair.inputs.genomes.gff_lines import parse_gff
from signpair.inputs.genomes.organism import with_organism
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

_PRODIGAL_ID = re.compile(r"\bID=(\d+_\d+);")
_PRODIGAL_CODE = re.compile(r"# Model Data:.*\btransl_table=(\d+)")


def read_gff_with_dna(request: GenomeRequest) -> Genome:
    items, contigs = parse_gff(request.file, request.log)
    if not contigs:
        raise request.file.error(
            "is GFF3 without a sequence. Give the FASTA file of its contigs or proteins as the "
            "genome, and this file with --gff."
        )
    return _from_dna(request, request.file, items, contigs)


def read_gff_beside_contigs(request: GenomeRequest, gff: InputFile) -> Genome:
    items, _ = parse_gff(gff, request.log)
    return _from_dna(
        request, gff, items, list(read_contigs(request.file, read_lines(request.file)))
    )


def read_gff_beside_proteins(request: GenomeRequest, gff: InputFile, fasta: Genome) -> Genome:
    """Give each CDS its protein. Those that the GFF3 file lacks come last, without coordinates."""
    items, contigs = parse_gff(gff, request.log)
    lines = _lines_by_contig(items)
    contigs = contigs or [_without_bases(name, lines[name]) for name in lines]
    genes = _coding_sequences(gff, contigs, lines)
    by_name = {name: protein for protein in fasta.proteins for name in _fasta_names(protein)}
    pairs = {gene: match for gene in genes if (match := _protein_of(gene, by_name))}
    if not pairs:
        first_names = " or ".join(dict.fromkeys(_gff_names(genes[0]))) or "nothing"
        raise gff.error(
            f"names none of the proteins of {request.file}, such as {fasta.proteins[0].record.id}. "
            f"Its first CDS is called {first_names}. Give "
            "the two files of one annotation, or the contigs in place of the proteins."
        )
    lacking = [next(iter(_gff_names(g)), "?") for g in genes if g not in pairs and not g.is_pseudo]
    request.log.add(
        gff, "warning", "CDS without a protein in the FASTA file", len(lacking), lacking
    )
    kept = [_with_protein(g, pairs.get(g)) for g in genes if g in pairs or g.is_pseudo]
    genome = genome_of(request, contigs, kept)
    placed = set(pairs.values())
    unplaced = [protein for protein in fasta.proteins if protein not in placed]
    ids = [protein.record.id for protein in unplaced]
    request.log.add(request.file, "warning", "proteins without a CDS in the GFF3", len(ids), ids)
    proteins = _with_unique_ids(genome.proteins + unplaced)
    return with_organism(replace(fasta, proteins=proteins, contigs=contigs, gff=items))


def _from_dna(
    request: GenomeRequest, gff: InputFile, items: list[GffLine | str], contigs: list[SeqRecord]
) -> Genome:
    genes = _coding_sequences(gff, contigs, _lines_by_contig(items))
    comments = (item for item in items if isinstance(item, str))
    codes = {int(match[1]) for comment in comments if (match := _PRODIGAL_CODE.match(comment))}
    if len(codes) == 1 and codes <= unambiguous_dna_by_id.keys():
        request = replace(request, genetic_code=codes.pop())
    return with_organism(replace(genome_of(request, contigs, genes), gff=items))


def _lines_by_contig(items: Sequence[GffLine | str]) -> dict[str, list[GffLine]]:
    lines = defaultdict(list)
    for item in items:
        if isinstance(item, GffLine):
            lines[item.contig].append(item)
    return lines


def _without_bases(name: str, lines: Sequence[GffLine]) -> SeqRecord:
    circles = [line for line in lines if _says_circular(line)]
    return SeqRecord(Seq(None, max(line.end for line in circles or lines)), name, name, "")


def _says_circular(line: GffLine) -> bool:
    return first(line.attributes, "Is_circular").lower() == "true"


def _coding_sequences(
    gff: InputFile, contigs: Sequence[SeqRecord], lines: dict[str, list[GffLine]]
) -> list[Cds]:
    by_id = {str(contig.id): contig for contig in contigs}
    genes = []
    for name, own_lines in lines.items():
        if (contig := by_id.get(name)) is None:
            raise gff.error(
                f"the contig {name} is not among the sequences, which are called "
                f"{listed(list(by_id), most=3)}. Give the assembly that was annotated.",
                own_lines[0].number,
            )
        if any(map(_says_circular, own_lines)):
            contig.annotations["topology"] = "circular"
        _check_ranges(gff, contig, own_lines)
        genes += add_features(contig, own_lines)
    if not genes:
        raise gff.error(
            "has no CDS. Give a GFF3 file of protein-coding genes. For a prokaryote or a virus, "
            "the contigs alone will do, as FASTA."
        )
    return genes


def _check_ranges(gff: InputFile, contig: SeqRecord, lines: Sequence[GffLine]) -> None:
    """Only on a circular contig may a feature run past the end, and then only once round."""
    limit = 2 * len(contig) if is_circular(contig) else len(contig)
    for line in lines:
        if line.end > limit:
            raise gff.error(
                f"the {line.type} ends at {line.end:,}, but {contig.id} has {len(contig):,} bases. "
                "Give the assembly that was annotated, or mark the contig with Is_circular=true.",
                line.number,
            )


def _fasta_names(protein: GenomeProtein) -> list[str]:
    """Return the names by which a GFF3 file may know a protein."""
    record = protein.record
    name = accession(record.id)
    unversioned = [name.rpartition(".")[0]] if name.startswith("ENS") else []
    return [*_PRODIGAL_ID.findall(record.description), *unversioned, name, record.id]


def _gff_names(gene: Cds) -> list[str]:
    """Return the names by which a FASTA file may know a CDS, the most specific first."""
    line = gene.lines[0]
    tag, *others = gene.names
    names = [*others, line.id, *line.parents, gene.get("Name"), tag, gene.get("locus_tag")]
    return [name for name in names if name]


def _protein_of(gene: Cds, by_name: dict[str, GenomeProtein]) -> GenomeProtein | None:
    return next((by_name[name] for name in _gff_names(gene) if name in by_name), None)


def _with_protein(gene: Cds, protein: GenomeProtein | None) -> Cds:
    if protein is None:
        return gene
    gene.feature.qualifiers["translation"] = [protein.translation]
    tag, *others = gene.names
    return replace(
        gene,
        names=(tag, protein.record.id, *others),
        product=gene.product or protein.given_product,
        in_pseudogene=gene.in_pseudogene or protein.record.is_pseudo,
    )


def _with_unique_ids(proteins: Sequence[GenomeProtein]) -> list[GenomeProtein]:
    names = UniqueNames()
    return [replace(p, record=replace(p.record, id=names.take(p.record.id))) for p in proteins]
