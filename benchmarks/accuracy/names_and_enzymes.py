"""Names, gene symbols, EC numbers and calibration with species left out, beside DIAMOND.

Each species is left out of a UniProt flat file with its strains, and is annotated by a model of the
rest. The peer copies the best DIAMOND hit under Prokka's rule: an E-value under 1e-9, and 80% of
the query aligned. A name is right if its word F-score with the true name is 0.5 or more, and a
protein whose true name says nothing is not judged. The enzyme sets are left out of every model by
accession. Their peer is the best hit, and a first choice is right if it is one of the true numbers.
"""

import argparse
import gzip
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.shared.measure import print_frame
from benchmarks.shared.runs import SIGNPAIR
from signpair import load_model
from signpair.inputs.labels.ontology import Obo, read_ontology
from signpair.inputs.log import InputLog
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text.file import InputFile

TEST_SPECIES = [1148, 2234, 4896]  # Synechocystis PCC 6803, Archaeoglobus fulgidus and S. pombe
PROKKA_EVALUE, PROKKA_COVERAGE = 1e-9, 80
HIT_COLUMNS = ["qseqid", "sseqid", "evalue", "qcovhsp"]

# The measure is written out here, so that it does not follow a change in the code under test.
EMPTY_WORDS = {"protein", "family", "domain", "containing", "homolog", "like", "fragment"}
EMPTY_WORDS |= {"putative", "probable", "uncharacterized", "hypothetical"}
SAYS_NOTHING = re.compile(r"uncharacterized protein|^UPF\d", re.IGNORECASE)


class Entry(NamedTuple):
    accession: str
    taxon: int
    name: str
    gene: str
    ec: frozenset[str]
    go: frozenset[str]
    sequence: str


def entry_texts(path: Path) -> Iterator[str]:
    lines = []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        for line in file:
            lines.append(line)
            if line.startswith("//"):
                yield "".join(lines)
                lines = []


def first(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.MULTILINE)
    return match[1] if match else ""


def parse_entry(text: str) -> Entry:
    return Entry(
        first(r"^AC   (\w+)", text),
        int(first(r"^OX   NCBI_TaxID=(\d+)", text) or 0),
        first(r"^DE   \w+: Full=(.*?)(?: \{|;$)", text),
        first(r"^GN   Name=([^;{ ]+)", text),
        frozenset(re.findall(r"^DE +EC=([\dn.-]+)", text, re.MULTILINE)),
        frozenset(re.findall(r"^DR   GO; (GO:\d+)", text, re.MULTILINE)),
        "".join(text.partition("\nSQ ")[2].partition("\n")[2].split()).removesuffix("//"),
    )


def words(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", name.lower())) - EMPTY_WORDS


def says_something(name: str) -> bool:
    return bool(words(name)) and not SAYS_NOTHING.search(name)


def is_right_name(name: str, truth: str) -> bool:
    return 4 * len(words(name) & words(truth)) >= len(words(name)) + len(words(truth))


def complete(numbers) -> list[str]:
    return sorted(number for number in numbers if not number.endswith("-"))


def cells(text: str) -> list[str]:
    return text.split("; ") if text else []


class Reference:
    """A model and a DIAMOND database of the flat file without some entries, in one folder."""

    def __init__(self, args, folder: Path, entries: dict[str, Entry]) -> None:
        self.args, self.folder, self.entries = args, folder, entries
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "model.signpair").exists():
            self._build()
        self.model = load_model(folder / "model.signpair")

    def _build(self) -> None:
        args, flat_file = self.args, self.folder / "reference.dat"
        with flat_file.open("w") as file:
            texts = entry_texts(args.flat_file)
            file.writelines(t for t in texts if first(r"^AC   (\w+)", t) in self.entries)
        sequences = {key: entry.sequence for key, entry in self.entries.items()}
        self._diamond("makedb", sequences, "--in")
        files = ["--sequences", flat_file, "--annotations", flat_file]
        files += ["--ontology", args.ontology, "--taxonomy", args.taxonomy]
        options = ["--evidence", "all", "--threads", str(args.threads)]
        model = self.folder / "model.signpair"
        subprocess.run([SIGNPAIR, "train", *files, *options, "-o", model], check=True)
        flat_file.unlink()

    def _diamond(self, command: str, sequences: dict[str, str], *options: str) -> bytes:
        """The last option is the one that takes the FASTA file."""
        with tempfile.NamedTemporaryFile("w", suffix=".fasta") as fasta:
            fasta.writelines(f">{key}\n{sequence}\n" for key, sequence in sequences.items())
            fasta.flush()
            shared = ["--db", self.folder / "diamond", "--threads", str(self.args.threads)]
            words = ["diamond", command, *shared, *options, fasta.name]
            return subprocess.run(words, check=True, capture_output=True).stdout

    def hits(self, label: str, sequences: dict[str, str]) -> pd.DataFrame:
        """Return DIAMOND's hits, each query's best first. The table is kept."""
        path = self.folder / f"{label}.diamond.tsv"
        if not path.exists():
            options = ["--more-sensitive", "--outfmt", "6", *HIT_COLUMNS, "--query"]
            path.write_bytes(self._diamond("blastp", sequences, *options))
        return pd.read_csv(path, sep="\t", names=HIT_COLUMNS)

    def best_hits(self, hits: pd.DataFrame) -> dict[str, Entry]:
        best = hits.drop_duplicates("qseqid")
        return {q: self.entries[hit] for q, hit in zip(best.qseqid, best.sseqid, strict=True)}

    def kept_frame(self, name: str, make) -> pd.DataFrame:
        path = self.folder / f"{name}.tsv"
        if not path.exists():
            make().to_csv(path.with_suffix(".part"), sep="\t", index=False)
            path.with_suffix(".part").rename(path)
        return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)


# A call is its kind, whether it is right, and its probability if it has one.
Call = tuple[str, bool, float]


def our_calls(row, truth: Entry, true_terms: set[str], ontology: Obo) -> Iterator[Call]:
    if row.product_probability and says_something(truth.name):
        yield "name", is_right_name(row.product, truth.name), float(row.product_probability)
    if row.gene and truth.gene:
        yield "gene symbol", row.gene.lower() == truth.gene.lower(), np.nan
    for number, probability in zip(cells(row.ec), cells(row.ec_probabilities), strict=True):
        kind = "EC, fewer digits" if number.endswith("-") else "EC, four digits"
        start = number.rstrip(".-") + "."
        yield kind, any(f"{true}.".startswith(start) for true in truth.ec), float(probability)
    aspects = {ontology.aspects[term] for term in true_terms}
    for term, probability in zip(cells(row.go), cells(row.go_probabilities), strict=True):
        call = term in true_terms, float(probability)
        if ontology.aspects[term] in aspects:
            yield "GO, most specific", *call
        if aspects:
            yield "GO, most specific, in unlabelled aspects too", *call


def peer_calls(reference: Reference, hits: pd.DataFrame, truths: dict) -> Iterator[Call]:
    """Copy the name of the best hit that has one, and the symbol and numbers of the best hit."""
    hits = hits[(hits.evalue < PROKKA_EVALUE) & (hits.qcovhsp >= PROKKA_COVERAGE)]
    is_named = [says_something(reference.entries[hit].name) for hit in hits.sseqid]
    for query, hit in reference.best_hits(hits.loc[is_named]).items():
        if says_something(truths[query].name):
            yield "name", is_right_name(hit.name, truths[query].name), np.nan
    for query, hit in reference.best_hits(hits).items():
        truth = truths[query]
        if hit.gene and truth.gene:
            yield "gene symbol", hit.gene.lower() == truth.gene.lower(), np.nan
        for number in complete(hit.ec):
            yield "EC, four digits", number in truth.ec, np.nan


def go_calls(reference: Reference, species: int, truths: dict, true_terms: dict) -> Iterator[Call]:
    """Judge every GO call of `predict`, in the aspects in which the protein has a term."""
    model, sequences = reference.model, {key: entry.sequence for key, entry in truths.items()}
    columns = ["protein", "category", "aspect", "probability"]
    rows = reference.kept_frame(
        f"{species}.predict",
        lambda: model.predict(sequences, reference.args.threads, calls_only=True)[columns],
    )
    aspect_of = {term.id: term.aspect for term in model.labels.terms}
    aspects = {key: {aspect_of.get(term) for term in terms} for key, terms in true_terms.items()}
    for protein, term, aspect, probability in rows.itertuples(index=False):
        if term.startswith("GO:") and aspect in aspects[protein]:
            yield f"GO by predict, {aspect}", term in true_terms[protein], float(probability)


def current_terms(entry: Entry, ontology: Obo) -> set[str]:
    """Return an entry's terms with their ancestors, after replacing old ids as training does."""
    terms = {ontology.replacements.get(term, term) for term in entry.go} & ontology.names.keys()
    return {above for term in terms for above in ontology.lineage(term)}


def species_table(reference: Reference, species: int, truths: dict[str, Entry]) -> pd.DataFrame:
    model, sequences = reference.model, {key: entry.sequence for key, entry in truths.items()}
    rows = reference.kept_frame(
        f"{species}.annotate",
        lambda: model.annotate(sequences, reference.args.threads, taxon=species),
    )
    ontology = read_ontology(InputFile.of(reference.args.ontology), InputLog())
    true_terms = {key: current_terms(entry, ontology) for key, entry in truths.items()}
    ours = list(go_calls(reference, species, truths, true_terms))
    for row in rows.itertuples():
        ours += our_calls(row, truths[row.protein], true_terms[row.protein], ontology)
    theirs = peer_calls(reference, reference.hits(str(species), sequences), truths)
    table = summed(ours).join(summed(theirs).drop(columns="probability").add_prefix("peer "))
    return table.astype(object).fillna("")


def summed(calls) -> pd.DataFrame:
    by_kind = pd.DataFrame(calls, columns=["kind", "right", "probability"]).groupby("kind")
    return by_kind.agg(
        given=("right", "size"),
        right=("right", "sum"),
        share=("right", "mean"),
        probability=("probability", "mean"),
    ).astype({"given": "Int64", "right": "Int64"})


def enzyme_row(reference: Reference, label: str, enzymes: pd.DataFrame) -> dict:
    sequences = dict(zip(enzymes.accession, enzymes.sequence, strict=True))
    truths = dict(zip(enzymes.accession, enzymes.ec.str.split(";"), strict=True))

    def predict() -> pd.DataFrame:
        rows = reference.model.predict(sequences, reference.args.threads, min_probability=0.001)
        rows = rows[(rows.aspect == "ec") & ~rows.category.str.endswith("-")]
        return rows[["protein", "category", "log_odds", "probability", "call"]]

    rows = reference.kept_frame(f"{label}.predict", predict)
    rows = rows.astype({"log_odds": float, "probability": float})
    rows["right"] = [n in truths[p] for p, n in zip(rows.protein, rows.category, strict=True)]
    firsts = rows.sort_values("log_odds", ascending=False, kind="stable").drop_duplicates("protein")
    calls, hits = rows[rows.call == "True"], reference.hits(label, sequences)

    def accuracy(hits: pd.DataFrame) -> float:
        choices = {key: complete(hit.ec)[:1] for key, hit in reference.best_hits(hits).items()}
        return sum(bool(set(first) & set(truths[q])) for q, first in choices.items()) / len(truths)

    is_enzyme = [bool(complete(reference.entries[hit].ec)) for hit in hits.sseqid]
    return {
        "proteins": len(truths),
        "first choice": firsts.right.sum() / len(truths),
        "best hit": accuracy(hits),
        "best hit with a number": accuracy(hits.loc[is_enzyme]),
        "calls": len(calls),
        "share right": calls.right.mean(),
        "probability": calls.probability.mean(),
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flat_file", type=Path, help="such as uniprot_sprot.dat.gz")
    parser.add_argument("--ontology", type=Path, required=True)
    parser.add_argument("--taxonomy", type=Path, required=True, help="NCBI's taxdump")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the run; resumable")
    parser.add_argument("--species", type=int, nargs="+", default=TEST_SPECIES, help="NCBI's ids")
    parser.add_argument(
        "--enzymes", type=Path, nargs="*", default=[], help="tables of accession, ec and sequence"
    )
    parser.add_argument("--once", action="store_true", help="train once, without all species")
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    enzymes = {path.name.split(".")[0]: pd.read_csv(path, sep="\t") for path in args.enzymes}
    tested = {key for table in enzymes.values() for key in table.accession}
    entries = {e.accession: e for e in map(parse_entry, entry_texts(args.flat_file))}
    taxonomy = read_taxonomy(InputFile.of(args.taxonomy), InputLog())
    taxa = taxonomy.species(np.array([entry.taxon for entry in entries.values()]))
    species_of = dict(zip(entries, taxa.tolist(), strict=True))
    wanted = taxonomy.species(np.array(args.species)).tolist()
    for left_out in [wanted] if args.once else [[species] for species in wanted]:
        kept = {
            k: e for k, e in entries.items() if k not in tested and species_of[k] not in left_out
        }
        label = "-".join(["without", *map(str, left_out), *enzymes])
        reference = Reference(args, args.work / label, kept)
        for species in left_out:
            truths = {key: entry for key, entry in entries.items() if species_of[key] == species}
            print(f"Taxon {species}: {len(truths):,} proteins against {len(kept):,}\n")
            print_frame(species_table(reference, species, truths))
    if enzymes:
        rows = {label: enzyme_row(reference, label, table) for label, table in enzymes.items()}
        print_frame(pd.DataFrame.from_dict(rows, orient="index").rename_axis("enzymes"))


if __name__ == "__main__":
    main()
