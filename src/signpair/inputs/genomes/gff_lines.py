"""This module parses the lines of a GFF3 file."""

import re
from itertools import chain
from urllib.parse import unquote

from Bio.SeqRecord import SeqRecord

from signpair.data.genome import GffLine, Qualifiers
from signpair.inputs.genomes.contigs import read_contigs
from signpair.inputs.genomes.gff_ids import separate_repeated_ids
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

# These hold one text, whose commas many tools do not escape.
_SINGLE_VALUES = {"ID", "Name", "product", "description", "gene", "locus_tag", "organism"}
_GTF = re.compile(r'\b(gene_id|transcript_id) "')
_SCORE = re.compile(r"[-+]?[0-9]*\.?[0-9]*([eE][-+]?[0-9]+)?")
_POSITION = re.compile("[0-9]{1,12}")


def parse_gff(file: InputFile, log: InputLog) -> tuple[list[GffLine | str], list[SeqRecord]]:
    """Return the features among the directives and comments, and the contigs that follow them."""
    items, contigs = _parse(file)
    repeats = separate_repeated_ids([item for item in items if isinstance(item, GffLine)])
    log.add(file, "warning", "ids of several features, which were numbered", len(repeats), repeats)
    return items, contigs


def _parse(file: InputFile) -> tuple[list[GffLine | str], list[SeqRecord]]:
    items: list[GffLine | str] = []
    lines = read_lines(file)
    for number, line in lines:
        text = line.strip()
        if text.upper() == "##FASTA" or text.startswith(">"):
            return items, list(read_contigs(file, chain([(number, line)], lines)))
        if text.startswith("#"):
            items.append(text)
        elif text:
            items.append(_feature(file, number, text))
    return items, []


def _feature(file: InputFile, number: int, text: str) -> GffLine:
    columns = [column.strip() for column in text.split("\t", 8)]
    if len(columns) < 8:
        fault = f"{text[:40]!r} is not a line of GFF3, which has 9 columns with tabs between them"
        raise file.error(f"{fault}. Check the file.", number)
    contig, source, kind, start, end, score, strand, phase, attributes = [*columns, ""][:9]
    if _GTF.search(attributes) and "ID=" not in attributes:
        fault = "is GTF, not GFF3. Convert it with `gffread --keep-genes`, or with AGAT."
        raise file.error(fault, number)
    if not (_POSITION.fullmatch(start) and _POSITION.fullmatch(end) and 0 < int(start) <= int(end)):
        fault = f"{start:.20} to {end:.20} is not a range. Count from 1, and put the lower first."
        raise file.error(fault, number)
    if strand not in (("+", "-") if kind == "CDS" else ("+", "-", ".", "?")):
        raise file.error(f"{strand[:20]!r} is not the strand of a {kind}. Write + or -.", number)
    if not _SCORE.fullmatch(score):
        raise file.error(f"{score[:20]!r} is not a score. Write a number or a dot.", number)
    if phase not in ("0", "1", "2", "."):
        raise file.error(f"{phase[:20]!r} is not a phase. Write 0, 1 or 2.", number)
    return GffLine(
        contig=unquote(contig),
        source=unquote(source),
        type=unquote(kind),
        start=int(start),
        end=int(end),
        score=score,
        strand=strand,
        phase=phase,
        attributes=_attributes(attributes),
        number=number,
    )


def _attributes(column: str) -> Qualifiers:
    """Parse the last column. A word without a value is a flag, such as `pseudo`.

    >>> _attributes("ID=a;product=2,3-mutase%3B long;Dbxref=x:1,y:2;pseudo;")
    {'ID': ['a'], 'product': ['2,3-mutase; long'], 'Dbxref': ['x:1', 'y:2'], 'pseudo': ['true']}
    """
    attributes: Qualifiers = {}
    for pair in column.split(";"):
        key, equals, text = (part.strip() for part in pair.partition("="))
        if key in ("", "."):
            continue
        if not equals:
            key, text = (key, "true") if key.isidentifier() else ("Note", key)
        values = [text] if key in _SINGLE_VALUES else text.split(",")
        if values := [unquote(value) for value in values if value]:
            attributes.setdefault(unquote(key), []).extend(values)
    return attributes
