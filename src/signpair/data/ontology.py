"""Terms and their ancestry: an OBO file's, that of dotted codes such as EC's, or none at all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from signpair.errors import require


@dataclass(frozen=True)
class Ontology:
    names: dict[str, str]
    aspects: dict[str, str]  # each term's namespace or kind; empty text if there is only one kind
    parents: dict[str, list[str]]  # over is_a and part_of, within the term's aspect
    release: str = ""

    def ancestors(self, *terms: str) -> set[str]:
        """Return the terms above any of these, up to the root. An unknown term has none."""
        return _reached(terms, self.parents)

    def descendants(self, *terms: str) -> set[str]:
        children = defaultdict(list)
        for term, parents in self.parents.items():
            for parent in parents:
                children[parent].append(term)
        return _reached(terms, children)

    def above(self, terms: Iterable[str]) -> "Ontology":
        """Return an ontology of only these terms and their ancestors."""
        lowest = set(terms)
        kept = sorted((lowest | self.ancestors(*lowest)) & self.names.keys())
        return Ontology(
            {term: self.names[term] for term in kept},
            {term: self.aspects[term] for term in kept},
            {term: self.parents[term] for term in kept},
            self.release,
        )

    def beside(self, other: "Ontology") -> "Ontology":
        """Return one ontology with the terms of both."""
        return Ontology(
            self.names | other.names,
            self.aspects | other.aspects,
            self.parents | other.parents,
            self.release or other.release,
        )

    def check(self) -> None:
        terms, parents = self.names.keys(), {p for above in self.parents.values() for p in above}
        whole = terms == self.aspects.keys() == self.parents.keys() and parents <= terms
        require(whole, "the ontology lacks a term that it refers to")


def _reached(terms: Iterable[str], steps: Mapping[str, list[str]]) -> set[str]:
    reached: set[str] = set()
    frontier = list(terms)
    while frontier:
        new = set(steps.get(frontier.pop(), ())) - reached
        reached |= new
        frontier.extend(new)
    return reached
