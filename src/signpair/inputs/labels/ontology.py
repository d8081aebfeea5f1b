"""This module builds an ontology from an OBO file, following the links is_a and part_of."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from signpair.data.ontology import Ontology
from signpair.inputs.labels.codes import canonical
from signpair.inputs.labels.obo import TERM, Stanza, read_stanzas
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile

GO_ROOTS = {
    "GO:0008150": "biological_process",
    "GO:0003674": "molecular_function",
    "GO:0005575": "cellular_component",
}
_PART_OF = re.compile(r"(?i)(?:.*[:/#])?(?:part[ _-]of|BFO[:_]0000050)")


@dataclass(frozen=True, kw_only=True)
class Obo(Ontology):
    """An OBO file gives the current terms, and also what has become of older ids."""

    replacements: dict[str, str]  # These alternative and obsolete ids have a current term.
    obsolete: set[str]
    roots: set[str]
    terms_of_enzyme: dict[str, list[str]]  # These terms refer to each EC number, such as 2.7.1.

    def lineage(self, term: str) -> set[str]:
        """Return the term and its ancestors, without the root."""
        return {term, *self.ancestors(term)} - self.roots


class _Link(NamedTuple):
    child: str
    relation: str  # This is "is_a" or "part_of".
    parent: str


def read_ontology(file: InputFile, log: InputLog) -> Obo:
    header, *stanzas = read_stanzas(file)
    terms = _terms_by_id(file, stanzas)
    obsolete = {term for term, stanza in terms.items() if stanza.value("is_obsolete") == "true"}
    names = {term: terms[term].value("name", term) for term in terms if term not in obsolete}
    if not names:
        raise file.error("has no [Term]. Give an ontology in OBO format, such as go-basic.obo.")
    log.add(file, "read", "ontology terms", len(names))
    namespaces = _namespaces({term: terms[term].value("namespace") for term in names}, header)
    links = list(dict.fromkeys(_links(stanzas)))
    parents = _parents(file, links, namespaces, log)
    missing = dict.fromkeys(link.parent for link in links if link.parent not in terms)
    log.add(file, "warning", "parent terms that the ontology lacks", len(missing), missing)
    return Obo(
        names,
        namespaces,
        parents,
        release=header.value("data-version", header.value("date")),
        replacements=_replacements(terms, names),
        obsolete=obsolete,
        roots=_roots(parents, namespaces),
        terms_of_enzyme=_terms_of_enzyme({term: terms[term] for term in names}),
    )


def _terms_of_enzyme(terms: Mapping[str, Stanza]) -> dict[str, list[str]]:
    terms_of = defaultdict(list)
    for term, stanza in terms.items():
        for reference in stanza.values("xref"):
            if reference.startswith("EC:"):
                terms_of[canonical(reference.split()[0])].append(term)
    return dict(terms_of)


def _terms_by_id(file: InputFile, stanzas: Sequence[Stanza]) -> dict[str, Stanza]:
    """Where two stanzas have the same id, the later one's tags replace those of the earlier."""
    terms: dict[str, Stanza] = {}
    for stanza in stanzas:
        if stanza.heading != TERM:
            continue
        if not (term := stanza.value("id")):
            message = "a [Term] is incomplete: it has no id. Download the file again."
            raise file.error(message, stanza.line)
        terms[term] = Stanza(TERM, stanza.line, terms.get(term, stanza).tags | stanza.tags)
    return terms


def _namespaces(written: Mapping[str, str], header: Stanza) -> dict[str, str]:
    """A term without a namespace is in the default one, or else in the file's only one."""
    named = set(written.values()) - {""}
    default = header.value("default-namespace") or (named.pop() if len(named) == 1 else "")
    return {term: namespace or default for term, namespace in written.items()}


def _links(stanzas: Sequence[Stanza]) -> Iterator[_Link]:
    part_of_ids = _part_of_ids(stanzas)
    for stanza in stanzas:
        if stanza.heading != TERM:
            continue
        term = stanza.value("id")
        for parent in stanza.values("is_a"):
            yield _Link(term, "is_a", parent)
        for words in map(str.split, stanza.values("relationship")):
            if len(words) > 1 and (words[0] in part_of_ids or _PART_OF.fullmatch(words[0])):
                yield _Link(term, "part_of", words[1])


def _part_of_ids(stanzas: Sequence[Stanza]) -> set[str]:
    """Return the ids that the file's [Typedef] stanzas give to the relation part_of."""
    return {
        stanza.value("id")
        for stanza in stanzas
        if stanza.heading != TERM
        and any(map(_PART_OF.fullmatch, stanza.values("name") + stanza.values("xref")))
    }


def _parents(
    file: InputFile, links: Sequence[_Link], namespaces: Mapping[str, str], log: InputLog
) -> dict[str, list[str]]:
    """Follow only the links within a namespace, so that go.obo gives the same as go-basic.obo.

    GO has part_of links between its aspects. Any other link between namespaces gets a warning.
    """
    parents: dict[str, list[str]] = {term: [] for term in namespaces}
    for child, relation, parent in links:
        if child not in namespaces or parent not in namespaces:
            continue
        if namespaces[child] == namespaces[parent]:
            if parent not in parents[child]:
                parents[child].append(parent)
        elif relation == "is_a" or "" in (namespaces[child], namespaces[parent]):
            reason = "links that are not followed, since the terms' `namespace` tags differ"
            log.add(file, "warning", reason, examples=[f"{child} to {parent}"])
    return parents


def _replacements(terms: Mapping[str, Stanza], current: Collection[str]) -> dict[str, str]:
    """Follow each old id through `alt_id` and `replaced_by` until it reaches a current term."""
    newer = {old: term for term, stanza in terms.items() for old in stanza.values("alt_id")}
    for term, stanza in terms.items():
        if len(stanza.values("replaced_by")) == 1:
            newer[term] = stanza.value("replaced_by")
    replacements = {}
    for old in newer.keys() - current:
        term, seen = old, set()
        while term not in current and term in newer and term not in seen:
            seen.add(term)
            term = newer[term]
        if term in current:
            replacements[old] = term
    return replacements


def _roots(parents: Mapping[str, list[str]], namespaces: Mapping[str, str]) -> set[str]:
    """A root is the only top term of its namespace.

    Where a namespace has several top terms, as in a slim, they still tell proteins apart.
    """
    tops = defaultdict(list)
    for term, namespace in namespaces.items():
        if not parents[term]:
            tops[namespace].append(term)
    only_tops = {terms[0] for terms in tops.values() if len(terms) == 1}
    return {term for term in only_tops if not term.startswith("GO:")} | set(GO_ROOTS)
