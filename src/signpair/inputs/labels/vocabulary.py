"""This module finds the proteins under each label, following the ontology or the dotted codes."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from signpair.data.ontology import Ontology
from signpair.errors import InputError, suggest
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.cells import separator_within
from signpair.inputs.labels.codes import GO_ID, canonical, lineage
from signpair.inputs.labels.ontology import GO_ROOTS, Obo
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile

MAX_SHARE_UNKNOWN = 0.1
PROTEIN_BINDING, BINDING = "GO:0005515", "GO:0005488"


class Vocabulary:
    """A vocabulary holds the labels of one dataset, with their names and their proteins.

    Without an ontology, all the labels are in the one `aspect`.
    """

    def __init__(
        self,
        file: InputFile,
        annotations: Annotations,
        ontology: Obo | None,
        log: InputLog,
        aspect: str = "",
    ) -> None:
        self.file = file
        self.annotations = annotations
        self.names = (ontology.names if ontology else {}) | annotations.names
        self._ontology, self._log, self._aspect = ontology, log, aspect
        self._roots = ontology.roots if ontology else set(GO_ROOTS)
        self._written_under: dict[str, list[str]] = defaultdict(list)
        self._labelled: dict[str, set[int]] = defaultdict(lambda: set(annotations.negatives))
        current = self._current_labels(log)
        self.set_aside = self._set_aside_protein_binding(current, log)
        for written, label in current.items():
            self._labelled[self.aspect(label)] |= annotations.members[written]
            for ancestor in self._lineage(label):
                self._written_under[ancestor].append(written)
        for namespace, proteins in sorted(self._labelled.items()):
            log.add(file, "read", f"labelled proteins ({namespace or 'any label'})", len(proteins))

    @property
    def labels(self) -> list[str]:
        """Return the labels in the annotations, and their ancestors."""
        return list(self._written_under)

    def written_under(self, labels: Iterable[str]) -> set[str]:
        """Return the labels, as the file spells them, that are at or below any of `labels`."""
        return {written for label in labels for written in self._written_under.get(label, [])}

    def lineage_of(self, written: str) -> Iterable[str]:
        """Return the labels in use at or above a label of any tier, as a file spells it."""
        label = self._current(written) if self._ontology else written
        if label is None or (self._ontology and label not in self._ontology.names):
            return []
        return self._lineage(label)

    def labelled(self, labels: Iterable[str]) -> set[int]:
        """Return the proteins that have any label in the aspects of `labels`."""
        return set().union(*(self._labelled[self.aspect(label)] for label in labels))

    def ontology(self) -> Ontology:
        """Return the OBO file's ontology, or else one that puts dotted codes below shorter ones."""
        if self._ontology:
            return self._ontology
        parents = {label: [*self._lineage(label)][-2:-1] for label in self.labels}
        names = {label: self.names.get(label, label) for label in parents}
        return Ontology(names, dict.fromkeys(names, self._aspect), parents)

    def resolve(self, text: str) -> str:
        """Return the label that an id or a name in the config stands for."""
        label = self._current(canonical(text))
        if label is None:
            raise InputError(f"categories: {text!r} {self._why_unknown(canonical(text))}")
        if label in self._roots:
            raise InputError(f"categories: {text!r} is a root term. Choose a term below it.")
        self._warn_if_replaced(text, label)
        return label

    def _warn_if_replaced(self, text: str, label: str) -> None:
        """GO often replaces a term by a far broader one, or merges it into one."""
        term = f"GO:{text:0>7}" if text.isdecimal() else canonical(text)
        if self._ontology and term in self._ontology.replacements:
            state = "obsolete" if term in self._ontology.obsolete else "an old id"
            reason = (
                f'{term} is {state}, so {label}, "{self.names[label]}", is trained in its place. '
                "That term may be broader: list it if you mean it, or choose another"
            )
            self._log.add("categories", "warning", reason)

    def _current(self, text: str) -> str | None:
        """Return the label in use for an id, an old id or a name, or None if there is none."""
        if text in self.names or text in self._written_under or text in self._roots:
            return text
        if self._ontology and text in self._ontology.replacements:
            return self._ontology.replacements[text]
        if self._ontology and text.isdecimal() and (len(text) == 7 or self._has_bare_go_numbers):
            return self._current(f"GO:{text:0>7}")
        named = self._by_name.get(text.casefold(), [])
        return named[0] if len(named) == 1 else None

    @cached_property
    def _has_bare_go_numbers(self) -> bool:
        """Spreadsheets turn 0006412 into 6412. Small numbers alone are more likely classes."""
        written = self.annotations.members
        return all(map(str.isdecimal, written)) and any(len(label) > 3 for label in written)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for label in dict.fromkeys([*self.names, *self._written_under]):
            by_name[self.names.get(label, label).casefold()].append(label)
        return by_name

    def _why_unknown(self, text: str) -> str:
        if named := self._by_name.get(text.casefold()):
            return f"is the name of {' and '.join(named)}. Give the one you mean."
        if self._ontology and text in self._ontology.obsolete:
            return "is obsolete and has no single replacement. Choose a current term."
        in_use = sorted(self._written_under)
        advice = suggest(text, [*in_use, *(self.names[c] for c in in_use if c in self.names)])
        if self._ontology:
            return f"is not in the ontology. {advice}"
        if GO_ID.fullmatch(text):
            advice = f"Give an `ontology` to reach the terms below it. {advice}"
        for label in in_use:
            if (separator := separator_within(label, text)) is not None:
                advice = f'To split {label!r}, set `columns.separator` to "{separator}".'
                break
        return f"is not a label in {self.file}. {advice}"

    def aspect(self, label: str) -> str:
        return self._ontology.aspects[label] if self._ontology else self._aspect

    def _lineage(self, label: str) -> Iterable[str]:
        if self.annotations.test:
            return [label]  # Each task of a benchmark has its own split, so they do not add up.
        return self._ontology.lineage(label) if self._ontology else lineage(label)

    def _current_labels(self, log: InputLog) -> dict[str, str]:
        """Map each label in the file to the label in use. Roots and unknown terms are left out."""
        written = sorted(self.annotations.members)
        if self._ontology:
            current = self._current_terms(written, self._ontology, log)
        else:
            current = {label: label for label in written}
            self._warn_of_flat_labels(written, log)
        for root in [label for label, term in current.items() if term in self._roots]:
            count = len(self.annotations.members[root])
            log.add(self.file, "skipped", "annotations to a root term", count, [root])
            del current[root]
        if not current:
            raise self.file.error("gives none of the proteins a label. Check the label column.")
        return current

    def _set_aside_protein_binding(
        self, current: dict[str, str], log: InputLog
    ) -> dict[str, set[int]]:
        """Remove and return, by label, the proteins whose only known function is protein binding.

        An interaction screen says nothing of what a protein does not do, so CAFA drops them too.
        """
        members = self.annotations.members
        vague = [written for written in current if current[written] in (PROTEIN_BINDING, BINDING)]
        alone = set[int]().union(*(members[w] for w in vague if current[w] == PROTEIN_BINDING))
        if not alone or self.annotations.undecided:  # A yes/no table states its negatives.
            return {}
        for written, label in current.items():
            if written not in vague and self.aspect(label) == self.aspect(PROTEIN_BINDING):
                alone.difference_update(members[written])
        reason = "proteins whose only function is protein binding, which stay unlabelled there"
        log.add(self.file, "skipped", reason, len(alone))
        set_aside = {written: members[written] & alone for written in vague}
        for written in vague:
            members[written] -= alone
        return set_aside

    def _current_terms(self, written: list[str], ontology: Obo, log: InputLog) -> dict[str, str]:
        counts = {label: len(self.annotations.members[label]) for label in written}
        current = {}
        for label in written:
            term = self._current(label)
            if term is None or term not in ontology.names:
                which = (
                    "obsolete terms" if label in ontology.obsolete else "terms not in the ontology"
                )
                reason = f"annotations to {which}"
                log.add(self.file, "skipped", reason, counts[label], [label], "lost_annotations")
                continue
            current[label] = term
            if term != label:
                reason = "annotations moved to the term's current id"
                log.add(self.file, "changed", reason, counts[label], [f"{label} = {term}"])
        log.set_total(self.file, "lost_annotations", sum(counts.values()))
        self._check_ontology_fits([label for label in written if label not in current], log)
        return current

    def _check_ontology_fits(self, unknown: list[str], log: InputLog) -> None:
        if unknown and len(unknown) == len(self.annotations.members):
            raise self.file.error(
                f"none of its labels ({', '.join(unknown[:3])}) is in the ontology. "
                "Leave `ontology` out, or give the one that these labels come from."
            )
        if len(unknown) > MAX_SHARE_UNKNOWN * len(self.annotations.members):
            reason = "many terms are not current in the ontology: is it a slim, or of another year?"
            log.add(self.file, "warning", reason, len(unknown), unknown)

    def _warn_of_flat_labels(self, written: list[str], log: InputLog) -> None:
        reason = "GO terms without an `ontology`: none takes in the terms below it"
        log.add(self.file, "warning", reason, sum(bool(GO_ID.fullmatch(w)) for w in written))
        first_spelling: dict[str, str] = {}
        for label in written:
            if (first := first_spelling.setdefault(label.casefold(), label)) != label:
                reason = "labels that differ only in case are kept apart"
                log.add(self.file, "warning", reason, examples=[f"{first}, {label}"])
