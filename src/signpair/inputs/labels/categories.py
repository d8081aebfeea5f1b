"""This module builds `Labels` for the listed categories, for common labels, or for all labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from scipy import sparse

from signpair.arrays import Bools
from signpair.data.labels import Group, Labels, Term
from signpair.data.ontology import Ontology
from signpair.errors import InputError
from signpair.inputs.labels.vocabulary import Vocabulary
from signpair.inputs.log import InputLog
from signpair.settings import MergedTerms


@dataclass(frozen=True)
class Category:
    """A category is one column of `Labels` in the making. Each mask has shape (n_proteins,)."""

    term: Term
    labelled: Bools
    positive: Bools
    test: Bools | None = None  # In the user's own split, the other labelled proteins train.


def as_labels(categories: Sequence[Category], ontology: Ontology) -> Labels:
    """Combine the categories, grouping those with the same labelled and test proteins."""
    positions_by_masks = defaultdict(list)
    for position, category in enumerate(categories):
        test = None if category.test is None else category.test.tobytes()
        positions_by_masks[category.labelled.tobytes(), test].append(position)
    groups = [
        _group(positions, categories[positions[0]]) for positions in positions_by_masks.values()
    ]
    positive = sparse.vstack([sparse.csr_array(c.positive[None]) for c in categories]).T.tocsr()
    terms = [category.term for category in categories]
    return Labels(terms, positive, groups, ontology.above(term.id for term in terms))


def chosen_categories(
    specs: Sequence[str | MergedTerms], vocabulary: Vocabulary, size: int, *, lenient: bool = False
) -> list[Category]:
    """Return the categories that the config lists. `lenient` skips those that fail to resolve."""
    categories = []
    for spec in specs:
        try:
            categories.append(_chosen(spec, vocabulary, size))
        except InputError:
            if not lenient:
                raise
    if not categories:
        raise vocabulary.file.error("has none of the categories.")
    for key, count in Counter(category.term.key for category in categories).items():
        if count > 1:
            raise InputError(f"categories: {key!r} is listed {count} times. Keep one.")
    return categories


def common_categories(
    vocabulary: Vocabulary, size: int, min_positives: int, log: InputLog
) -> list[Category]:
    """Return every label with `min_positives` positives and as many negatives, sorted by code."""
    categories, left_out = [], []
    for label in sorted(vocabulary.labels, key=_natural_order):
        if len(_positives([label], vocabulary)) >= min_positives:
            category = _category(
                label, vocabulary.names.get(label, label), [label], vocabulary, size
            )
            if np.count_nonzero(category.labelled & ~category.positive) >= min_positives:
                categories.append(category)
                continue
        left_out.append(label)
    enough = f"{min_positives} positives and as many negatives"
    if not categories:
        raise vocabulary.file.error(
            f"none of its {len(left_out)} labels ({', '.join(left_out[:3])}) has {enough}. "
            "Annotate more proteins, or merge labels under `categories`."
        )
    log.add(vocabulary.file, "skipped", f"labels without {enough}", len(left_out), left_out)
    return categories


def all_labels(vocabulary: Vocabulary, size: int, log: InputLog) -> Labels:
    """Return every label that a protein has, and its ancestors, sorted by aspect and code."""
    annotations, file = vocabulary.annotations, vocabulary.file
    if annotations.test:
        raise file.error(
            "has its own splits, which cannot go with `categories: all`. "
            "Leave `categories` out, or list them."
        )
    written = [label for label, proteins in annotations.members.items() if proteins]
    column = {label: position for position, label in enumerate(written)}
    columns_under = {
        label: columns
        for label in vocabulary.labels
        if (
            columns := [
                column[written_label]
                for written_label in vocabulary.written_under([label])
                if written_label in column
            ]
        )
    }
    if not columns_under:
        raise file.error("gives none of the proteins a label. Check the label column.")
    labels = sorted(
        columns_under, key=lambda label: (vocabulary.aspect(label), _natural_order(label))
    )
    as_written = incidence([annotations.members[label] for label in written], size).T.tocsr()
    positive = as_written @ incidence([columns_under[label] for label in labels], len(written)).T
    positive.sort_indices()
    terms = [
        Term(label, vocabulary.names.get(label, label), label, vocabulary.aspect(label))
        for label in labels
    ]
    reason = "undecided cells, which count as no with `categories: all`"
    log.add(file, "warning", reason, sum(map(len, annotations.undecided.values())))
    groups = _aspects(terms, positive, mask(annotations.negatives, size))
    return _with_tiers(
        Labels(terms, positive, groups, vocabulary.ontology().above(labels)), vocabulary
    )


def _with_tiers(labels: Labels, vocabulary: Vocabulary) -> Labels:
    """Add what the files say of the evidence. Only the terms of `labels` are considered."""
    annotations = vocabulary.annotations
    if annotations.second_tier:
        return labels.with_second_tier(_matrix(annotations.second_tier, labels, vocabulary))
    if annotations.experimental:
        experimental = _matrix(annotations.experimental, labels, vocabulary)
        return replace(labels, experimental=(experimental * labels.positive).sorted_indices())
    return labels


def _matrix(
    members: Mapping[str, set[int]], labels: Labels, vocabulary: Vocabulary
) -> sparse.csr_array:
    """Say which proteins have which terms by these annotations, (n_proteins, n_terms)."""
    n_proteins, n_terms = labels.positive.shape
    column = {term.id: position for position, term in enumerate(labels.terms)}
    above = [[column[t] for t in vocabulary.lineage_of(w) if t in column] for w in members]
    return incidence(list(members.values()), n_proteins).T.tocsr() @ incidence(above, n_terms)


def mask(proteins: Collection[int], size: int) -> Bools:
    result = np.zeros(size, dtype=bool)
    result[np.fromiter(proteins, dtype=np.intp, count=len(proteins))] = True
    return result


def incidence(rows: Sequence[Collection[int]], width: int) -> sparse.csr_array:
    """Return a boolean matrix (n_rows, width) that is True at the positions in each row."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    return sparse.csr_array((np.ones(len(columns), bool), columns, starts), (len(rows), width))


def _aspects(terms: list[Term], positive: sparse.csr_array, negatives: Bools) -> list[Group]:
    """Group the terms by aspect. A protein is labelled in each aspect in which it has a term."""
    aspects = np.array([term.aspect for term in terms])
    masks = (aspects == aspect for aspect in np.unique(aspects))
    return [
        Group(np.flatnonzero(in_aspect), np.flatnonzero(positive @ in_aspect | negatives))
        for in_aspect in masks
    ]


def _chosen(spec: str | MergedTerms, vocabulary: Vocabulary, size: int) -> Category:
    if isinstance(spec, str):
        labels = [vocabulary.resolve(spec)]
        key, name = spec, vocabulary.names.get(labels[0], labels[0])
    else:
        key, name, labels = spec.name, spec.name, [vocabulary.resolve(t) for t in spec.terms]
    category = _category(key, name, labels, vocabulary, size)
    # Whoever asks for protein binding itself wants the proteins that have nothing else too.
    extra = mask(_union(vocabulary.set_aside, vocabulary.written_under(labels)), size)
    return replace(category, labelled=category.labelled | extra, positive=category.positive | extra)


def _category(
    key: str, name: str, labels: list[str], vocabulary: Vocabulary, size: int
) -> Category:
    annotations = vocabulary.annotations
    written = vocabulary.written_under(labels)
    positives = _positives(labels, vocabulary)
    labelled = vocabulary.labelled(labels) - (_union(annotations.undecided, written) - positives)
    if annotations.test and len(written) > 1:
        raise InputError(
            f"categories: {key!r} merges columns of {vocabulary.file} that each have their own "
            "split. List them one by one."
        )
    test = mask(_union(annotations.test, written), size) if annotations.test else None
    aspects = set(map(vocabulary.aspect, labels))
    term = Term(key, name, _only(labels), _only(aspects))
    return Category(term, mask(labelled, size), mask(positives, size), test)


def _only(texts: Collection[str]) -> str:
    """Return the only text, or an empty one if there are several."""
    return next(iter(texts)) if len(texts) == 1 else ""


def _group(terms: list[int], first: Category) -> Group:
    test = None if first.test is None else first.test[first.labelled]
    return Group(np.array(terms), np.flatnonzero(first.labelled), test)


def _positives(labels: list[str], vocabulary: Vocabulary) -> set[int]:
    return _union(vocabulary.annotations.members, vocabulary.written_under(labels))


def _union(proteins_of: Mapping[str, set[int]], labels: Iterable[str]) -> set[int]:
    return set().union(*(proteins_of.get(label, ()) for label in labels))


def _natural_order(label: str) -> tuple[str, str]:
    """Return a sort key that puts 1.2 before 1.10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), label), label
