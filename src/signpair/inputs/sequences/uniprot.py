"""This module parses UniProt's flat file, such as uniprot_sprot.dat.

Biopython is not used, because its reader keeps no line numbers, and stops at any change in the
format of references or features, which signpair does not need.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from signpair.data.record import Record
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import protein_record
from signpair.inputs.sequences.fasta_entries import content_lines
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import Lines, read_lines
from signpair.progress import Progress

SEQUENCE, GO_LINE = "  ", "DR   GO;"
_USED_CODES = {"AC", "DT", "DE", "GN", "OS", "OX", "PE", "SQ", SEQUENCE}
_ID = re.compile(r"ID   (\S+)\s+(\w+);.*?(\d+) AA\.")
_GO = re.compile(r"DR   GO; (GO:\d{7}); [CFP]:.*; ([A-Z]+)(?::.*|\.)")
_EVIDENCE_TAG = re.compile(r" ?\{E[A-Z]+:?\d[^}]*}")
_PROTEIN_NAME = re.compile(r"Full=(.*?);(?: |$)")
_FRAGMENT = re.compile(r"Flags:.*\bFragments?;")
_GENE_NAMES = [
    re.compile(rf"\b{kind}=(.*?)(?:, |;(?: |$))")
    for kind in ("Name", "OrderedLocusNames", "ORFNames")
]
# Common names and synonyms start with a capital, unlike "(strain K12)" or "(isolate Zaire)".
_COMMON_NAMES = re.compile(r"(?: \([A-Z](?:[^()]|\([^()]*\))*\))*$")
_TAXON = re.compile(r"NCBI_TaxID=(\d+)")
_EC_NUMBER = re.compile(r"\bEC[= ]([1-7](?:\.(?:n?\d+|-)){3})")  # Until 2008 it had a space.
_DATE = re.compile(r"(\d\d)-([A-Z]{3})-(\d{4})")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_VERSION = re.compile(r"sequence version (\d+)")

GoTerm = tuple[str, str]  # The GO id is followed by the evidence code.


class UniProtEntry(NamedTuple):
    id: str  # The id and the description are written as in UniProt's FASTA headers.
    description: str
    sequence: str
    terms: list[GoTerm]
    ec_numbers: tuple[str, ...]  # Those of its domains and of its cleaved chains are included.
    updated: str  # This is its latest date, such as 2025-06-18, or empty.
    line: int


def is_flat_file(file: InputFile) -> bool:
    return any(_ID.match(text) for _, text in islice(content_lines(file), 1))


def read_entries(file: InputFile) -> list[UniProtEntry]:
    entries, lines = [], read_lines(file)
    with Progress("Reading", "entries") as shown:
        for number, line in lines:
            if (text := line.strip()) and not text.startswith((";", "#")):
                if not (id_line := _ID.match(text)):
                    fault = f"{text[:40]!r} is not the ID line with which a UniProt entry starts"
                    raise file.error(f"{fault}. Mend or remove it.", number)
                entries.append(_read_entry(file, id_line, number, lines))
                shown.advance()
    return entries


def records_of(file: InputFile, entries: Sequence[UniProtEntry], log: InputLog) -> Iterator[Record]:
    for entry in entries:
        yield protein_record(file, entry.id, entry.description, entry.sequence, entry.line, log)


def _read_entry(file: InputFile, id_line: re.Match[str], start: int, lines: Lines) -> UniProtEntry:
    """Read the lines after the ID line, up to the two slashes that end the entry."""
    name, status, length = id_line.groups()

    def error(fault: str, number: int = start) -> InputError:
        return file.error(f"the entry {name} {fault}. Mend it, or download the file again.", number)

    texts: dict[str, list[str]] = defaultdict(list)
    terms, code = [], ""
    for number, line in lines:
        if (code := line[:2]) in _USED_CODES:
            texts[code].append(line[2:].strip())
        elif code == "DR" and line.startswith(GO_LINE):
            if not (term := _GO.match(line)):
                raise error(f"has no GO id and evidence code in {line[:80]!r}", number)
            terms.append(_shared(term[1], term[2]))
        elif code in ("//", "ID"):
            break
    if code != "//":
        raise error("is cut off before its closing //")
    if not (accession := "".join(texts["AC"]).partition(";")[0]):
        raise error("has no accession (AC)")
    if len(sequence := "".join("".join(texts[SEQUENCE]).split())) != int(length):
        raise error(f"has {len(sequence)} residues, where its ID line says {length}")
    database = "tr" if status.lower() in ("unreviewed", "preliminary") else "sp"
    return UniProtEntry(
        f"{database}|{accession}|{name}",
        _description(texts),
        sequence,
        terms,
        tuple(_EC_NUMBER.findall(" ".join(texts["DE"]))),
        max((_iso_date(line[:11]) for line in texts["DT"]), default=""),
        start,
    )


@cache
def _iso_date(text: str) -> str:
    """Turn 18-JUN-2025 into 2025-06-18. The month is in English, whatever the locale."""
    if not (date := _DATE.fullmatch(text.upper())) or date[2] not in _MONTHS:
        return ""
    return f"{date[3]}-{_MONTHS.index(date[2]) + 1:02}-{date[1]}"


@cache
def _shared(term: str, code: str) -> GoTerm:
    """Return the same tuple for equal annotations, since Swiss-Prot has millions of them."""
    return term, code


def _description(texts: dict[str, list[str]]) -> str:
    """Build the description of UniProt's FASTA header from the entry's lines, by line code."""
    names, genes = (_EVIDENCE_TAG.sub("", " ".join(texts[code])) for code in ("DE", "GN"))
    name = _first_match(names, _PROTEIN_NAME) or names.rstrip(".")  # Until 2008 it was free text.
    fields = {
        "OS": _scientific_name(" ".join(texts["OS"])),
        "OX": _first_match(" ".join(texts["OX"]), _TAXON),
        "GN": _first_match(genes, *_GENE_NAMES),
        "PE": "".join(texts["PE"]).partition(":")[0],
        "SV": _first_match(" ".join(texts["DT"]), _VERSION),
    }
    words = [name, "(Fragment)" if _FRAGMENT.search(names) else ""]
    return " ".join(filter(None, words + [f"{tag}={text}" for tag, text in fields.items() if text]))


def _scientific_name(organism: str) -> str:
    """Drop the common names, and the line's full stop unless it belongs to "sp."."""
    name = organism if organism.endswith(" sp.") else organism.removesuffix(".")
    return _COMMON_NAMES.sub("", name, count=1)


def _first_match(text: str, *patterns: re.Pattern[str]) -> str:
    return next((match[1] for pattern in patterns if (match := pattern.search(text))), "")
