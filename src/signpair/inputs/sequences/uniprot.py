"""UniProt's flat file, such as uniprot_sprot.dat: sequences, GO terms and taxa in one.

Parsed here because Biopython's reader keeps no line numbers, and stops at a change in the
references or features, which are of no use to us.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import Record, content_lines, protein_record
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import Lines, read_lines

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
_VERSION = re.compile(r"sequence version (\d+)")

GoTerm = tuple[str, str]  # its id, and the evidence code


class UniProtEntry(NamedTuple):
    id: str  # this and the description are as in UniProt's FASTA headers
    description: str
    sequence: str
    terms: list[GoTerm]
    line: int


def is_flat_file(file: InputFile) -> bool:
    return any(_ID.match(text) for _, text in islice(content_lines(file), 1))


def read_entries(file: InputFile) -> list[UniProtEntry]:
    entries, lines = [], read_lines(file)
    for number, line in lines:
        if (text := line.strip()) and not text.startswith((";", "#")):
            if not (head := _ID.match(text)):
                fault = f"{text[:40]!r} is not the ID line with which a UniProt entry starts"
                raise file.error(f"{fault}. Mend or remove it.", number)
            entries.append(_read_entry(file, head, number, lines))
    return entries


def records_of(file: InputFile, entries: Sequence[UniProtEntry], log: InputLog) -> Iterator[Record]:
    for entry in entries:
        yield protein_record(file, entry.id, entry.description, entry.sequence, entry.line, log)


def _read_entry(file: InputFile, head: re.Match[str], start: int, lines: Lines) -> UniProtEntry:
    """The lines after the ID line, up to the two slashes that end the entry."""
    name, status, length = head.groups()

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
        f"{database}|{accession}|{name}", _description(texts), sequence, terms, start
    )


@cache
def _shared(term: str, code: str) -> GoTerm:
    """One tuple for all of a term's annotations, of which Swiss-Prot has millions."""
    return term, code


def _description(texts: dict[str, list[str]]) -> str:
    names, genes = (_EVIDENCE_TAG.sub("", " ".join(texts[code])) for code in ("DE", "GN"))
    name = _first(names, _PROTEIN_NAME) or names.rstrip(".")  # free text, until 2008
    fields = {
        "OS": _scientific_name(" ".join(texts["OS"])),
        "OX": _first(" ".join(texts["OX"]), _TAXON),
        "GN": _first(genes, *_GENE_NAMES),
        "PE": "".join(texts["PE"]).partition(":")[0],
        "SV": _first(" ".join(texts["DT"]), _VERSION),
    }
    words = [name, "(Fragment)" if _FRAGMENT.search(names) else ""]
    return " ".join(filter(None, words + [f"{k}={v}" for k, v in fields.items() if v]))


def _scientific_name(organism: str) -> str:
    """The line's full stop may also be that of an abbreviation."""
    name = organism if organism.endswith(" sp.") else organism.removesuffix(".")
    return _COMMON_NAMES.sub("", name, count=1)


def _first(text: str, *patterns: re.Pattern[str]) -> str:
    return next((found[1] for pattern in patterns if (found := pattern.search(text))), "")
