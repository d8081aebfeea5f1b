"""Ontologies in OBO format: names, replaced ids, and ancestry over is_a and part_of."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from signpair.data.ontology import Ontology
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile

GO_ROOTS = {
    "GO:0008150": "biological_process",
    "GO:0003674": "molecular_function",
    "GO:0005575": "cellular_component",
}
_TAG = re.compile(r"([\w-]+):\s*(.*)")
_PART_OF = re.compile(r"(?i)(?:.*[:/#])?(?:part[ _-]of|BFO[:_]0000050)")
_USED_TAGS = {"id", "name", "namespace", "alt_id", "is_a", "is_obsolete", "replaced_by"}


@dataclass(frozen=True, kw_only=True)
class Obo(Ontology):
    """The current terms, and what it takes to bring a file's labels up to date."""

    replacements: dict[str, str]  # alternative and obsolete ids that have a current term
    obsolete: set[str]
    roots: set[str]

    def lineage(self, term: str) -> set[str]:
        """The term and its ancestors, without the root."""
        return {term, *self.ancestors(term)} - self.roots


def read_ontology(file: InputFile, log: InputLog) -> Obo:
    import obonet  # brings in networkx, which is slow to import

    header, part_of = _header(file), set[str]()
    text = "\n".join(_term_lines(file, part_of))
    if part_of:  # a [Typedef], which comes last, has given the relation an id of its own
        text = "\n".join(_term_lines(file, part_of))
    try:
        graph = obonet.read_obo(io.StringIO(f"ontology: terms\n{text}"), ignore_obsolete=False)
    except (KeyError, ValueError) as error:
        raise file.error(f"a [Term] is incomplete ({error}). Download the file again.") from error
    terms = {term: tags for term, tags in graph.nodes(data=True) if tags}
    obsolete = {term for term, tags in terms.items() if tags["is_obsolete"] == "true"}
    names = {term: tags.get("name", term) for term, tags in terms.items() if term not in obsolete}
    if not names:
        raise file.error("has no [Term]. Give an ontology in OBO format, such as go-basic.obo.")
    namespaces = _namespaces({term: terms[term].get("namespace", "") for term in names}, header)
    # Links between namespaces are left out, so that go.obo gives the same labels as go-basic.obo.
    parents = {
        term: [parent for parent in graph.successors(term) if namespaces.get(parent) == namespace]
        for term, namespace in namespaces.items()
    }
    log.add(file, "read", "ontology terms", len(names))
    _log_cut_links(file, graph, namespaces, log)
    missing = [term for term in graph if term not in terms]
    log.add(file, "warning", "parent terms that the ontology lacks", len(missing), missing)
    roots, replacements = _roots(parents, namespaces), _replacements(terms, names)
    current = names, namespaces, parents, header.get("data-version", header.get("date", ""))
    return Obo(*current, replacements=replacements, obsolete=obsolete, roots=roots)


def _header(file: InputFile) -> dict[str, str]:
    header = takewhile(lambda line: not line.startswith("["), (s.strip() for _, s in file.lines()))
    return {tag[1]: tag[2] for tag in map(_TAG.match, header) if tag}


def _namespaces(written: dict[str, str], header: Mapping[str, str]) -> dict[str, str]:
    """A term without one is in the default, or else in the only one that the file has."""
    named = set(written.values()) - {""}
    default = header.get("default-namespace", "").partition(" !")[0].strip()
    default = default or (named.pop() if len(named) == 1 else "")
    return {term: namespace or default for term, namespace in written.items()}


def _log_cut_links(
    file: InputFile, graph: Any, namespaces: Mapping[str, str], log: InputLog
) -> None:
    """GO has part_of links across its aspects. Any other link across two namespaces is a slip."""
    for term, parent, relation in graph.edges(keys=True):
        ends = {namespaces[end] for end in (term, parent) if end in namespaces}
        if len(ends) == 2 and (relation == "is_a" or "" in ends):
            reason = "links that are not followed, since the terms' `namespace` tags differ"
            log.add(file, "warning", reason, examples=[f"{term} to {parent}"])


def _term_lines(file: InputFile, part_of: set[str]) -> Iterator[str]:
    """Only the tags in use, in tidy stanzas: obonet is slow on the rest and needs the gaps.

    `part_of` has the file's unusual ids for that relation, and gains those that it defines.
    """
    in_term, relation = False, ""
    for number, padded in file.lines():
        line = padded.strip()
        if line.startswith("["):
            if in_term := line == "[Term]":
                # The default tag tells a bare term from one that is only named as a parent.
                yield "\n[Term]\nis_obsolete: false"
        elif in_term and line and not line.startswith(("!", "#")):
            if not (tag := _TAG.match(line)):
                raise file.error(f"{line[:40]!r} is not 'tag: value'. Mend or remove it.", number)
            if tag[1] in _USED_TAGS:
                yield line
            elif tag[1] == "relationship" and (whole := _whole(tag[2], part_of)):
                yield f"relationship: part_of {whole}"
        elif tag := _TAG.match(line):
            value = tag[2].partition(" !")[0].strip()
            relation = value if tag[1] == "id" else relation
            is_part_of = tag[1] in ("name", "xref") and _PART_OF.fullmatch(value)
            if is_part_of and not _PART_OF.fullmatch(relation):
                part_of.add(relation)


def _whole(relationship: str, part_of: set[str]) -> str:
    """The term of which a relationship makes this one a part, if it does."""
    relation, target, *_ = [*relationship.split(), "", ""]
    return target if relation in part_of or _PART_OF.fullmatch(relation) else ""


def _replacements(terms: Mapping[str, Any], current: Mapping[str, str]) -> dict[str, str]:
    steps = {old: term for term, tags in terms.items() for old in tags.get("alt_id", [])}
    steps |= {
        t: new[0] for t, tags in terms.items() if len(new := tags.get("replaced_by", [])) == 1
    }
    replacements = {}
    for old in steps.keys() - current.keys():
        term, seen = old, set()
        while term not in current and term in steps and term not in seen:
            seen.add(term)
            term = steps[term]
        if term in current:
            replacements[old] = term
    return replacements


def _roots(parents: Mapping[str, list[str]], namespaces: Mapping[str, str]) -> set[str]:
    """A namespace's only top term. Where it has several, as in a slim, they tell proteins apart."""
    tops = defaultdict(list)
    for term, namespace in namespaces.items():
        if not parents[term]:
            tops[namespace].append(term)
    only_tops = {terms[0] for terms in tops.values() if len(terms) == 1}
    return {term for term in only_tops if not term.startswith("GO:")} | set(GO_ROOTS)
