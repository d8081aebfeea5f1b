"""This module writes an annotated genome as GenBank, through Biopython."""

import copy
import io
import re
import warnings
from collections.abc import Sequence

from Bio import BiopythonWarning
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqIO.InsdcIO import GenBankWriter
from Bio.SeqRecord import SeqRecord

from signpair.data.annotation import Annotation
from signpair.data.feature_names import FLAGS
from signpair.data.genome import Genome, GenomeProtein, Qualifiers, first, is_circular
from signpair.files import StrPath, atomic_write
from signpair.outputs.genome.qualifiers import GENBANK_KEYS, annotated

_INDENT = " " * 21
_WIDTH = 58
_PLAIN_WORD = re.compile(r"[\w().,:<>^+-]+")
_MOLECULE = re.compile(r"([sdm]s-)?\b[mtrc]?[DR]NA")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# A line may end at a lone space, unless a reader would take the quote before it for the last.
_BREAK = re.compile(r'(?<=[^\s"]) (?=\S)')


def write_genbank(genome: Genome, annotations: Sequence[Annotation], path: StrPath) -> None:
    qualifiers = {
        id(protein.feature): _cds_qualifiers(protein.feature, protein, annotation)
        for protein, annotation in zip(genome.proteins, annotations, strict=True)
        if protein.feature is not None
    }
    with atomic_write(path) as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore", BiopythonWarning)  # It remarks on each long contig name.
        for contig in genome.contigs:
            text = io.StringIO()
            _Writer(text).write_record(_record(genome, contig, qualifiers))
            stream.write(text.getvalue().encode())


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
        organism = genome.organism or "unidentified"
        record.annotations |= {"source": organism, "organism": organism}
        if not any(feature.type == "source" for feature in contig.features):
            record.features.insert(0, _source(contig, organism, genome.taxon))
    # EMBL has longer words for the molecule than fit in a LOCUS line.
    molecule = _MOLECULE.search(str(contig.annotations.get("molecule_type")))
    record.annotations["molecule_type"] = molecule[0] if molecule else "DNA"
    record.annotations["topology"] = "circular" if is_circular(contig) else "linear"
    record.name = "_".join(contig.name.split())
    record.description = _CONTROL.sub(" ", contig.description)
    return record


def _source(contig: SeqRecord, organism: str, taxon: int) -> SeqFeature:
    qualifiers = {"organism": [organism], "mol_type": ["genomic DNA"]}
    if taxon:
        qualifiers["db_xref"] = [f"taxon:{taxon}"]
    return SeqFeature(SimpleLocation(0, len(contig)), "source", qualifiers=qualifiers)


class _Writer(GenBankWriter):
    """Biopython's own writer breaks long ids, which then read back with a space in them."""

    def _write_single_qualifier(
        self, key: str, value: object = None, quote: bool | None = None
    ) -> None:
        key = re.sub(r"[^\w'*-]", "_", key, flags=re.ASCII)
        text = _CONTROL.sub(" ", "" if value is None else str(value)).replace('"', '""')
        if not text and (key in FLAGS or value is None):
            lines = [f"/{key}"]
        elif key in self.FTQUAL_NO_QUOTE and _PLAIN_WORD.fullmatch(text):
            lines = [f"/{key}={text}"]
        elif key == "translation":
            whole = f'/{key}="{text}'
            lines = [whole[start : start + _WIDTH] for start in range(0, len(whole), _WIDTH)]
            lines[-1] += '"'
        else:
            lines = _wrapped(f'/{key}="{text}"')
        self.handle.writelines(f"{_INDENT}{line}\n" for line in lines)


def _wrapped(text: str) -> list[str]:
    """Break a qualifier only where a reader will put the same space back."""
    if len(text) <= _WIDTH:
        return [text]
    start, *words = _BREAK.split(text)
    lines = [start]
    for word in words:
        if len(lines[-1]) + len(word) < _WIDTH or word.startswith(("/", '"')):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
