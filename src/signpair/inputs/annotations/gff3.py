"""This module reads labels from an attribute of GFF3.

That is the one in `columns.label`, or else `Ontology_term`. A file that has no `Ontology_term`
may have GO ids among the cross-references in `Dbxref`, as Bakta writes them.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.ids.genes import GeneIndex
from signpair.inputs.ids.index import MatchKind
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import COLUMNS, Annotations
from signpair.inputs.labels.codes import GO_ID, canonical
from signpair.inputs.text.table import MISSING, Row

SEQUENCE, TYPE, START, END, STRAND, ATTRIBUTES = 0, 2, 3, 4, 6, 8
TERMS = "ontology_term"
NEEDS = "a GFF3 row needs 9 columns, with a feature's start and end in 4 and 5"
_NAMES = ("protein_id", "orig_protein_id", "id", "transcript_id", "name", "locus_tag")
_NEVER_A_PROTEIN = re.compile(r"(?i)exon|intron|utr|codon|region|match")
_ID_PREFIX = re.compile(r"^(?:gene|rna|cds)-")  # NCBI adds these prefixes.


@dataclass(slots=True)
class Feature:
    names: list[str]  # A protein may have any of these ids. The most specific is first.
    parents: list[str]
    is_gene: bool
    labels: set[str] = field(default_factory=set)
    go_references: set[str] = field(default_factory=set)


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.has_row(lambda row: _fits(row) and bool(re.match(r"\w+=", row.get(ATTRIBUTES))))


def read(opened: AnnotationFile, context: Context) -> Annotations:
    file, label = opened.file, context.settings.columns.label
    is_named = isinstance(label, str) and context.columns_are_given
    features = _read_features(opened, str(label) if is_named else TERMS, context)
    models = _GeneModels(features, context.index)
    names = {key: models.names_of(key) for key, feature in features.items() if feature.labels}
    joined = join_ids(
        file,
        (name for feature_names in names.values() for name in feature_names),
        context.index,
        context.log,
    )
    members = defaultdict(set)
    for key, feature_names in names.items():
        if proteins := [protein for name in feature_names for protein in joined.get(name, ())]:
            for term in features[key].labels:
                members[term].update(proteins)
    context.log.add(file, "read", "features with a label", len(names))
    return Annotations(dict(members), keys_used={COLUMNS} if is_named else set())


class _GeneModels:
    """A gene's labels go to all its transcripts, but those of a CDS go only to its own."""

    def __init__(self, features: dict[str, Feature], index: GeneIndex) -> None:
        self._features, self._index = features, index
        self._children = defaultdict(list)
        for key, feature in features.items():
            for parent in feature.parents:
                self._children[parent].append(key)

    def names_of(self, key: str) -> list[str]:
        """Return the ids of a feature's proteins. If it has none, return its own id for the log."""
        return self._below(key, {key}) or self._above(key, {key}) or self._features[key].names[:1]

    def _below(self, key: str, seen: set[str]) -> list[str]:
        children = [child for child in self._children.get(key, ()) if child not in seen]
        names = [name for child in children for name in self._below(child, seen | {child})]
        return names or self._best_name(key, MatchKind.GENE)

    def _above(self, key: str, seen: set[str]) -> list[str]:
        names = []
        for parent in self._features[key].parents:
            if parent in self._features and parent not in seen:
                # A gene's name must be a protein's own id, or it would reach the other isoforms.
                loosest = MatchKind.ID if self._features[parent].is_gene else MatchKind.GENE
                names += self._best_name(parent, loosest) or self._above(parent, seen | {parent})
        return names

    def _best_name(self, key: str, loosest: MatchKind) -> list[str]:
        """Return the feature's name that matches a protein most surely, in a list of 0 or 1."""
        kinds = {
            name: self._index.match(name, symbols=False).kind for name in self._features[key].names
        }
        fitting = [name for name, kind in kinds.items() if kind <= loosest]
        return sorted(fitting, key=kinds.__getitem__)[:1]


def _read_features(opened: AnnotationFile, attribute: str, context: Context) -> dict[str, Feature]:
    """Return the features by ID. The rows of a CDS in several parts are one feature."""
    features: dict[str, Feature] = {}
    tags, wanted = set[str](), attribute.casefold()
    for row in opened.rows(_fits, NEEDS, context.log, mark="=", end=">"):  # FASTA may follow.
        text = ";".join(row.cells[ATTRIBUTES:])
        if _NEVER_A_PROTEIN.search(row.cells[TYPE]) and wanted not in text.casefold():
            continue
        tags.update(attributes := _attributes(text))
        if row.cells[TYPE] == "protein_match":  # In InterProScan's GFF3, column 1 is the protein.
            attributes = {"id": [row.cells[SEQUENCE]], wanted: attributes.get(wanted, [])}
        parents = attributes.get("parent", []) + attributes.get("derives_from", [])
        names = [name for tag in _NAMES for name in attributes.get(tag, [])]
        names += [bare for name in names if (bare := _ID_PREFIX.sub("", name)) != name]
        key = ",".join(attributes.get("id", [])) or f"{row.cells[TYPE]} of {parents} {names}"
        new = Feature(names or parents, parents, row.cells[TYPE].endswith("gene"))
        feature = features.setdefault(key, new)
        labels = map(canonical, attributes.get(wanted, []))
        feature.labels.update(label for label in labels if label.casefold() not in MISSING)
        references = attributes.get("dbxref", []) + attributes.get("db_xref", [])
        feature.go_references.update(map(canonical, filter(GO_ID.fullmatch, references)))
    if wanted == TERMS and not any(feature.labels for feature in features.values()):
        for feature in features.values():
            feature.labels = feature.go_references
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
    """Parse column 9, with the tags in lower case. Commas within a value are written %2C."""
    attributes: dict[str, list[str]] = defaultdict(list)
    for pair in text.split(";"):
        tag, _, values = pair.partition("=")
        if values:
            attributes[tag.strip().casefold()] += [
                unquote(v.strip(' "')) for v in values.split(",")
            ]
    return attributes
