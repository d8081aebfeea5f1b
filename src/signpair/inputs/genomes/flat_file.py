"""This module reads GenBank and EMBL files, through Biopython."""

import io
import re
import warnings
from collections import defaultdict
from dataclasses import replace

from Bio import BiopythonParserWarning, SeqIO
from Bio.SeqFeature import SeqFeature
from Bio.SeqRecord import SeqRecord

from signpair.data.genome import Genome, GenomeProtein, UniqueNames, first, has_bases, is_pseudo
from signpair.errors import InputError, reason
from signpair.inputs.genomes.coding import Cds, genome_of
from signpair.inputs.genomes.gene_calling import call_genes
from signpair.inputs.genomes.organism import with_organism
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

_LOCUS = re.compile(r"LOCUS\s+(?P<name>\S*?)\s*(?P<length>\d+) (?P<unit>bp|aa)\b(?P<rest>.*)")
_NO_ACCESSION = re.compile(r"(?i)|\.|unknown.*|<unknown.*|XXX.*")


def read_flat_file(request: GenomeRequest, format_name: str) -> Genome:
    contigs = _contigs(request, format_name)
    if genes := _coding_sequences(contigs):
        return with_organism(genome_of(request, contigs, genes))
    if not any(has_bases(contig) for contig in contigs):
        raise request.file.error(
            "has neither a CDS nor a sequence. Download the full record, which NCBI calls "
            "'GenBank (full)'."
        )
    if request.is_eukaryote is None and (lineage := with_organism(Genome([], contigs)).lineage):
        request = replace(request, is_eukaryote="Eukaryota" in lineage)
    return with_organism(call_genes(request, contigs))


def flat_file_proteins(request: GenomeRequest, format_name: str) -> list[GenomeProtein]:
    """Return the proteins that the file has. No genes are called."""
    contigs = _contigs(request, format_name)
    if not (genes := _coding_sequences(contigs)):
        raise request.file.error("has no CDS. Use signpair annotate, which finds the genes.")
    return genome_of(request, contigs, genes).proteins


class _Handle(io.TextIOBase):
    """This gives Biopython a file's lines, and keeps the place for messages."""

    def __init__(self, file: InputFile) -> None:
        self._file, self._lines = file, read_lines(file)
        self.number = 0
        self.is_inside_record = False
        self.run_on_names: list[str] = []  # Each record has one, which is mostly empty.

    def read(self, size: int | None = -1) -> str:
        return ""  # Biopython reads nothing this way, except to see that the handle gives text.

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        for number, text in self._lines:
            self.number = number
            if line := text.rstrip():
                self.is_inside_record = line != "//" and (
                    self.is_inside_record or line.startswith(("LOCUS", "ID   "))
                )
                return f"{self._mended_locus(line) if line.startswith('LOCUS') else line}\n"
            if text.startswith(" " * 12):  # This is an empty line of a comment.
                return f"{text}\n"
        return ""

    def _mended_locus(self, line: str) -> str:
        """Lay a LOCUS line out anew. Prokka and others let a long name run into the length."""
        match = _LOCUS.match(line)
        runs_on = match and match.end("name") == match.start("length")
        self.run_on_names.append(line.split()[1] if runs_on else "")
        if not match:
            return line
        if match["unit"] == "aa":
            fault = "is GenPept, which holds no genome. Download its proteins as FASTA."
            raise self._file.error(fault, self.number)
        rest = match["rest"]
        strands = _found(r"\b[sdm]s-", rest, "")
        molecule = _found(r"\b[a-z]*[DR]NA\b", rest, "DNA")
        topology = _found("circular", rest, "linear")
        division = _found(r"\b(?![DR]NA)[A-Z]{3}(?!\S)", rest, "UNK")
        date = _found(r"\d\d-[A-Z]{3}-\d{4}", rest, "01-JAN-1980")
        return (
            f"LOCUS       {match['name'] or 'contig':<16} {match['length']:>11} bp "
            f"{strands:>3}{molecule:<7} {topology:<8} {division} {date}"
        )


def _found(pattern: str, text: str, default: str) -> str:
    return match[0] if (match := re.search(pattern, text)) else default


def _contigs(request: GenomeRequest, format_name: str) -> list[SeqRecord]:
    file, handle = request.file, _Handle(request.file)
    fault = ""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", BiopythonParserWarning)
        try:
            contigs = list(SeqIO.parse(handle, format_name.lower()))
        except InputError:
            raise
        except (ValueError, AssertionError, LookupError, AttributeError) as error:
            fault = " ".join(reason(error).split())
    if handle.is_inside_record and not (fault and handle.readline()):
        raise file.error("is cut off, since it does not end with '//'. Download or copy it again.")
    if fault:
        message = f"is not valid {format_name} at or before this line ({fault:.200}). Mend it."
        raise file.error(message, handle.number)
    for warning in caught:
        example = f"{' '.join(str(warning.message).split()):.120}"
        request.log.add(file, "warning", f"departures from {format_name}'s format", 1, [example])
    for contig, name_and_length in zip(contigs, handle.run_on_names, strict=False):
        if name := name_and_length.removesuffix(str(len(contig))):
            contig.id = name if contig.id == contig.name else contig.id
            contig.name = name
    _name_contigs(request, contigs)
    for contig in contigs:
        _drop_unplaced_features(request, contig)
    return contigs


def _name_contigs(request: GenomeRequest, contigs: list[SeqRecord]) -> None:
    """Give each contig an id of its own. Tools that have no accession write a placeholder."""
    names = UniqueNames()
    for contig in contigs:
        wanted = str(contig.name if _NO_ACCESSION.fullmatch(contig.id or "") else contig.id)
        contig.id = names.take(wanted)
        if contig.id != wanted:
            request.log.add(request.file, "warning", "repeated contig ids numbered", 1, [wanted])


def _drop_unplaced_features(request: GenomeRequest, contig: SeqRecord) -> None:
    unplaced = [f"{f.type} in {contig.id}" for f in contig.features if f.location is None]
    fault = "features left out for a location that cannot be read"
    request.log.add(request.file, "warning", fault, len(unplaced), unplaced)
    contig.features = [feature for feature in contig.features if feature.location is not None]


def _coding_sequences(contigs: list[SeqRecord]) -> list[Cds]:
    """Join each CDS to its gene. A symbol serves for that only if no other gene has it."""
    genes_by_name = defaultdict(list)
    for contig in contigs:
        for feature in contig.features:
            if feature.type == "gene" and (name := _gene_name(feature)):
                genes_by_name[name].append(feature)
    found = []
    for contig in contigs:
        for cds in (feature for feature in contig.features if feature.type == "CDS"):
            genes = genes_by_name.get(_gene_name(cds), [])
            if len(genes) == 1:
                found.append(Cds(contig, cds, is_pseudo(genes[0]), locus=_gene_name(cds)))
            else:
                found.append(Cds(contig, cds))
    return found


def _gene_name(feature: SeqFeature) -> str:
    return first(feature.qualifiers, "locus_tag", "gene")
