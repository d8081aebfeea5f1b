"""This module splits a FASTA file into entries, without looking at their sequences.

Biopython is not used, because its readers keep no line numbers for messages.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from signpair.errors import InputError
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import MAX_LINE, Lines, read_lines

_LINE_OVERHEAD = 60  # Even a short line takes about so many bytes of memory.
_OTHER_FORMATS = {
    r"@": "FASTQ (sequencing reads)",
    r"LOCUS ": "a GenBank file",
    r"ID   ": "a UniProt or EMBL flat file",
    r"CLUSTAL": "a Clustal alignment",
    r"HEADER  |data_": "a structure file",
    r"[\[{]": "JSON",
    r".*[\t,]": "a table",
}


@dataclass(frozen=True)
class FastaEntry:
    """An entry is a header and the numbered lines below it, as they are written."""

    id: str
    description: str
    line: int
    body: list[tuple[int, str]]

    @property
    def text(self) -> str:
        return "\n".join(text for _, text in self.body)


def is_fasta(file: InputFile) -> bool:
    return any(text.startswith(">") for _, text in islice(content_lines(file), 1))


def fasta_entries(file: InputFile) -> Iterator[FastaEntry]:
    entry, size = None, 0
    for number, text in content_lines(file):
        if text.startswith(">"):
            if entry:
                yield entry
            entry, size = _start_entry(file, number, text), 0
        elif entry:
            entry.body.append((number, text))
            size += max(len(text), _LINE_OVERHEAD)
            if size > MAX_LINE:
                fault = f"{entry.id} is far longer than any protein. Give proteins, not a genome."
                raise file.error(fault, entry.line)
        else:
            raise _not_fasta(file, number, text)
    if entry is None:
        raise file.error("is empty. Give a FASTA file of protein sequences.")
    yield entry


def content_lines(file: InputFile) -> Lines:
    """Yield the lines that are neither empty nor comments, without their padding."""
    for number, line in read_lines(file):
        if (text := line.strip()) and not text.startswith((";", "#")):
            yield number, text


def _start_entry(file: InputFile, number: int, header: str) -> FastaEntry:
    words = header[1:].split()
    if not words:
        raise file.error("the header has no id. Write one after the '>'.", number)
    return FastaEntry(words[0], " ".join(words[1:]), number, [])


def _not_fasta(file: InputFile, number: int, text: str) -> InputError:
    formats = (name for pattern, name in _OTHER_FORMATS.items() if re.match(pattern, text))
    return file.error(
        f"{text[:40]!r} looks like {next(formats, 'text without a header')}, not FASTA. "
        "Each protein needs a line '>id' followed by its sequence.",
        number,
    )
