"""EC numbers from Swiss-Prot, beside those of the best DIAMOND hit in the same reference.

The reference lacks the proteins of the three sets of enzymes, and three species. It has no GO
terms, which play no part in EC calls. The first choice is the likeliest number with four digits.
DIAMOND's is that of its best hit, or of its best hit that is an enzyme. Prokka's rule calls the
best hit's numbers if E < 1e-9 and 80% of the query aligns.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from xopen import xopen

import signpair
from benchmarks.shared.measure import markdown_table
from signpair.inputs.sequences.uniprot import read_entries
from signpair.inputs.text.file import InputFile

ENZYMES = ("care30", "new392", "price")
SPECIES = ("Synechocystis", "Archaeoglobus fulgidus", "Schizosaccharomyces pombe")
CALL = 0.7
HEADER = [
    *("Queries", "Enzymes", "First choice", "Best hit's", "Best enzyme's"),
    *("Calls", "Right", "Mean probability", "Prokka's calls", "Right"),
]
DIAMOND = (
    "diamond makedb --in reference.fasta -d reference && diamond blastp -q queries.fasta"
    " -d reference -p 1 --more-sensitive -k 200 -f 6 qseqid sseqid evalue bitscore qcovhsp"
    " -o hits.partial && mv hits.partial hits.tsv"
)


def read_swissprot(path: Path) -> pd.DataFrame:
    """Return the entries by accession, each with its complete EC numbers."""
    entries = pd.DataFrame(read_entries(InputFile(path, path.name)))
    entries["ec"] = [{n for n in numbers if "-" not in n} for numbers in entries.ec_numbers]
    return entries.set_index(entries.id.str.split("|").str[1].rename("accession"))


def query_sets(entries: pd.DataFrame, folder: Path) -> dict[str, pd.DataFrame]:
    sets = {}
    for name in ENZYMES:
        table = pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", index_col="accession")
        sets[name] = table.assign(ec=table.ec.str.split(";").map(set))
    return sets | {
        name: entries[entries.description.str.contains(f"OS={name}")] for name in SPECIES
    }


def write_reference(swissprot: Path, is_kept: np.ndarray, path: Path) -> None:
    with xopen(swissprot) as stream, path.open("w") as out:
        for keep, entry in zip(is_kept, stream.read().split("\n//\n"), strict=False):
            if keep:
                lines = (line for line in entry.split("\n") if not line.startswith("DR"))
                out.write("\n".join([*lines, "//\n"]))


def write_fasta(sequences: pd.Series, path: Path) -> None:
    path.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items()))


def diamond_hits(reference: pd.DataFrame, work: Path) -> pd.DataFrame:
    """Return each query's hits, the best first, with their EC numbers."""
    if not (work / "hits.tsv").exists():
        write_fasta(reference.sequence, work / "reference.fasta")
        subprocess.run(DIAMOND, shell=True, cwd=work, check=True, capture_output=True)
    names = ["protein", "hit", "evalue", "bits", "coverage"]
    hits = pd.read_csv(work / "hits.tsv", sep="\t", names=names)
    hits = hits.sort_values("bits", ascending=False, kind="stable")
    return hits.assign(category=hits.hit.map(reference.ec).map(sorted))


def measures(truth: pd.Series, ours: pd.DataFrame, hits: pd.DataFrame) -> list[float]:
    """Give one row of the table. `truth` has each query's set of numbers."""

    def right(rows: pd.DataFrame) -> pd.Series:
        pairs = zip(rows.protein, rows.category, strict=True)
        return pd.Series([number in truth[protein] for protein, number in pairs], dtype=bool)

    def first_choice(ranked: pd.DataFrame) -> float:
        best = ranked.drop_duplicates("protein").explode("category").drop_duplicates("protein")
        return right(best).sum() / enzymes

    enzymes = truth.map(bool).sum()
    ours, hits = (rows[rows.protein.isin(truth.index)] for rows in (ours, hits))
    calls = ours[ours.call & (ours.probability >= CALL)]
    strict = hits.query("evalue < 1e-9 and coverage >= 80").drop_duplicates("protein")
    strict = strict.explode("category").dropna()
    return [
        enzymes,
        *map(first_choice, (ours, hits, hits[hits.category.map(bool)])),
        *(len(calls), right(calls).mean(), calls.probability.mean()),
        *(len(strict), right(strict).mean()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("swissprot", type=Path, help="a UniProt flat file")
    parser.add_argument("taxonomy", type=Path, help="NCBI's taxdump archive")
    parser.add_argument("enzymes", type=Path, help="has care30, new392 and price, as .tsv.gz")
    parser.add_argument("work", type=Path, help="a folder for the reference and DIAMOND's hits")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    entries = read_swissprot(args.swissprot)
    sets = query_sets(entries, args.enzymes)
    queries = pd.concat(table.sequence for table in sets.values()).groupby(level=0).first()
    is_kept = ~entries.index.isin(queries.index)
    write_reference(args.swissprot, is_kept, flat_file := args.work / "reference.dat")
    write_fasta(queries, fasta := args.work / "queries.fasta")
    hits = diamond_hits(entries[is_kept], args.work)
    model = signpair.train(flat_file, flat_file, taxonomy=args.taxonomy)
    ours = model.predict(fasta, min_probability=0.001, require_hit=True).dropna(
        subset="probability"
    )
    ours = ours[~ours.category.str.endswith("-")].sort_values("log_odds", ascending=False)
    rows = [(name, *measures(table.ec, ours, hits)) for name, table in sets.items()]
    print(markdown_table(HEADER, rows))


if __name__ == "__main__":
    main()
