"""This module writes an annotated genome as GFF3, with its DNA if it has any."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote, unquote

from signpair.data.annotation import Annotation
from signpair.data.genome import Genome, GffLine, bases_of, has_bases, is_circular
from signpair.files import StrPath, atomic_write
from signpair.outputs.genome.faa import fasta_entry
from signpair.outputs.genome.gff_from_features import gff_lines
from signpair.outputs.genome.gff_repairs import (
    circular_regions,
    detach_orphans,
    set_phases,
    valid_attributes,
)
from signpair.outputs.genome.qualifiers import GFF_KEYS, annotated

_SPECIAL_IN_COLUMN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029%]")
_SPECIAL_IN_ATTRIBUTE = re.compile(rf"{_SPECIAL_IN_COLUMN.pattern}|[;=&,]")
_SAFE_IN_CONTIG = ".:^*$@!+_?-|"
_REGION = re.compile(r"##sequence-region\s+(\S+)\s+(\d+)\s+(\d+)")


def write_gff3(genome: Genome, annotations: Sequence[Annotation], path: StrPath) -> None:
    if genome.gff:
        items, cds_lines = genome.gff, [protein.lines for protein in genome.proteins]
    else:
        items, cds_lines = gff_lines(genome)
    copies = {
        line: replace(line, attributes=valid_attributes(line.attributes))
        for line in items
        if isinstance(line, GffLine)
    }
    _annotate(genome, annotations, [[copies[line] for line in lines] for lines in cds_lines])
    lines = list(copies.values())
    detach_orphans(lines)
    body = [item if isinstance(item, str) else copies[item] for item in items]
    with atomic_write(path) as stream:
        for text in _texts(genome, [*circular_regions(genome, lines), *body]):
            stream.write(text.encode())


def _annotate(
    genome: Genome, annotations: Sequence[Annotation], cds_lines: Sequence[Sequence[GffLine]]
) -> None:
    """Annotate each protein's lines in place. A line that isoforms share tells of the first."""
    done: set[GffLine] = set()
    for protein, annotation, lines in zip(genome.proteins, annotations, cds_lines, strict=True):
        set_phases(lines)
        for line in set(lines) - done:
            line.attributes = annotated(line.attributes, protein, annotation, GFF_KEYS)
        done.update(lines)


def _texts(genome: Genome, items: Sequence[GffLine | str]) -> Iterator[str]:
    yield "##gff-version 3\n"
    yield from _sequence_regions(genome, items)
    for item in items:
        if isinstance(item, GffLine):
            yield _format(item)
        elif not item.startswith(("##gff-version", "##sequence-region")):
            yield f"{item}\n"
    if genome.has_dna:
        yield "##FASTA\n"
        for contig in filter(has_bases, genome.contigs):
            yield fasta_entry(f"{contig.id} {contig.description}", bases_of(contig))


def _sequence_regions(genome: Genome, items: Sequence[GffLine | str]) -> Iterator[str]:
    """Declare each contig once. Without its DNA, only the file's own directive knows its length."""
    matches = (_REGION.match(item) for item in items if isinstance(item, str))
    ends = {unquote(match[1]): int(match[3]) for match in matches if match}
    for contig in genome.contigs:
        if has_bases(contig) or not genome.gff:
            ends[str(contig.id)] = len(contig)
    circles = {contig.id for contig in genome.contigs if is_circular(contig)}
    for line in items:
        if isinstance(line, GffLine) and line.contig in ends and line.contig not in circles:
            ends[line.contig] = max(ends[line.contig], line.end)
    for name, end in ends.items():
        if end:
            yield f"##sequence-region {quote(name, _SAFE_IN_CONTIG)} 1 {end}\n"


def _format(line: GffLine) -> str:
    attributes = ";".join(
        f"{_escape(key)}={','.join(map(_escape, values))}"
        for key, values in line.attributes.items()
    )
    columns = (
        quote(line.contig, _SAFE_IN_CONTIG),
        _escape(line.source, _SPECIAL_IN_COLUMN) or ".",
        _escape(line.type, _SPECIAL_IN_COLUMN),
        f"{line.start}\t{line.end}",
        line.score or ".",
        line.strand,
        line.phase,
        attributes or ".",
    )
    return "\t".join(columns) + "\n"


def _escape(text: str, special: re.Pattern[str] = _SPECIAL_IN_ATTRIBUTE) -> str:
    """
    >>> _escape("2,3-bisphosphate; 5%")
    '2%2C3-bisphosphate%3B 5%25'
    """
    return special.sub(lambda match: quote(match[0]), text)
