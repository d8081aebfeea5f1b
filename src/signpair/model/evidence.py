"""From a query's contributions to the reasons that are printed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from signpair.arrays import Floats, Ints, distinct
from signpair.data.headers import readable_name
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.jit import compiled
from signpair.model.classifier import Contributions, Link
from signpair.model.homologues import Homologues
from signpair.model.lookup import have_terms
from signpair.model.results import Evidence, Neighbour, Reasons

LISTED = 5
ALIGNED = 8
LEANS, NAMED = 1 / 3, 0.1  # shares of a call's gain: from all links together, and from one


@dataclass(frozen=True)
class Explainer:
    """Names the proteins behind the log-odds of one query."""

    reference: Proteins
    labels: Labels
    homologues: Homologues | None  # None where no source has E-values
    spell: Callable[[str], str]

    def reasons(self, contributions: Contributions, terms: Ints, *, aligned: bool) -> list[Reasons]:
        """List the proteins that contribute most to each term.

        With `aligned`, only significant hits and linked proteins are listed, with their alignments.
        """
        aligned = aligned and self.homologues is not None
        columns = self._hits(contributions) if aligned else _largest(contributions.parts, LISTED)
        used = distinct(columns.ravel())
        proteins, scores = contributions.proteins[used], contributions.scores[used]
        neighbours = list(self._neighbours(proteins, scores, contributions.links, aligned))

        rows, places = np.arange(len(terms))[:, None], used.searchsorted(columns)
        labels = have_terms(self.labels, proteins, terms)[rows, places]
        parts = contributions.parts[rows, columns]
        evidence = (
            [
                Evidence(neighbours[place], label, part)
                for place, label, part in zip(*row, strict=True)
                if part or aligned
            ]
            for row in zip(places.tolist(), labels.tolist(), parts.tolist(), strict=True)
        )
        others = contributions.parts.sum(axis=1) - parts.sum(axis=1)
        heads: list[float | None] = [None] * len(terms)
        if contributions.head is not None:
            others, heads = others + contributions.head, contributions.head.tolist()
        return list(
            map(Reasons, contributions.baselines.tolist(), evidence, others.tolist(), heads)
        )

    @cached_property
    def _significant(self) -> list[int]:
        assert self.homologues
        return self.homologues.best(count=len(self.homologues.candidates))

    def _hits(self, contributions: Contributions) -> Ints:
        linked = (link.proteins for link in contributions.links)
        known = np.concatenate([self._significant, *linked])
        columns = np.flatnonzero(np.isin(contributions.proteins, known))
        return columns[_largest(contributions.parts[:, columns], ALIGNED)]

    def _neighbours(
        self, proteins: Ints, scores: Floats, links: Sequence[Link], aligned: bool
    ) -> Iterator[Neighbour]:
        homologues = self.homologues
        evalues = homologues.evalues(proteins, scores) if homologues else [None] * len(proteins)
        for protein, score, evalue in zip(proteins.tolist(), scores.tolist(), evalues, strict=True):
            linked_by = " and ".join([link.source for link in links if protein in link.proteins])
            is_aligned = aligned and protein in self._significant
            yield Neighbour(
                self.spell(self.reference.ids[protein]),
                readable_name(self.reference.descriptions[protein]),
                float(score),
                None if linked_by and not score else evalue,  # the search did not find it
                homologues.hit(protein) if homologues and is_aligned else None,
                linked_by,
            )


def main_sources(contributions: Contributions, term: int, head_sources: list[str]) -> list[str]:
    """Name the sources that a term leans on, if those are not its hits.

    The head is one if no protein adds as much.
    """
    shares = {link.source: link.shares[term] for link in contributions.links}
    leans = sum(shares.values()) > LEANS
    names = [name for name, share in shares.items() if leans and share > NAMED]
    head = contributions.head
    if head is not None and head[term] > contributions.parts[term].max(initial=0):
        names += head_sources
    return list(dict.fromkeys(names))


def _largest(parts: Floats, count: int) -> Ints:
    """Return each term's largest columns in order, (n_terms, count). Ties go to the first."""
    return _highest(np.abs(parts, dtype=np.float64, order="C"), min(count, parts.shape[1]))


@compiled
def _highest(sizes: Floats, count: int) -> Ints:
    columns = np.empty((len(sizes), count), np.intp)
    for row in range(len(sizes)):
        for rank in range(count):
            columns[row, rank] = np.argmax(sizes[row])
            sizes[row, columns[row, rank]] = -1
    return columns
