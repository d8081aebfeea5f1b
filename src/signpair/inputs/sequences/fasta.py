"""This module turns the entries of a FASTA file into clean protein records."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, islice

from signpair.data.proteins import Proteins
from signpair.data.record import Record
from signpair.data.residues import ALPHABET, clean_sequence
from signpair.errors import InputError
from signpair.files import StrPath
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.coding import GENE_FINDING_ADVICE, check_coding, translate_entry
from signpair.inputs.sequences.fasta_entries import FastaEntry, fasta_entries
from signpair.inputs.sequences.marks import marked
from signpair.inputs.sequences.nucleotides import (
    STANDARD_CODE,
    check_genetic_code,
    foreign_base,
    looks_like_nucleotides,
)
from signpair.inputs.sequences.records import usable_proteins
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

EMPTY = "empty sequence"
ALL_UNKNOWN = "no known residue (all X)"
UNAVAILABLE = "no sequence, only a note that it is unavailable"
NUCLEOTIDES = "nucleotides, not amino acids"
FOREIGN_CHARACTER = "a character that does not belong in a sequence"
REPEATED_ID = "id repeats an earlier one: an id is the header up to its first space"

MAX_LENGTH = 100_000  # This is about twice the longest known protein.
RECORDS_TO_JUDGE = 20
CHARACTERS_TO_JUDGE = 100_000  # So much of each of those records is looked at.
# Short peptides can be spelt with A, C, G and T alone; a lone one needs more evidence than a file.
MIN_BASES_IN_FILE = 12
MIN_BASES_IN_RECORD = 50

_TRANSLATE_ADVICE = (
    "Give protein sequences. For coding sequences, set `translate: true` in the dataset, or give "
    f"signpair predict the option --translate. {GENE_FINDING_ADVICE}"
)
# Position numbers stand apart, so a digit that touches a letter betrays a header without its ">".
_STRAY_HEADER = re.compile(r"\d(?<=[A-Za-z]\d)")
_FOREIGN = re.compile(rf"{_STRAY_HEADER.pattern}|[^A-Za-z\s\d*+.~-]")
# BioMart and others write these where a sequence would be. All their letters are amino acids.
_PLACEHOLDER = re.compile(
    r"(?i)(?:sequence\s*(?:un|not\s*)available|no\s+sequence(?:\s+available)?|not\s+available)\W*"
)
_CLEAN = re.compile(f"[{ALPHABET}\n]*")
_NOT_LETTERS = re.compile("[^A-Za-z]+")


class _SeenIds:
    """This set keeps 8 bytes of each id, where a set of strings would take about 100."""

    def __init__(self) -> None:
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def repeats(self, name: str) -> bool:
        """Add an id, and return True if it was there already."""
        digest = hashlib.blake2b(name.encode(), digest_size=10).digest()
        bucket, key = self._buckets[digest[:2]], digest[2:]
        if key in bucket:
            return True
        bucket.extend(key)
        return False


def read_fasta(
    path: StrPath | InputFile,
    log: InputLog,
    *,
    translate: bool = False,
    genetic_code: int = STANDARD_CODE,
) -> Proteins:
    """Return the proteins that can be scored, each once."""
    file = InputFile.of(path)
    records = stream_fasta(
        file, log, translate=translate, genetic_code=genetic_code, max_length=None, strict=True
    )
    return usable_proteins(file, records, log)


def stream_fasta(
    path: StrPath | InputFile,
    log: InputLog,
    *,
    translate: bool = False,
    genetic_code: int = STANDARD_CODE,
    max_length: int | None = MAX_LENGTH,
    strict: bool = False,
) -> Iterator[Record]:
    """Yield every record of a file, or of standard input ("-"), one at a time.

    A record that cannot be scored has a `problem`, and a repeated id gets a warning. With `strict`,
    a foreign character or a record of nucleotides is an error, and repeated ids are left to the
    caller. `genetic_code` serves the headers that have no [transl_table=].
    """
    file = InputFile.of(path)
    check_genetic_code(genetic_code)
    entries = fasta_entries(file)
    head = list(islice(entries, RECORDS_TO_JUDGE))
    code = genetic_code if translate else None
    _check_molecule(file, head, code)
    seen = _SeenIds()
    for entry in chain(head, entries):
        if not strict and seen.repeats(entry.id):
            log.add(file, "warning", REPEATED_ID, examples=[entry.id])
        record = _read_entry(file, entry, log, code, max_length, strict)
        if strict and record.problem == NUCLEOTIDES:
            raise file.error(f"{record.id} is {NUCLEOTIDES}. {_TRANSLATE_ADVICE}", record.line)
        yield record


def protein_record(
    file: InputFile,
    name: str,
    description: str,
    text: str,
    line: int,
    log: InputLog,
    max_length: int | None = None,
) -> Record:
    """Make a record from a format that holds only proteins, even if one looks like DNA."""
    record = _record(file, FastaEntry(name, description, line, [(line, text)]), log, max_length)
    if record.problem == NUCLEOTIDES:
        return replace(record, problem=None)
    if record.problem:
        log.add(file, "skipped", record.problem, examples=[name])
    return record


def count_records(path: StrPath | InputFile) -> int | None:
    """Count the records of a file, or return None if it cannot be read twice."""
    file = InputFile.of(path)
    if not file.can_be_read_twice:
        return None
    return sum(line.lstrip().startswith(">") for _, line in read_lines(file))


def _check_molecule(file: InputFile, head: list[FastaEntry], genetic_code: int | None) -> None:
    """Raise an error if the file as a whole is not protein or, given a code, not coding DNA."""
    starts = [
        replace(entry, body=[(entry.line, entry.text[:CHARACTERS_TO_JUDGE])])
        for entry in head
        if entry.body and not _is_placeholder(entry)
    ]
    if genetic_code:
        check_coding(file, starts, genetic_code)
    elif looks_like_nucleotides("".join(entry.text for entry in starts), MIN_BASES_IN_FILE):
        raise file.error(f"holds {NUCLEOTIDES}. {_TRANSLATE_ADVICE}")


def _read_entry(
    file: InputFile,
    entry: FastaEntry,
    log: InputLog,
    genetic_code: int | None,
    max_length: int | None,
    strict: bool,
) -> Record:
    """Turn an entry into a record, and translate it if there is a `genetic_code`."""
    translate, reason = genetic_code is not None, None
    if _is_placeholder(entry):
        record = _without_sequence(entry, UNAVAILABLE)
    elif _plainly_too_long(entry, max_length, translate):
        record = _without_sequence(entry, _too_long(max_length))
    elif not strict and (fault := _foreign_character(file, entry, translate)):
        record, reason = _without_sequence(entry, fault), FOREIGN_CHARACTER
    else:
        if genetic_code:
            entry, fault = translate_entry(file, entry, genetic_code, log)
            if fault:
                return _without_sequence(entry, fault)
        record = _record(file, entry, log, max_length)
    if record.problem:
        log.add(file, "skipped", reason or record.problem, examples=[record.id])
    return record


def _is_placeholder(entry: FastaEntry) -> bool:
    return len(entry.body) < 3 and bool(_PLACEHOLDER.fullmatch(entry.text))


def _plainly_too_long(entry: FastaEntry, max_length: int | None, translate: bool) -> bool:
    """Count letters only as far as the limit, so that a huge record is never cleaned."""
    if max_length is None:
        return False
    limit = 3 * (max_length + 2) if translate else max_length  # Allow for a frame and a stop.
    if sum(len(text) for _, text in entry.body) <= limit:
        return False
    letters = accumulate(len(_NOT_LETTERS.sub("", text)) for _, text in entry.body)
    return any(total > limit for total in letters)


def _too_long(max_length: int | None) -> str:
    return f"longer than {max_length:,} residues"


def _without_sequence(entry: FastaEntry, problem: str) -> Record:
    return marked(Record(entry.id, entry.description, "", entry.line, problem), "")


def _foreign_character(file: InputFile, entry: FastaEntry, translate: bool) -> str | None:
    """Describe the first character that does not belong in the sequence, if there is one."""
    find = foreign_base if translate else _foreign_residue
    if not find(entry.text):
        return None
    if joined := [line for line in entry.body if ">" in line[1]]:  # That hides a whole record.
        raise next(_faults_by_line(file, replace(entry, body=joined)))
    number, character = next((n, foreign) for n, text in entry.body if (foreign := find(text)))
    kind = "a nucleotide" if translate else "an amino acid"
    hint = ". If that line is a header, start it with '>'" if character.isdecimal() else ""
    return f"{character!r} on line {number} is not {kind}{hint}"


def _foreign_residue(text: str) -> str | None:
    return match[0] if (match := _FOREIGN.search(text)) else None


def _record(file: InputFile, entry: FastaEntry, log: InputLog, max_length: int | None) -> Record:
    try:
        sequence, changes = _residues(entry.text)
    except InputError:
        raise next(_faults_by_line(file, entry)) from None
    if max_length is not None and len(sequence) > max_length:
        return _without_sequence(entry, _too_long(max_length))
    for change, count in changes.items():
        log.add(file, "changed", change, count, [entry.id])
    record = Record(entry.id, entry.description, sequence, entry.line, _problem(entry, sequence))
    return marked(record, entry.text)


def _residues(text: str) -> tuple[str, dict[str, int]]:
    """Return the clean sequence, and how often each kind of change was made to it."""
    if _CLEAN.fullmatch(text):  # Nearly all sequences are clean.
        return text.replace("\n", ""), {}
    if ">" in text:
        raise InputError(
            "'>' stands inside a sequence, as when files are joined without a final newline. "
            "Start a new line before it."
        )
    if _STRAY_HEADER.search(text):
        raise InputError(f"{text[:40]!r} is not a sequence. If it is a header, start it with '>'.")
    return clean_sequence(text)


def _faults_by_line(file: InputFile, entry: FastaEntry) -> Iterator[InputError]:
    for number, text in entry.body:
        try:
            _residues(text)
        except InputError as error:
            yield file.error(f"in {entry.id}, {error}", number)


def _problem(entry: FastaEntry, sequence: str) -> str | None:
    if not sequence:
        return EMPTY
    if not sequence.strip("X"):
        return ALL_UNKNOWN
    return NUCLEOTIDES if looks_like_nucleotides(entry.text, MIN_BASES_IN_RECORD) else None
