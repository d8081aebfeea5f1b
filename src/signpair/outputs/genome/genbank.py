"""This module writes an annotated genome as GenBank, through Biopython."""

import copy
import re
import warnings
from collections.abc import Sequence

from Bio import BiopythonWarning
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from signpair.data.annotation import Annotation
from signpair.data.genome import Genome, GenomeProtein, Qualifiers, first, is_circular
from signpair.files import StrPath, atomic_write
from signpair.outputs.genome.genbank_qualifiers import format_qualifiers, on_one_line
from signpair.outputs.genome.qualifiers import GENBANK_KEYS, annotated

UNIDENTIFIED = "unidentified"  # This is NCBI's name for an unknown organism.

_MOLECULE = re.compile(r"([sdm]s-)?\b[mtrc]?[DR]NA")
_FEATURE = re.compile(r"^ {5}\S.*\n(?: {21}.*\n)*", re.MULTILINE)
_FEATURES_HEADING = "\nFEATURES             Location/Qualifiers\n"


def write_genbank(genome: Genome, annotations: Sequence[Annotation], path: StrPath) -> None:
    qualifiers = {
        id(protein.feature): _cds_qualifiers(protein.feature, protein, annotation)
        for protein, annotation in zip(genome.proteins, annotations, strict=True)
        if protein.feature is not None
    }
    with atomic_write(path) as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore", BiopythonWarning)  # It remarks on each long contig name.
        for contig in genome.contigs:
            stream.write(_format(_record(genome, contig, qualifiers)).encode())


def _format(record: SeqRecord) -> str:
    """Let Biopython write all but the qualifiers, and put those below each location."""
    qualifiers = (format_qualifiers(feature.qualifiers) for feature in record.features)
    bare = copy.copy(record)
    bare.features = [SeqFeature(feature.location, feature.type) for feature in record.features]
    header, heading, rest = bare.format("genbank").partition(_FEATURES_HEADING)
    count = len(record.features)
    filled = _FEATURE.sub(lambda match: match[0] + next(qualifiers), rest, count) if count else rest
    return header + heading + filled


def _cds_qualifiers(cds: SeqFeature, protein: GenomeProtein, annotation: Annotation) -> Qualifiers:
    qualifiers = annotated(cds.qualifiers, protein, annotation, GENBANK_KEYS)
    if protein.lines:  # GFF3 names a protein and marks a pseudogene through its parents.
        qualifiers.setdefault("locus_tag", [protein.locus])
        if protein.record.id != first(qualifiers, "locus_tag"):
            qualifiers.setdefault("protein_id", [protein.record.id])
        if protein.record.is_pseudo and "pseudogene" not in qualifiers:
            qualifiers["pseudo"] = [""]
    translation = qualifiers.pop("translation", [protein.translation])
    return qualifiers | {"translation": translation} if any(translation) else qualifiers


def _record(genome: Genome, contig: SeqRecord, qualifiers: dict[int, Qualifiers]) -> SeqRecord:
    """Return a copy of the contig with the new qualifiers, and with all that GenBank requires."""
    record = copy.copy(contig)
    record.features = [
        SeqFeature(f.location, f.type, qualifiers=qualifiers.get(id(f), f.qualifiers))
        for f in contig.features
    ]
    record.annotations = dict(contig.annotations)
    if "molecule_type" not in contig.annotations:  # The contig came from FASTA or GFF3.
        record.annotations["organism"] = genome.organism or UNIDENTIFIED
        _complete_source(record, genome)
    record.annotations.setdefault("source", record.annotations.get("organism", "."))
    # EMBL has longer words for the molecule than fit in a LOCUS line.
    molecule = _MOLECULE.search(str(contig.annotations.get("molecule_type")))
    record.annotations["molecule_type"] = molecule[0] if molecule else "DNA"
    record.annotations["topology"] = "circular" if is_circular(contig) else "linear"
    record.name = "_".join(contig.name.split())
    record.description = on_one_line(contig.description)
    return record


def _complete_source(record: SeqRecord, genome: Genome) -> None:
    """Give the record a source feature with the qualifiers that GenBank requires of it."""
    source = next((feature for feature in record.features if feature.type == "source"), None)
    if source is None:
        source = SeqFeature(SimpleLocation(0, len(record)), "source")
        record.features.insert(0, source)
    required = {"organism": [genome.organism or UNIDENTIFIED], "mol_type": ["genomic DNA"]}
    if genome.taxon:
        required["db_xref"] = [f"taxon:{genome.taxon}"]
    source.qualifiers = required | source.qualifiers
