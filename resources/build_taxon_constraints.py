"""Rebuild go/taxon_constraints.tsv from GO's two tables. README.md says where to get them.

python resources/build_taxon_constraints.py only_in_taxon.tsv never_in_taxon.tsv go.obo taxdump.tgz
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import obonet

from signpair.data.main_clades import MAIN_CLADES
from signpair.data.taxonomy import Taxonomy
from signpair.inputs.log import InputLog
from signpair.inputs.taxa.taxonomy import read_taxonomy
from signpair.inputs.text.file import InputFile

TABLE = Path(__file__).parent / "go" / "taxon_constraints.tsv"

# A model's ontology has the first two relations, within each aspect. The table adds the rest.
HIERARCHY = {"is_a", "part_of"}
LINKS = {"has_part", "occurs_in", "regulates", "positively_regulates", "negatively_regulates"}

UNIONS = {
    2: (33090, 1117),  # Viridiplantae or Cyanobacteria
    4: (2, 2157),  # Prokaryota
    6: (33090, 2157, 2),  # Viridiplantae, Archaea or Bacteria
    7: (33090, 2, 33682),  # Viridiplantae, Bacteria or Euglenozoa
    20: (4751, 2),  # Fungi or Bacteria
    22: (4751, 5782),  # Fungi or Dictyostelium
    23: (4751, 2, 2157),  # Fungi, Bacteria or Archaea
    31: (33634, 3027),  # Stramenopiles or Cryptophyta
}


def asserted(path: Path) -> dict[tuple[int, ...], set[str]]:
    """Return the terms that a table ties to each taxon, or union of taxa."""
    terms = defaultdict(set)
    for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
        number = int(re.findall(r"\d+", row["taxon"])[-1])
        taxa = UNIONS[number] if "Union" in row["taxon"] else (number,)
        terms[taxa].add(row["defined_class"].strip())
    return terms


def downward_graphs(path: Path) -> tuple[nx.DiGraph, nx.DiGraph]:
    """Return the links that a model's ontology has, and all that a constraint passes down."""
    ontology, hierarchy, linked = obonet.read_obo(path), nx.DiGraph(), nx.DiGraph()
    aspects = dict(ontology.nodes(data="namespace"))
    for child, parent, relation in ontology.edges(keys=True):
        if relation in HIERARCHY and aspects[child] == aspects[parent]:
            hierarchy.add_edge(parent, child)
        if relation in HIERARCHY | LINKS:
            linked.add_edge(parent, child)
    hierarchy.add_nodes_from(linked)
    return hierarchy, linked


def inheritors(terms: set[str], hierarchy: nx.DiGraph, linked: nx.DiGraph) -> set[str]:
    """Return the highest terms that a constraint reaches only over the other links."""
    reached = terms.union(*(nx.descendants(linked, term) for term in terms if term in linked))
    return {term for term in reached - terms if reached.isdisjoint(hierarchy.predecessors(term))}


def main_clade(taxonomy: Taxonomy, taxon: int) -> int:
    return [clade for clade in taxonomy.lineage(taxon) if MAIN_CLADES.lineage(clade)][-1]


def rows(args: argparse.Namespace) -> Iterator[tuple[str, str, str, str]]:
    hierarchy, linked = downward_graphs(args.ontology)
    taxonomy = read_taxonomy(InputFile(args.taxonomy, str(args.taxonomy)), InputLog())
    for relation, path in {"only_in": args.only_in, "never_in": args.never_in}.items():
        for taxa, terms in sorted(asserted(path).items()):
            main_clades = [main_clade(taxonomy, taxon) for taxon in taxa]
            for term in sorted(terms | inheritors(terms, hierarchy, linked)):
                yield term, relation, " ".join(map(str, taxa)), " ".join(map(str, main_clades))


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled taxon constraints.")
    parser.add_argument("only_in", type=Path, help="GO's only_in_taxon.tsv")
    parser.add_argument("never_in", type=Path, help="GO's never_in_taxon.tsv")
    parser.add_argument("ontology", type=Path, help="go.obo, which has more links than go-basic")
    parser.add_argument("taxonomy", type=Path, help="NCBI's whole taxdump archive")
    table = [("term", "relation", "taxa", "main_clades"), *rows(parser.parse_args())]
    TABLE.write_text("".join("\t".join(row) + "\n" for row in table))


if __name__ == "__main__":
    main()
