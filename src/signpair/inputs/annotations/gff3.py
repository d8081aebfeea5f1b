"""Gene models in GFF3, with labels in an attribute: `Ontology_term`, or that of `columns.label`."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.ids.index import How
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import COLUMNS, Annotations
from signpair.inputs.labels.codes import canonical
from signpair.inputs.text.table import MISSING, Row

SEQUENCE, TYPE, START, END, STRAND, ATTRIBUTES = 0, 2, 3, 4, 6, 8
TERMS = "ontology_term"
NEEDS = "a GFF3 row needs 9 columns, with a feature's start and end in 4 and 5"
_NAMES = ("protein_id", "orig_protein_id", "id", "transcript_id", "name", "locus_tag")
_NEVER_A_PROTEIN = re.compile(r"(?i)exon|intron|utr|codon|region|match")
_ID_PREFIX = re.compile(r"^(?:gene|rna|cds)-")  # NCBI's


@dataclass(slots=True)
class Feature:
    names: list[str]  # by which the proteins may know it, the most particular first
    parents: list[str]
    is_gene: bool
    labels: set[str] = field(default_factory=set)


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.has_row(lambda row: _fits(row) and bool(re.match(r"\w+=", row.get(ATTRIBUTES))))


def read(opened: AnnotationFile, context: Context) -> Annotations:
    file, label = opened.file, context.settings.columns.label
    is_named = isinstance(label, str) and context.columns_are_given
    features = _read_features(opened, str(label) if is_named else TERMS, context)
    models = _Models(features, context.index)
    names = {key: models.names_of(key) for key, feature in features.items() if feature.labels}
    joined = join_ids(
        file, (n for found in names.values() for n in found), context.index, context.log
    )
    members = defaultdict(set)
    for key, found in names.items():
        if proteins := [protein for name in found for protein in joined.get(name, ())]:
            for term in features[key].labels:
                members[term].update(proteins)
    context.log.add(file, "read", "features with a label", len(names))
    return Annotations(dict(members), heeded={COLUMNS} if is_named else set())


class _Models:
    """A gene's labels go down to all its transcripts, and a CDS's up to its own alone."""

    def __init__(self, features: dict[str, Feature], index: GeneIndex) -> None:
        self._features, self._index = features, index
        self._children = defaultdict(list)
        for key, feature in features.items():
            for parent in feature.parents:
                self._children[parent].append(key)

    def names_of(self, key: str) -> list[str]:
        """Those of the feature's proteins or, for the account, its own if it has none."""
        return self._below(key, {key}) or self._above(key, {key}) or self._features[key].names[:1]

    def _below(self, key: str, seen: set[str]) -> list[str]:
        children = [child for child in self._children.get(key, ()) if child not in seen]
        found = [name for child in children for name in self._below(child, seen | {child})]
        return found or self._own(key, How.GENE)

    def _above(self, key: str, seen: set[str]) -> list[str]:
        found = []
        for parent in self._features[key].parents:
            if parent in self._features and parent not in seen:
                # A gene's name must be a protein's own id, or it would reach the other isoforms.
                loosest = How.ID if self._features[parent].is_gene else How.GENE
                found += self._own(parent, loosest) or self._above(parent, seen | {parent})
        return found

    def _own(self, key: str, loosest: How) -> list[str]:
        ways = {n: self._index.fitting(n, symbols=False).how for n in self._features[key].names}
        fitting = [name for name, how in ways.items() if how <= loosest]
        return sorted(fitting, key=ways.__getitem__)[:1]


def _read_features(opened: AnnotationFile, attribute: str, context: Context) -> dict[str, Feature]:
    """By ID. The rows of a CDS in several parts are one feature."""
    features: dict[str, Feature] = {}
    tags, wanted = set[str](), attribute.casefold()
    for row in opened.rows(_fits, NEEDS, context.log, mark="=", end=">"):  # FASTA may follow
        text = ";".join(row.cells[ATTRIBUTES:])
        if _NEVER_A_PROTEIN.search(row.cells[TYPE]) and wanted not in text.casefold():
            continue
        tags.update(attributes := _attributes(text))
        if row.cells[TYPE] == "protein_match":  # InterProScan's, whose sequences are the proteins
            attributes = {"id": [row.cells[SEQUENCE]], wanted: attributes.get(wanted, [])}
        parents = attributes.get("parent", []) + attributes.get("derives_from", [])
        names = [name for tag in _NAMES for name in attributes.get(tag, [])]
        names += [bare for name in names if (bare := _ID_PREFIX.sub("", name)) != name]
        key = ",".join(attributes.get("id", [])) or f"{row.cells[TYPE]} of {parents} {names}"
        new = Feature(names or parents, parents, row.cells[TYPE].endswith("gene"))
        labels = map(canonical, attributes.get(wanted, []))
        features.setdefault(key, new).labels.update(
            t for t in labels if t.casefold() not in MISSING
        )
    if not any(feature.labels for feature in features.values()):
        raise opened.file.error(
            f"no feature has the attribute {attribute!r}. Name the one with the labels under "
            f"`columns.label`, from {', '.join(sorted(tags)[:30])}."
        )
    return features


def _fits(row: Row) -> bool:
    has_ends = row.get(START)[:1].isdecimal() and row.get(END)[:1].isdecimal()
    return has_ends and row.get(STRAND) in ("+", "-", ".", "?") and len(row.cells) >= ATTRIBUTES


def _attributes(text: str) -> dict[str, list[str]]:
    """Tags are in lower case. A value's own commas and semicolons are escaped, as %2C and %3B."""
    attributes: dict[str, list[str]] = defaultdict(list)
    for pair in text.split(";"):
        tag, _, values = pair.partition("=")
        if values:
            attributes[tag.strip().casefold()] += [
                unquote(v.strip(' "')) for v in values.split(",")
            ]
    return attributes
