"""This module reads a genome's proteins from FASTA, with the genes and products in the headers."""

import re
from dataclasses import replace

from signpair.data.genome import Genome, GenomeProtein, UniqueNames
from signpair.data.record import Record
from signpair.inputs.genomes.headers import loci_of, organism_in_headers, products_of
from signpair.inputs.genomes.limits import check_protein_count
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.genomes.translation import BACTERIAL_CODE
from signpair.inputs.sequences.fasta import UNAVAILABLE, count_records, stream_fasta
from signpair.inputs.sequences.fasta_entries import FastaEntry, fasta_entries
from signpair.inputs.sequences.nucleotides import STANDARD_CODE


def read_protein_fasta(request: GenomeRequest, *, translate: bool = False) -> Genome:
    """Read proteins or, with `translate`, their coding sequences."""
    records = _records(request, translate)
    if translate:
        translations = [record.sequence for record in records]
    else:
        translations = list(map(_as_written, records, fasta_entries(request.file)))
    ids = [record.id for record in records]
    descriptions = [record.description for record in records]
    loci, products = loci_of(ids, descriptions), products_of(ids, descriptions)
    names, proteins = UniqueNames(), []
    for given, locus, product, translation in zip(
        records, loci, products, translations, strict=True
    ):
        record = replace(given, id=names.take(given.id))
        proteins.append(GenomeProtein(record, locus or record.id, product, translation))
    taxon, organism = organism_in_headers(descriptions)
    return Genome(proteins, taxon=taxon, organism=organism)


def _records(request: GenomeRequest, translate: bool) -> list[Record]:
    file = request.file
    check_protein_count(file, count_records(file) or 0)
    code = request.genetic_code or (STANDARD_CODE if request.is_eukaryote else BACTERIAL_CODE)
    records = list(stream_fasta(file, request.log, translate=translate, genetic_code=code))
    if all(record.problem for record in records):
        raise file.error(f"has no usable protein ({records[0].id}: {records[0].problem}).")
    return records


def _as_written(record: Record, entry: FastaEntry) -> str:
    """Return the protein with the U, O and inner stops that its record has lost."""
    if record.problem == UNAVAILABLE:
        return ""
    return re.sub("[^A-Z*]+", "", entry.text.upper()).rstrip("*")
