"""Calls for pieces of enzymes, for the same enzymes whole, and for made-up fusions of two.

ENTRIES is a UniProt flat file of a species that the model's reference lacks. An enzyme is an entry
with one complete EC number. Its activity is that number, and in GO any of its most specific terms
below "catalytic activity". A piece has 15% to 40% of an enzyme's residues, from a random place. A
fusion joins two enzymes that are called alone, and that differ in their EC class and best hit.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from Bio import SwissProt
from xopen import xopen

from benchmarks.shared.measure import markdown_table
from signpair import Model, load_model

CATALYTIC = "GO:0003824"
SHORTEST = 150  # residues of an enzyme, so that its piece can still have a hit


class Enzyme(NamedTuple):
    sequence: str
    number: str
    terms: set[str]

    def activity(self, kind: str) -> set[str]:
        return {self.number} if kind == "EC" else self.terms


def read_enzymes(path: Path, taxa: list[str], model: Model) -> Iterator[Enzyme]:
    ontology, known = model.labels.ontology, set(model.reference.ids)
    with xopen(path, threads=0) as lines:
        for entry in SwissProt.parse(lines):
            numbers = set(re.findall(r"EC=([\d.n-]+)", entry.description))
            is_wanted = not taxa or entry.taxonomy_id[0] in taxa
            if not is_wanted or len(numbers) != 1 or len(entry.sequence) < SHORTEST:
                continue
            if f"sp|{entry.accessions[0]}|{entry.entry_name}" in known:
                raise SystemExit(f"{entry.entry_name} is in the model's reference.")
            go = {link[1] for link in entry.cross_references if link[0] == "GO"}
            terms = {term for term in go if CATALYTIC in ontology.ancestors(term)}
            if (number := numbers.pop())[-1].isdigit() and terms:
                yield Enzyme(entry.sequence, number, terms - ontology.ancestors(*terms))


def calls_of(model: Model, sequences: list[str]) -> list[pd.DataFrame]:
    """Return each sequence's calls."""
    rows = model.predict({f"q{n}": s for n, s in enumerate(sequences)}, calls_only=True, threads=1)
    by_protein = dict(list(rows.groupby("protein")))
    return [by_protein[f"q{n}"].query("call") for n in range(len(sequences))]


def is_called(enzyme: Enzyme, calls: pd.DataFrame, kind: str) -> bool:
    return bool(calls.category.isin(enzyme.activity(kind)).any())


def piece_of(sequence: str, random: np.random.Generator) -> str:
    length = int(len(sequence) * random.uniform(0.15, 0.4))
    start = random.integers(len(sequence) - length + 1)
    return sequence[start : start + length]


def unrelated_pairs(
    enzymes: list[Enzyme], whole: list[pd.DataFrame], count: int
) -> list[tuple[Enzyme, Enzyme]]:
    called = [
        (enzyme, set(calls.best_hit) - {""})
        for enzyme, calls in zip(enzymes, whole, strict=True)
        if is_called(enzyme, calls, "EC") and is_called(enzyme, calls, "GO")
    ]
    draws = np.random.default_rng(2).integers(len(called), size=(10 * count, 2))
    pairs = ((called[a], called[b]) for a, b in draws)
    return [
        (a, b)
        for (a, hits_of_a), (b, hits_of_b) in pairs
        if a.number[0] != b.number[0] and not hits_of_a & hits_of_b
    ][:count]


def measure(model: Model, enzymes: list[Enzyme], whole: list[pd.DataFrame]) -> dict[str, float]:
    random = np.random.default_rng(1)
    pieces = calls_of(model, [piece_of(enzyme.sequence, random) for enzyme in enzymes])
    without_note = [calls[calls.note == ""] for calls in pieces]
    pairs = unrelated_pairs(enzymes, whole, len(enzymes))
    fusions = calls_of(model, [a.sequence + b.sequence for a, b in pairs])
    cases = {"whole, called": whole, "cut, called": pieces, "cut, with no note": without_note}
    shares = {}
    for kind in ("EC", "GO"):
        for name, calls in cases.items():
            called = [is_called(e, c, kind) for e, c in zip(enzymes, calls, strict=True)]
            shares[f"{kind}: {name}"] = np.mean(called)
        both = [
            all(is_called(enzyme, calls, kind) for enzyme in pair)
            for pair, calls in zip(pairs, fusions, strict=True)
        ]
        shares[f"{kind}: fused, both called"] = np.mean(both)
    return shares


def kept_share(before: list[pd.DataFrame], after: list[pd.DataFrame]) -> float:
    kept = [old.category.isin(new.category) for old, new in zip(before, after, strict=True)]
    return pd.concat(kept).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", type=Path)
    parser.add_argument("models", type=Path, nargs="+", help="calls are kept from the first")
    parser.add_argument("--taxa", nargs="+", default=[], help="take only these taxa's entries")
    parser.add_argument("--count", type=int, default=300, help="of enzymes, and of fusions")
    args = parser.parse_args()
    models = [load_model(path) for path in args.models]
    enzymes = list(read_enzymes(args.entries, args.taxa, models[0]))
    enzymes = [enzymes[n] for n in np.random.default_rng(0).permutation(len(enzymes))[: args.count]]
    wholes = [calls_of(model, [enzyme.sequence for enzyme in enzymes]) for model in models]
    columns = [
        measure(model, enzymes, whole) | {"All calls: whole, kept": kept_share(wholes[0], whole)}
        for model, whole in zip(models, wholes, strict=True)
    ]
    header = [f"{len(enzymes)} enzymes", *(path.stem for path in args.models)]
    print(markdown_table(header, ([name, *(c[name] for c in columns)] for name in columns[0])))


if __name__ == "__main__":
    main()
