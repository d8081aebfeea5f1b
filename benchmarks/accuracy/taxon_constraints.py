"""Count the calls in GAF files that break one of GO's taxon constraints.

It shares no code with signpair, and reads GO's own two tables, which are in src/taxon_constraints
of github.com/geneontology/go-ontology. A call inherits the constraints of every term that its term
reaches over is_a, part_of, has_part, occurs_in and regulates. Each row's taxon is the one in the
file, unless --taxon is given. Rows of an unknown taxon are counted apart.
"""

import argparse
import csv
import gzip
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import obonet

from benchmarks.shared.measure import markdown_table

RELATIONS = {
    *("is_a", "part_of", "has_part", "occurs_in"),
    *("regulates", "positively_regulates", "negatively_regulates"),
}
# GO has ids of its own for unions, whose labels join these names with "or".
UNION_PARTS = {
    "Prokaryota": [2, 2157],
    "Bacteria": [2],
    "Archaea": [2157],
    "Cyanobacteria": [1117],
    "Fungi": [4751],
    "Viridiplantae": [33090],
    "Euglenozoa": [33682],
    "Stramenopiles": [33634],
    "Cryptophyta": [3027],
    "Dictyostelium": [5782],
}

Statement = tuple[str, str, list[int]]  # a term, "only_in" or "never_in", and the taxa of a union


class Checker:
    """`links` has an edge from each term to those above it, and `tree` from each taxon."""

    def __init__(self, statements: list[Statement], links: nx.DiGraph, tree: nx.DiGraph) -> None:
        self._links, self._tree = links, tree
        self._by_term = defaultdict(list)
        for statement in statements:
            self._by_term[statement[0]].append(statement)

    def broken(self, term: str, taxon: int) -> Statement | None:
        """Return a constraint that an annotation breaks, if there is one."""
        for above in sorted(_upward(self._links, term)):
            for statement in self._by_term[above]:
                _, relation, clades = statement
                is_inside = not _upward(self._tree, taxon).isdisjoint(clades)
                is_above = any(taxon in _upward(self._tree, clade) for clade in clades)
                if is_inside if relation == "never_in" else not (is_inside or is_above):
                    return statement
        return None


def _upward(graph: nx.DiGraph, node: str | int) -> set[str | int]:
    return {node} | (nx.descendants(graph, node) if node in graph else set())


def read_statements(path: Path, relation: str) -> Iterator[Statement]:
    for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
        if "Union" in row["taxon"]:
            names = row["taxon_label"].strip().split(" or ")
            taxa = [taxon for name in names for taxon in UNION_PARTS[name]]
        else:
            taxa = [int(row["taxon"].partition(":")[2])]
        yield row["defined_class"].strip(), relation, taxa


def read_tree(taxdump: Path) -> nx.DiGraph:
    """An id that was merged becomes a child of the one that replaced it."""
    with tarfile.open(taxdump) as archive:
        tables = (archive.extractfile(name) for name in ("nodes.dmp", "merged.dmp"))
        rows = (line.split(b"|", 2) for table in tables for line in table)
        return nx.DiGraph((int(child), int(parent)) for child, parent, _ in rows)


def read_calls(gaf: Path, taxon: int | None) -> Counter[tuple[str, int]]:
    with (gzip.open if gaf.suffix == ".gz" else open)(gaf, "rt") as lines:
        rows = [line.split("\t") for line in lines if line.strip() and line[0] != "!"]
    return Counter(
        (row[4], taxon or int(row[12].split("|")[0].rpartition(":")[2] or 0))
        for row in rows
        if "NOT" not in row[3]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gaf", nargs="+", type=Path)
    parser.add_argument("--only-in", required=True, type=Path, help="GO's only_in_taxon.tsv")
    parser.add_argument("--never-in", required=True, type=Path, help="GO's never_in_taxon.tsv")
    parser.add_argument("--ontology", required=True, type=Path, help="go.obo")
    parser.add_argument("--taxonomy", required=True, type=Path, help="NCBI's whole taxdump archive")
    parser.add_argument("--taxon", type=int, help="NCBI's id, for all rows")
    args = parser.parse_args()

    ontology, tree = obonet.read_obo(args.ontology), read_tree(args.taxonomy)
    links = nx.DiGraph((a, b) for a, b, kind in ontology.edges(keys=True) if kind in RELATIONS)
    statements = [
        *read_statements(args.only_in, "only_in"),
        *read_statements(args.never_in, "never_in"),
    ]
    checker, rows = Checker(statements, links, tree), []
    for gaf in args.gaf:
        calls, broken = read_calls(gaf, args.taxon), Counter()
        for (term, taxon), count in calls.items():
            if taxon in tree and checker.broken(term, taxon):
                broken[ontology.nodes.get(term, {}).get("name", term)] += count
        unknown = sum(count for (_, taxon), count in calls.items() if taxon not in tree)
        commonest = "; ".join(name for name, _ in broken.most_common(3))
        rows.append((gaf.name, calls.total(), unknown, broken.total(), commonest))
    print(markdown_table(("File", "Calls", "Unknown taxon", "Broken", "Most often"), rows))


if __name__ == "__main__":
    main()
