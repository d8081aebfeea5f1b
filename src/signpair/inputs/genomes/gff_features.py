"""This module turns the lines of GFF3 into GenBank's features, in which a spliced CDS is one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from Bio.SeqFeature import (
    AfterPosition,
    BeforePosition,
    CompoundLocation,
    SeqFeature,
    SimpleLocation,
)
from Bio.SeqRecord import SeqRecord

from signpair.data.feature_names import FLAGS, GFF_ATTRIBUTES, GFF_TYPES, SHARED_TYPES
from signpair.data.genome import GffLine, Qualifiers, first, is_circular
from signpair.inputs.genomes.coding import Cds
from signpair.inputs.genomes.headers import locus_of

_KEYS = {kind: key for key, kind in GFF_TYPES.items()} | {kind: kind for kind in SHARED_TYPES}
_QUALIFIERS = {name.lower(): key for key, name in GFF_ATTRIBUTES.items()} | {
    "ontology_term": "db_xref"
}
_SAID_BY_LOCATION = {"Parent", "start_range", "end_range", "Is_circular", "part"}
_ENSEMBL_OR_NCBI_PREFIX = re.compile(r"^(gene|transcript|CDS):|^(gene|rna|cds)-")
_STRANDS = {"+": 1, "-": -1}


def add_features(contig: SeqRecord, lines: Sequence[GffLine]) -> list[Cds]:
    """Give a contig the features of its lines, and return its coding sequences."""
    tree = _Tree(lines)
    genes = []
    for parent, group in tree.groups():
        line = group[0]
        if line.type == "exon" and parent and line.attributes.keys() <= {"ID", "Parent"}:
            continue  # The transcript's location says it all.
        ancestors = tree.ancestors(parent)
        exons = tree.exons[line.id] if _is_transcript(line) else []
        parts = _in_reading_order(exons or group)
        feature = SeqFeature(_location(parts, contig), tree.key(line, contig))
        feature.qualifiers = _qualifiers(group, feature.type)
        gene = next((a for a in [line, *ancestors] if a.type.endswith("gene")), None)
        if locus := _locus(gene) if gene else "":
            feature.qualifiers.setdefault("locus_tag", [locus])
        contig.features.append(feature)
        if line.type == "CDS":
            if parts[0].phase in ("1", "2"):
                feature.qualifiers["codon_start"] = [str(int(parts[0].phase) + 1)]
            genes.append(_cds(contig, feature, parts, parent, ancestors))
    return genes


def without_prefix(name: str) -> str:
    return _ENSEMBL_OR_NCBI_PREFIX.sub("", name)


class _Tree:
    """This knows the parents and children among the lines of one contig."""

    def __init__(self, lines: Sequence[GffLine]) -> None:
        self._lines = lines
        self._by_id = {line.id: line for line in lines if line.id and line.type != "CDS"}
        cds_lines = [line for line in lines if line.type == "CDS"]
        self._coding = {name for line in cds_lines for name in line.parents}
        self._with_split_codon = {
            name for line in cds_lines if line.phase in ("1", "2") for name in line.parents
        }
        self.exons: defaultdict[str, list[GffLine]] = defaultdict(list)
        for line in lines:
            if line.type == "exon":
                for parent in line.parents:
                    self.exons[parent].append(line)

    def groups(self) -> Iterator[tuple[str, list[GffLine]]]:
        """Yield the lines of each feature, with the id of its parent."""
        groups: defaultdict[tuple[str, str, str | int], list[GffLine]] = defaultdict(list)
        for line in self._lines:
            parents = line.parents if line.type == "CDS" else line.parents[:1]
            for parent in parents or [""]:
                groups[parent, line.type, self._name_in(parent, line)].append(line)
        return ((parent, group) for (parent, _, _), group in groups.items())

    def _name_in(self, parent: str, line: GffLine) -> str | int:
        """A transcript has one CDS, whatever the ids of its parts.

        A gene may have several, unless a phase shows that its lines continue each other.
        """
        if line.type != "CDS" or not parent:
            return line.id or line.number
        known = self._by_id.get(parent)
        protein_id = first(line.attributes, "protein_id")
        if known is None or _is_transcript(known):
            return protein_id
        is_continued = known.type == "gene" and parent in self._with_split_codon
        return protein_id if is_continued else line.id

    def ancestors(self, parent: str) -> list[GffLine]:
        found: list[GffLine] = []
        while (line := self._by_id.get(parent)) and line not in found:
            found.append(line)
            parent = first(line.attributes, "Parent")
        return found

    def key(self, line: GffLine, contig: SeqRecord) -> str:
        """Return GenBank's key for the line's type."""
        if line.type == "region" and (line.start > 1 or line.end < len(contig)):
            return "misc_feature"
        if line.type == "transcript" and line.id in self._coding:
            return "mRNA"
        if line.type in _KEYS:
            return _KEYS[line.type]
        if line.type.endswith("gene"):
            return "gene"
        return "ncRNA" if line.type.endswith("RNA") else "misc_feature"


def _is_transcript(line: GffLine) -> bool:
    return line.type.endswith(("RNA", "transcript", "gene_segment"))


def _locus(gene: GffLine) -> str:
    return first(gene.attributes, "locus_tag") or without_prefix(gene.id)


def _in_reading_order(lines: Sequence[GffLine]) -> list[GffLine]:
    """Sort from 5' to 3'. The parts of a trans-spliced gene are numbered, or listed in order."""
    if all(first(line.attributes, "part").isdecimal() for line in lines):
        return sorted(lines, key=lambda line: int(first(line.attributes, "part")))
    attributes = lines[0].attributes
    if "trans_splicing" in attributes or "trans-splicing" in attributes.get("exception", []):
        return list(lines)
    return sorted(lines, key=lambda line: line.start, reverse=lines[0].strand == "-")


def _location(lines: Sequence[GffLine], contig: SeqRecord) -> SimpleLocation | CompoundLocation:
    parts = [part for line in lines for part in _parts(line, contig)]
    return parts[0] if len(parts) == 1 else CompoundLocation(parts)


def _parts(line: GffLine, contig: SeqRecord) -> list[SimpleLocation]:
    """Return the line's range, in two parts if it runs across the origin of a circular contig."""
    start, end, size = line.start - 1, line.end, len(contig)
    if is_circular(contig) and start >= size:
        start, end = start - size, end - size
    crosses_origin = is_circular(contig) and end > size
    prodigal = first(line.attributes, "partial")  # Its two digits are the left and the right end.
    is_open_left = "start_range" in line.attributes or prodigal in ("10", "11")
    is_open_right = "end_range" in line.attributes or prodigal in ("01", "11")
    end -= size if crosses_origin else 0
    left = BeforePosition(start) if is_open_left else start
    right = AfterPosition(end) if is_open_right else end
    strand = _STRANDS.get(line.strand, 1)
    if not crosses_origin:
        return [SimpleLocation(left, right, strand)]
    return [SimpleLocation(left, size, strand), SimpleLocation(0, right, strand)][::strand]


def _qualifiers(lines: Sequence[GffLine], key: str) -> Qualifiers:
    qualifiers: Qualifiers = {}
    for line in lines:
        for name, values in line.attributes.items():
            if name in FLAGS:
                if values[0].lower() not in ("false", "0", "00", "10", "01", "11"):
                    qualifiers[name] = [""]
            elif name not in _SAID_BY_LOCATION and (name != "ID" or line is lines[0]):
                known = qualifiers.setdefault(_QUALIFIERS.get(name.lower(), name), [])
                known += [value for value in values if value not in known]
    if {"start_range", "end_range"} & {name for line in lines for name in line.attributes}:
        qualifiers.pop("partial", None)
    kind = lines[0].type
    if kind == "pseudogene":
        qualifiers["pseudo"] = [""]
    elif key == "ncRNA" and kind != key:
        qualifiers.setdefault("ncRNA_class", [kind])
    elif key == "misc_feature" and kind != GFF_TYPES[key]:
        qualifiers.setdefault("note", []).append(kind)
    return qualifiers


def _cds(
    contig: SeqRecord,
    feature: SeqFeature,
    lines: Sequence[GffLine],
    parent: str,
    ancestors: Sequence[GffLine],
) -> Cds:
    transcript = parent if not ancestors or _is_transcript(ancestors[0]) else ""
    own_tag = first(lines[0].attributes, "locus_tag")
    tags = [own_tag, *(first(line.attributes, "locus_tag") for line in ancestors)]
    names = (
        next(filter(None, tags), ""),
        first(feature.qualifiers, "protein_id"),
        without_prefix(transcript),
        without_prefix(lines[0].id),
    )
    gene_ids = (first(line.attributes, "geneID", "gene_id") for line in ancestors)
    return Cds(
        contig,
        feature,
        names=names,
        locus=next(filter(None, gene_ids), locus_of(parent, "")),
        in_pseudogene=any(map(_is_pseudo, ancestors)),
        lines=tuple(lines),
        product=_inherited_product(ancestors),
    )


def _inherited_product(ancestors: Sequence[GffLine]) -> str:
    """Return the transcript's or the gene's product. Ensembl calls it the gene's description."""
    texts = (
        first(line.attributes, key) for key in ("product", "description") for line in ancestors
    )
    return next(filter(None, texts), "").partition(" [Source:")[0]


def _is_pseudo(line: GffLine) -> bool:
    biotype = first(line.attributes, "gene_biotype", "biotype")
    is_flagged = first(line.attributes, "pseudo").lower() == "true"
    return is_flagged or "pseudogene" in line.attributes or "pseudogen" in line.type + biotype
