"""This module translates a CDS from the DNA of its contig."""

import re
import warnings

from Bio import BiopythonWarning
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import translate
from Bio.SeqFeature import AfterPosition, BeforePosition, SeqFeature
from Bio.SeqRecord import SeqRecord
from Bio.SeqUtils import seq1

from signpair.data.genome import has_bases, location_of, phase_of
from signpair.inputs.sequences.nucleotides import STANDARD_CODE

BACTERIAL_CODE = 11
MYCOPLASMA_CODE = 4  # It reads TGA as tryptophan.

_EXCEPTION = re.compile(r"pos:\D*(\d+).*?aa:(\w{3,})")
_NOT_A_BASE = re.compile("[^ACGTRYSWKMBDHVN]")


def lies_in_dna(feature: SeqFeature, contig: SeqRecord) -> bool:
    """Return False if the contig has no bases, or if a part of the feature is outside it."""
    parts = location_of(feature).parts
    return has_bases(contig) and all(
        not p.ref and p.start >= 0 and p.end <= len(contig) for p in parts
    )


def missing_ends(feature: SeqFeature) -> tuple[bool, bool]:
    """Return whether the feature is marked as lacking its 5' end, and its 3' end."""
    head, tail = location_of(feature).parts[0], location_of(feature).parts[-1]
    five_prime = head.end if head.strand == -1 else head.start
    three_prime = tail.start if tail.strand == -1 else tail.end
    fuzzy = (BeforePosition, AfterPosition)
    return isinstance(five_prime, fuzzy) or phase_of(feature) > 0, isinstance(three_prime, fuzzy)


def translate_cds(feature: SeqFeature, contig: SeqRecord, code: int) -> str:
    """Return the protein without its last stop. Inner stops are written as `*`."""
    bases = str(feature.extract(contig.seq)).upper().replace("U", "T")
    bases = _NOT_A_BASE.sub("N", bases[phase_of(feature) :])
    lacks_start, lacks_end = missing_ends(feature)
    with warnings.catch_warnings():  # A few codes have codons that are both a stop and a residue.
        warnings.simplefilter("ignore", BiopythonWarning)
        residues = list(translate(bases[: len(bases) // 3 * 3], code))
        if len(bases) % 3 == 2 and lacks_end:  # Two bases may be enough to know the residue.
            residues += translate(f"{bases[-2:]}N", code).strip("XBZJ")
    # In the standard code, a leading CTG or TTG more likely begins a fragment than a gene.
    may_start = code != STANDARD_CODE and not lacks_start
    if may_start and bases[:3] in unambiguous_dna_by_id[code].start_codons:
        residues[0] = "M"
    for codon, residue in _exceptions(feature):
        if 0 <= codon < len(residues):
            residues[codon] = residue
    return "".join(residues).removesuffix("*")


def _exceptions(feature: SeqFeature) -> list[tuple[int, str]]:
    """Return the codons that /transl_except names, counted from 0, with their residues."""
    # GFF3 splits values at commas, which not every writer escapes.
    text = ",".join(feature.qualifiers.get("transl_except", []))
    if not text:
        return []
    offsets = {position + 1: offset for offset, position in enumerate(location_of(feature))}
    return [
        ((offsets[int(start)] - phase_of(feature)) // 3, "*" if name == "TERM" else seq1(name[:3]))
        for start, name in _EXCEPTION.findall(text)
        if int(start) in offsets
    ]
