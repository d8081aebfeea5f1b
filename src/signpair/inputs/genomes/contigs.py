"""This module reads contigs from the lines of a FASTA file."""

import re
from collections.abc import Iterator

from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import Lines

_BASES = b"ACGTURYSWKMBDHVNXacgturyswkmbdhvnx-"
_LAYOUT = b" \t0123456789"
# Unicycler, Flye and NCBI's submission tools say so in the header.
_CIRCULAR = re.compile(r"(?i)\bcircular=(true|yes|y)\b|\[topology=circular]")


def read_contigs(file: InputFile, lines: Lines) -> Iterator[SeqRecord]:
    """Yield the contigs one at a time. Lower case, which marks repeats, is kept."""
    line_of: dict[str, int] = {}
    for number, header, bases in _entries(file, lines):
        if not header:
            raise file.error("the header has no id. Write one after the '>'.", number)
        name, *words = header.split()
        if line_of.setdefault(name, number) != number:
            fault = f"the contig {name} is also on line {line_of[name]}. Remove or rename one."
            raise file.error(fault, number)
        contig = SeqRecord(Seq(bytes(bases)), name, name, " ".join(words))
        contig.annotations["topology"] = "circular" if _CIRCULAR.search(header) else "linear"
        yield contig


def _entries(file: InputFile, lines: Lines) -> Iterator[tuple[int, str, bytearray]]:
    entry = None
    for number, line in lines:
        text = line.strip()
        if text.startswith(">"):
            if entry:
                yield entry
            entry = number, text[1:].strip(), bytearray()
        elif text and not text.startswith((";", "#")):
            if entry is None:
                raise file.error("a sequence needs a line '>id' before it. Add one.", number)
            bases = text.encode().translate(None, _LAYOUT)
            if foreign := bases.translate(None, _BASES):
                fault = f"in {entry[1]:.40}, {foreign.decode()[0]!r} is not a nucleotide"
                raise file.error(f"{fault}. Remove it or write N.", number)
            entry[2].extend(bases)
    if entry:
        yield entry
