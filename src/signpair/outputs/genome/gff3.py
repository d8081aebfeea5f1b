"""This module writes an annotated genome as GFF3, with its DNA if it has any."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote, unquote

from signpair.data.annotation import Annotation
from signpair.data.genome import Genome, GffLine, Qualifiers, bases_of, has_bases
from signpair.files import StrPath, atomic_write
from signpair.outputs.genome.faa import fasta_entry
from signpair.outputs.genome.gff_from_features import gff_lines
from signpair.outputs.genome.gff_repairs import repaired, valid_attributes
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
    attributes: dict[GffLine, Qualifiers] = {}
    for protein, annotation, lines in zip(genome.proteins, annotations, cds_lines, strict=True):
        for line in lines:  # A line that isoforms share tells of the first.
            given = valid_attributes(line.attributes)
            attributes.setdefault(line, annotated(given, protein, annotation, GFF_KEYS))
    copies = [item if isinstance(item, str) else _copy(item, attributes) for item in items]
    with atomic_write(path) as stream:
        for text in _texts(genome, repaired(copies)):
            stream.write(text.encode())


def _copy(line: GffLine, new_attributes: dict[GffLine, Qualifiers]) -> GffLine:
    return replace(line, attributes=new_attributes.get(line) or valid_attributes(line.attributes))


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
        elif contig.id in ends:
            ends[contig.id] = max(ends[contig.id], len(contig))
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
