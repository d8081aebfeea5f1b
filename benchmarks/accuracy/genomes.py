"""Coverage of four real genomes, and agreement with eggNOG-mapper, UniProt and PGAP.

No peer is the truth, so agreement is not accuracy. It is counted among the proteins for which both
tools say something. Names agree if their word F-score is 0.5 or more, symbols if they are equal,
and EC numbers if one of four digits is shared. For GO it is the mean F-score of the two sets of
terms, with their ancestors.
"""

import argparse
import gzip
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

import pandas as pd
from Bio import SeqIO

from benchmarks.accuracy.names_and_enzymes import cells, complete, is_right_name, says_something
from benchmarks.shared.commands import signpair
from benchmarks.shared.measure import markdown_table
from signpair.data.headers import accession
from signpair.data.ontology import Ontology
from signpair.inputs.labels.ontology import read_ontology
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile

# For each of "product", "gene", "ec" and "go" that a tool gives, each protein's values.
Said = dict[str, dict[str, list[str]]]

KINDS = {"product": "Name", "gene": "Symbol", "ec": "EC", "go": "GO"}
GENOMES = {  # the name of the results, the file, and the taxon if the file has none
    "kuenenia": ("kuenenia.faa.gz", 174633),
    "podospora": ("podospora.faa.gz", 515849),
    "moss_chr3": ("moss_chr3.faa.gz", 3218),
    "m_alvi_pgap": ("m_alvi_pgap.gbk.gz", None),
}


def ours(table: pd.DataFrame) -> Said:
    ids = table.protein.map(accession)
    return {kind: dict(zip(ids, table[kind].map(cells), strict=True)) for kind in KINDS}


def eggnog_mapper(path: Path) -> Said:
    """Version 1 has no EC numbers, and no version gives product names."""
    with gzip.open(path, "rt") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    header = next(row for row in rows if row[0].startswith("#query"))
    columns = {"predicted_gene_name": "gene", "Preferred_name": "gene", "EC": "ec"}
    columns |= {"GO_terms": "go", "GOs": "go"}
    proteins = [row for row in rows if not row[0].startswith("#")]
    return {
        columns[name]: {
            accession(row[0]): [value for value in row[place].split(",") if value not in ("", "-")]
            for row in proteins
        }
        for place, name in enumerate(header)
        if name in columns
    }


def uniprot(fasta: Path, gaf: Path) -> Said:
    """UniProt's headers give a locus tag where a gene has no symbol, and that does not count."""
    said: Said = {"product": {}, "gene": {}, "go": defaultdict(list)}
    with gzip.open(fasta, "rt") as stream:
        for record in SeqIO.parse(stream, "fasta"):
            protein, text = accession(record.id), record.description.partition(" ")[2]
            said["product"][protein] = [text.partition(" OS=")[0]]
            said["gene"][protein] = re.findall(r"\bGN=([^_\s]+)(?:_\d)? ", text)
    with gzip.open(gaf, "rt") as lines:
        for row in (line.split("\t") for line in lines if not line.startswith("!")):
            if not row[3].startswith("NOT"):
                said["go"][row[1]].append(row[4])
    return said


def pgap(path: Path) -> Said:
    said: Said = {kind: {} for kind in KINDS}
    with gzip.open(path, "rt") as stream:
        features = [f for record in SeqIO.parse(stream, "genbank") for f in record.features]
    for qualifiers in (feature.qualifiers for feature in features if feature.type == "CDS"):
        (protein,) = qualifiers["locus_tag"]
        for kind, key in {"product": "product", "gene": "gene", "ec": "EC_number"}.items():
            said[kind][protein] = qualifiers.get(key, [])
        said["go"][protein] = re.findall(r"GO:\d{7}", str(qualifiers))
    return said


def peers(name: str, folder: Path) -> Iterator[tuple[str, Said]]:
    if (annotations := folder / f"{name}.emapper.gz").exists():
        yield "eggNOG-mapper", eggnog_mapper(annotations)
    if (gaf := folder / f"{name}.gaf.gz").exists():
        yield "UniProt", uniprot(folder / f"{name}.faa.gz", gaf)
    if (genbank := folder / f"{name}.gbk.gz").exists():
        yield "PGAP", pgap(genbank)


def informative(said: Said, proteins: set[str], ontology: Ontology) -> Said:
    """Leave out names that say nothing and GO's roots, and add the GO terms' ancestors."""

    def with_ancestors(terms: list[str]) -> list[str]:
        return [t for t in {*terms, *ontology.ancestors(*terms)} if ontology.parents.get(t)]

    cleaners: dict[str, Callable[[list[str]], list[str]]] = {
        "product": lambda names: [name for name in names if says_something(name)],
        "gene": lambda symbols: [symbol.lower() for symbol in symbols],
        "ec": list,
        "go": with_ancestors,
    }
    return {
        kind: {p: kept for p in proteins & values.keys() if (kept := cleaners[kind](values[p]))}
        for kind, values in said.items()
    }


def agreement(kind: str, first: list[str], second: list[str]) -> float | None:
    if kind == "product":
        return float(is_right_name(first[0], second[0]))
    if kind == "go":
        return 2 * len({*first} & {*second}) / (len(first) + len(second))
    if kind == "ec":
        first, second = complete(first), complete(second)
    return float(bool({*first} & {*second})) if first and second else None


def cell(kind: str, said: Said, our_said: Said, proteins: int) -> str:
    if not said.get(kind):
        return ""
    coverage = f"{len(said[kind]) / proteins:.0%}"
    if said is our_said:
        return coverage
    shared = said[kind].keys() & our_said[kind].keys()
    scores = (agreement(kind, said[kind][p], our_said[kind][p]) for p in shared)
    return f"{coverage} ({mean(score for score in scores if score is not None):.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="of Swiss-Prot, with `evidence: all`")
    parser.add_argument("genomes", type=Path, help="the folder with the genomes and peers' output")
    parser.add_argument("ontology", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="keeps the results; resumable")
    arguments = parser.parse_args()
    ontology = read_ontology(InputFile.of(arguments.ontology), InputLog())
    rows = []
    for name, (file, taxon) in GENOMES.items():
        if not (results := arguments.work / f"{name}.tsv").exists():
            options = ["-o", arguments.work, *(["--taxon", taxon] if taxon else [])]
            signpair("annotate", arguments.model, arguments.genomes / file, *options)
        table = pd.read_csv(results, sep="\t", dtype=str, keep_default_na=False)
        proteins = set(table.protein.map(accession))
        tools = {"signpair": ours(table), **dict(peers(name, arguments.genomes))}
        tools = {tool: informative(said, proteins, ontology) for tool, said in tools.items()}
        for tool, said in tools.items():
            cells_of_tool = [cell(kind, said, tools["signpair"], len(proteins)) for kind in KINDS]
            rows.append([f"{name}, {len(proteins):,}", tool, *cells_of_tool])
    print(markdown_table(["Genome and proteins", "Tool", *KINDS.values()], rows))


if __name__ == "__main__":
    main()
