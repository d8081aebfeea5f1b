"""Swiss-Prot of January 2014 as a reference: 516,371 proteins with GO terms, from Debian.

    apt-get download metastudent-data emboss-data
    for package in *.deb; do dpkg -x $package unpacked; done
    python -m benchmarks.speed.swissprot_2014 unpacked OUT [--annotate go-basic.obo ecoli.fasta]

It needs blastdbcmd, and writes sequences.fasta.gz, annotations.tsv.gz, nodes.dmp and
taxdump.tar.gz. The packages give neither the proteins' taxa nor evidence codes, so electronic
annotations are included. With --annotate it then trains on them and annotates a proteome.
"""

import argparse
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from Bio import SeqIO
from xopen import xopen

from benchmarks.shared.commands import COST_HEADER, signpair
from benchmarks.shared.measure import markdown_table

ASPECTS = [f"usr/share/metastudent-data/dataset_201401/{name}" for name in ("MFO", "BPO", "CCO")]
TAXONOMY = "usr/share/EMBOSS/data/TAXONOMY"


def sequences(folder: Path) -> Iterator[tuple[str, str]]:
    """A title is the accession, a bar, and the terms."""
    command = ["blastdbcmd", "-db", folder / "goasp.fasta", "-entry", "all", "-outfmt", "%t %s"]
    for line in subprocess.check_output(command, text=True).splitlines():
        yield line.partition("|")[0], line.rpartition(" ")[2]


def annotations(folder: Path) -> Iterator[tuple[str, str]]:
    for line in (folder / "goasp_annot.dat").read_text().splitlines():
        protein, *terms = line.split()
        yield from ((protein, term) for term in dict.fromkeys(terms))


def build(unpacked: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    proteins = dict(pair for aspect in ASPECTS for pair in sequences(unpacked / aspect))
    with xopen(out / "sequences.fasta.gz", "w", threads=0) as fasta:
        fasta.writelines(f">{name}\n{proteins[name]}\n" for name in sorted(proteins))
    with xopen(out / "annotations.tsv.gz", "w", threads=0) as table:
        for aspect in ASPECTS:
            table.writelines(f"{name}\t{term}\n" for name, term in annotations(unpacked / aspect))
    shutil.copy(unpacked / TAXONOMY / "nodes.dmp", out)
    with tarfile.open(out / "taxdump.tar.gz", "w:gz", compresslevel=1) as archive:
        for file in sorted((unpacked / TAXONOMY).glob("*.dmp")):
            archive.add(file, file.name)


def annotate(out: Path, ontology: Path, proteome: Path) -> None:
    """Annotate a tenth of the proteome and then all of it, to show how the cost grows."""
    model, part = out / "model.signpair", out / "tenth.fasta"
    training = signpair(
        *("train", "--sequences", out / "sequences.fasta.gz", "--ontology", ontology),
        *("--annotations", out / "annotations.tsv.gz", "--taxonomy", out / "nodes.dmp"),
        *("-o", model),
    )
    print(markdown_table(COST_HEADER, [training.row("train")]), flush=True)
    SeqIO.write(islice(SeqIO.parse(proteome, "fasta"), 0, None, 10), part, "fasta")
    for fasta in (part, proteome):
        cost = signpair("predict", model, fasta, "--taxon", 562, "-o", out / f"{fasta.stem}.tsv")
        print(markdown_table(COST_HEADER, [cost.row(f"predict {fasta.name}")]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unpacked", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--annotate", type=Path, nargs=2, metavar=("OBO", "ECOLI_FASTA"))
    args = parser.parse_args()
    if not (args.out / "taxdump.tar.gz").exists():
        build(args.unpacked, args.out)
    if args.annotate:
        annotate(args.out, *args.annotate)


if __name__ == "__main__":
    main()
