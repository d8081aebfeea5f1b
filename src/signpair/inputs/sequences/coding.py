"""This module translates FASTA entries, and refuses DNA that is not coding sequence."""

from collections.abc import Sequence
from dataclasses import replace

from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta_entries import FastaEntry
from signpair.inputs.sequences.nucleotides import (
    QualifierError,
    foreign_base,
    looks_like_nucleotides,
    translate_coding,
)
from signpair.inputs.text.file import InputFile

# A gene may read through a stop or two. A wrong frame has a stop in about every 20 codons.
MAX_INNER_STOPS = 2
BAD_QUALIFIER = "records skipped for an unknown [frame=] or [transl_table=]"
MANY_STOPS = f"over {MAX_INNER_STOPS} stop codons inside, so not a coding sequence in this frame"
GENE_FINDING_ADVICE = (
    "For contigs or transcripts, the genes must be found first. signpair annotate does that for "
    "prokaryotes and viruses, with Prodigal. Use BRAKER for eukaryotes, or TransDecoder for "
    "transcripts, and give their proteins."
)


def check_coding(file: InputFile, head: Sequence[FastaEntry], genetic_code: int) -> None:
    """Raise an error if a file's first entries cannot be translated, or most have inner stops.

    One stop in all is allowed, so that a lone selenoprotein can be read.
    """
    stops, errors = [], []
    for entry in head:
        try:
            protein, _ = translate_coding(entry.text, entry.description, genetic_code)
        except InputError as error:
            errors.append(_entry_error(file, entry, error))
        else:
            stops.append(0 if "[pseudo=true]" in entry.description else _inner_stops(protein))
    if errors and not stops and not _is_dna_with_a_slip(head):
        raise errors[0]
    with_stops = sum(count > 0 for count in stops)
    if 2 * with_stops > len(stops) and sum(stops) > 1:
        raise file.error(
            f"does not hold coding sequences: {with_stops} of the first {len(stops)} records have "
            f"stop codons inside. {GENE_FINDING_ADVICE} If these are genes, check their reading "
            f"frame, and whether the genetic code {genetic_code} is theirs."
        )


def translate_entry(
    file: InputFile, entry: FastaEntry, genetic_code: int, log: InputLog
) -> tuple[FastaEntry, str | None]:
    """Return the entry as a protein, and the reason to skip it if there is one."""
    try:
        protein, spare_bases = translate_coding(entry.text, entry.description, genetic_code)
    except QualifierError as error:
        log.add(file, "warning", BAD_QUALIFIER, examples=[entry.id])
        return entry, str(error)
    except InputError as error:
        raise _entry_error(file, entry, error) from None
    if _inner_stops(protein) > MAX_INNER_STOPS:
        log.add(file, "warning", f"records skipped for {MANY_STOPS}", examples=[entry.id])
        return entry, MANY_STOPS
    log.add(file, "changed", "coding sequences translated")
    if spare_bases:
        log.add(file, "warning", "incomplete last codon dropped", examples=[entry.id])
    if _inner_stops(protein):
        log.add(file, "warning", "stop codon inside: check the reading frame", examples=[entry.id])
    return replace(entry, body=[(entry.line, protein)]), None


def _is_dna_with_a_slip(entries: Sequence[FastaEntry]) -> bool:
    """A foreign letter in DNA costs only its own record, which gets a note."""
    text = "".join(entry.text for entry in entries)
    return looks_like_nucleotides(text, 0) and bool(foreign_base(text))


def _inner_stops(protein: str) -> int:
    return protein.rstrip("*").count("*")


def _entry_error(file: InputFile, entry: FastaEntry, error: InputError) -> InputError:
    return file.error(f"in {entry.id}, {error}", entry.line)
