"""This module turns GenBank's features into lines of GFF3, as NCBI lays them out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from Bio.SeqFeature import AfterPosition, BeforePosition, SeqFeature
from Bio.SeqRecord import SeqRecord

from signpair.data.feature_names import GFF_ATTRIBUTES, GFF_TYPES
from signpair.data.genome import (
    GENE_CALLER,
    Genome,
    GffLine,
    Qualifiers,
    UniqueNames,
    first,
    is_circular,
    is_pseudo,
    location_of,
    phase_of,
)

_SAID_BY_COLUMNS = {"ID", "Parent", "codon_start", "translation"}


def gff_lines(genome: Genome) -> tuple[list[GffLine | str], list[tuple[GffLine, ...]]]:
    """Return all lines, and the CDS lines of each protein. A CDS has its protein's id."""
    names = UniqueNames()
    ids = {id(protein.feature): names.take(protein.record.id) for protein in genome.proteins}
    items: list[GffLine | str] = []
    lines_of: dict[int, tuple[GffLine, ...]] = {}
    for contig in genome.contigs:
        for feature in contig.features:
            if id(feature) not in ids:
                name = f"{_type(feature)}-{_locus(feature) or contig.id}"
                ids[id(feature)] = names.take(first(feature.qualifiers, "ID") or name)
        parents = _parents(contig.features)
        for feature in contig.features:
            links = {"ID": [ids[id(feature)]]}
            if parent := parents.get(id(feature)):
                links["Parent"] = [ids[id(parent)]]
            lines_of[id(feature)] = tuple(_lines(contig, feature, links))
            items += lines_of[id(feature)]
    return items, [lines_of[id(protein.feature)] for protein in genome.proteins]


def _type(feature: SeqFeature) -> str:
    if feature.type == "gene" and is_pseudo(feature):
        return "pseudogene"
    return GFF_TYPES.get(feature.type, str(feature.type))


def _locus(feature: SeqFeature) -> str:
    return first(feature.qualifiers, "locus_tag", "gene")


def _is_whole(feature: SeqFeature, contig: SeqRecord) -> bool:
    return feature.type == "source" and len(feature) == len(contig)


def _parents(features: Sequence[SeqFeature]) -> dict[int, SeqFeature]:
    """Find each feature's gene, or the mRNA of a CDS. The keys are the features' identities."""
    by_locus = defaultdict(list)
    for feature in features:
        if locus := _locus(feature):
            by_locus[locus].append(feature)
    parents = {}
    for family in by_locus.values():
        genes = [feature for feature in family if feature.type == "gene"]
        free_mrnas = [feature for feature in family if feature.type == "mRNA"]
        for feature in family:
            candidates = (free_mrnas if feature.type == "CDS" else []) + genes
            parent = next((other for other in candidates if _holds(other, feature)), None)
            if parent is not None and feature.type != "gene" and _may_link(feature, parent, family):
                parents[id(feature)] = parent
                free_mrnas = [mrna for mrna in free_mrnas if mrna is not parent]
    return parents


def _may_link(child: SeqFeature, parent: SeqFeature, family: Sequence[SeqFeature]) -> bool:
    """Validators read all CDS lines of a parent as one frame, in the order of their positions.

    A CDS that would break that, such as a trans-spliced one, is tied only by its locus tag.
    """
    if child.type != "CDS":
        return True
    if "trans_splicing" in child.qualifiers or location_of(child).strand is None:
        return False
    siblings = [feature for feature in family if feature.type == "CDS"]
    are_whole = all(len(cds) % 3 == 0 and not phase_of(cds) for cds in siblings)
    return parent.type == "mRNA" or len(siblings) == 1 or are_whole


def _holds(parent: SeqFeature, child: SeqFeature) -> bool:
    """Return True if each part of the child lies in the parent, and an mRNA has its introns."""
    outer, inner = location_of(parent).parts, location_of(child).parts
    if parent.type == "mRNA" and not _introns(child) <= _introns(parent):
        return False
    return all(any(o.start <= i.start and i.end <= o.end for o in outer) for i in inner)


def _introns(feature: SeqFeature) -> set[tuple[int, int]]:
    parts = sorted(location_of(feature).parts, key=lambda part: int(part.start))
    return {(int(left.end), int(right.start)) for left, right in pairwise(parts)}


def _lines(contig: SeqRecord, feature: SeqFeature, links: Qualifiers) -> list[GffLine]:
    """Return a line for each part. A spliced RNA is one line, with its exons below it."""
    attributes = links | _attributes(feature)
    if _is_whole(feature, contig) and is_circular(contig):
        attributes["Is_circular"] = ["true"]
    parts = _ranges(contig, feature)
    if not parts:
        return []
    left, right = min(start for start, _, _ in parts), max(end for _, end, _ in parts)
    if any(isinstance(part.start, BeforePosition) for part in location_of(feature).parts):
        attributes |= {"partial": ["true"], "start_range": [".", str(left)]}
    if any(isinstance(part.end, AfterPosition) for part in location_of(feature).parts):
        attributes |= {"partial": ["true"], "end_range": [str(right), "."]}
    source = GENE_CALLER if GENE_CALLER in first(feature.qualifiers, "inference") else "."
    whole = GffLine(
        str(contig.id), source, _type(feature), left, right, ".", parts[0][2], ".", attributes
    )
    lines = [replace(whole, start=start, end=end, strand=strand) for start, end, strand in parts]
    if feature.type == "CDS":
        lines[0].phase = str(phase_of(feature))  # The other phases follow from it.
    elif feature.type.endswith("RNA") and len(lines) > 1:
        exons = [replace(line, type="exon", attributes={"Parent": links["ID"]}) for line in lines]
        return [whole, *exons]
    return lines


def _ranges(contig: SeqRecord, feature: SeqFeature) -> list[tuple[int, int, str]]:
    """Return the parts from 5' to 3'. Past the origin, GFF3 counts on beyond the contig's end."""
    parts = [part for part in location_of(feature).parts if not part.ref]
    is_reverse = all(part.strand == -1 for part in parts)
    may_wrap = is_circular(contig) and "trans_splicing" not in feature.qualifiers
    ranges: list[tuple[int, int, str]] = []
    shift = 0
    for part in reversed(parts) if is_reverse else parts:
        # A site between two bases has no length, and GFF3 gives it the base before.
        start, end = max(1, min(int(part.start) + 1, int(part.end))), max(1, int(part.end))
        if may_wrap and ranges and not shift and end < ranges[-1][0]:
            shift = len(contig)
            if start == 1 and ranges[-1][1] == len(contig):
                start = ranges.pop()[0] - shift
        ranges.append((start + shift, end + shift, "-" if part.strand == -1 else "+"))
    return ranges[::-1] if is_reverse else ranges


def _attributes(feature: SeqFeature) -> Qualifiers:
    attributes: Qualifiers = {}
    for key, values in feature.qualifiers.items():
        if key not in _SAID_BY_COLUMNS or (key == "translation" and _departs_from_dna(feature)):
            for value in values:
                is_go = key == "db_xref" and value.startswith("GO:")
                name = "Ontology_term" if is_go else GFF_ATTRIBUTES.get(key, key)
                attributes.setdefault(name, []).append(value or "true")
    return attributes


def _departs_from_dna(cds: SeqFeature) -> bool:
    """Return True if the translation shows signs that the contig's DNA would not give it."""
    codons = (len(cds) - phase_of(cds)) // 3
    is_as_long = abs(len(first(cds.qualifiers, "translation")) - codons) <= 1
    is_elsewhere = any(part.ref for part in location_of(cds).parts)
    return "exception" in cds.qualifiers or is_elsewhere or not is_as_long
