"""Made-up genomes, and made-up annotations of them."""

import random
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import reverse_complement

from signpair.data.annotation import Annotation, Call
from signpair.data.genome import Genome
from signpair.inputs.genomes.read import read_genome
from signpair.inputs.log import InputLog

needs_gt = pytest.mark.skipif(not shutil.which("gt"), reason="GenomeTools is not installed")

RESIDUES = "AAACDDEEFGGHIIKKLLLMNPQRSSTTVVWY"


def protein(seed: int, length: int = 40) -> str:
    return "M" + "".join(random.Random(seed).choices(RESIDUES, k=length - 1))


def encoded(residues: str, code: int = 11) -> str:
    """Return a gene with its stop, in the codons that a genome rich in A and T would prefer."""
    codons = defaultdict(list)
    for codon, residue in unambiguous_dna_by_id[code].forward_table.items():
        codons[residue] += [codon] * (5 if codon[2] in "AT" else 1)
    choose = random.Random(residues).choice
    return "".join(choose(codons[residue]) for residue in residues) + "TAA"


def junk(seed: int, length: int) -> str:
    return "".join(random.Random(seed).choices("AACGTT", k=length))


def chromosome(proteins: list[str], code: int = 11, gap: int = 4) -> str:
    """Lay out genes in runs of five on each strand. Each has a ribosome binding site."""
    genes = [
        f"{junk(number, gap)}TAAGGAGGTAATTA{encoded(residues, code)}"
        for number, residues in enumerate(proteins)
    ]
    runs = ["".join(genes[start : start + 5]) for start in range(0, len(genes), 5)]
    return "".join(reverse_complement(run) if n % 2 else run for n, run in enumerate(runs))


def gff(*rows: str, dna: str = "") -> str:
    """Each row is `type start end strand phase attributes`, on the contig c1."""
    lines = ["##gff-version 3"]
    for row in rows:
        kind, start, end, strand, phase, attributes = row.split(" ", 5)
        lines.append("\t".join(["c1", "tool", kind, start, end, ".", strand, phase, attributes]))
    return "\n".join([*lines, *(["##FASTA", ">c1", dna] if dna else []), ""])


def genbank(*features: str, dna: str, topology: str = "linear") -> str:
    """Each feature is `key location|qualifier|qualifier`."""
    lines = [
        f"LOCUS       c1          {len(dna)} bp    DNA     {topology} BCT 01-JAN-2020",
        "DEFINITION  Made up.",
        "VERSION     c1.1",
        "SOURCE      Bacillus subtilis",
        "  ORGANISM  Bacillus subtilis",
        "            Bacteria; Bacillota; Bacillus.",
        "FEATURES             Location/Qualifiers",
    ]
    for feature in features:
        head, *qualifiers = feature.split("|")
        key, location = head.split()
        lines += [f"     {key:<16}{location}", *(f"{'':21}/{text}" for text in qualifiers)]
    bases = [f"{start + 1:>9} {dna[start : start + 60]}" for start in range(0, len(dna), 60)]
    return "\n".join([*lines, "ORIGIN", *bases, "//", ""])


def read(folder: Path, text: str, gff: str | None = None, **options) -> Genome:
    (folder / "genome").write_text(text)
    if gff is not None:
        options["gff"] = folder / "genes"
        options["gff"].write_text(gff)
    return read_genome(folder / "genome", options.pop("log", InputLog()), **options)


def translations(genome: Genome) -> dict[str, str]:
    return {protein.record.id: protein.translation for protein in genome.proteins}


def annotations(genome: Genome, product: str = "enolase", gene: str = "eno") -> list[Annotation]:
    ec, go = Call("4.2.1.11", "", "ec", 0.9), Call("GO:0004634", "", "molecular_function", 0.9)
    return [
        Annotation(p.record.id, p.locus, 0, product=product, gene=gene, ec=[ec], go=[go])
        for p in genome.proteins
    ]


def assert_valid_gff3(path: Path) -> None:
    result = subprocess.run(["gt", "gff3validator", path], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
