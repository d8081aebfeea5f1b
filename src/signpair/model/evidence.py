"""From a query's contributions to the reasons that are printed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signpair.arrays import Floats, Ints
from signpair.data.headers import readable_name
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.model.classifier import Contributions, Link
from signpair.model.homologues import Homologues
from signpair.model.results import Evidence, Neighbour, Reasons

LISTED = 5
ALIGNED = 8
LEANS, NAMED = 1 / 3, 0.1  # shares of a call's gain: from all links together, and from one


@dataclass(frozen=True)
class Explainer:
    """For one query."""

    reference: Proteins
    labels: Labels
    homologues: Homologues | None  # None where no source has E-values
    spell: Callable[[str], str]

    def reasons(self, found: Contributions, terms: Ints, *, aligned: bool) -> Iterator[Reasons]:
        """For each term, the proteins that contribute most: any, or only hits and links."""
        aligned = aligned and self.homologues is not None
        listed = self._hits(found) if aligned else _largest(found.parts, LISTED)
        used, places = np.unique(listed, return_inverse=True)
        places, proteins = places.reshape(listed.shape), found.proteins[used]
        neighbours = list(self._neighbours(proteins, found.scores[used], found.links, aligned))
        positive = np.take_along_axis(self.labels.block(proteins, terms).T, places, axis=1)
        parts = np.take_along_axis(found.parts, listed, axis=1)
        others = found.parts.sum(axis=1) - parts.sum(axis=1)
        heads = np.full(len(terms), None) if found.head is None else found.head
        arrays: list[NDArray[Any]] = [heads, found.baselines, others, places, positive, parts]
        for head, baseline, rest, *entries in zip(*(each.tolist() for each in arrays), strict=True):
            evidence = [
                Evidence(neighbours[place], has, part)
                for place, has, part in zip(*entries, strict=True)
                if part or aligned
            ]
            yield Reasons(baseline, evidence, rest + (head or 0), head)

    @cached_property
    def _significant(self) -> list[int]:
        assert self.homologues
        return self.homologues.best(count=len(self.homologues.candidates))

    def _hits(self, found: Contributions) -> Ints:
        known = np.concatenate([self._significant, *(link.proteins for link in found.links)])
        columns = np.flatnonzero(np.isin(found.proteins, known))
        return columns[_largest(found.parts[:, columns], ALIGNED)]

    def _neighbours(
        self, proteins: Ints, scores: Floats, links: Sequence[Link], aligned: bool
    ) -> Iterator[Neighbour]:
        homologues = self.homologues
        evalues = homologues.evalues(proteins, scores).tolist() if homologues else None
        for n, protein in enumerate(proteins.tolist()):
            link = " and ".join(each.source for each in links if protein in each.proteins)
            unsearched = link and not scores[n]
            yield Neighbour(
                self.spell(self.reference.ids[protein]),
                readable_name(self.reference.descriptions[protein]),
                float(scores[n]),
                evalues[n] if evalues and not unsearched else None,
                homologues.hit(protein)
                if homologues and aligned and protein in self._significant
                else None,
                link,
            )


def main_sources(found: Contributions, head_sources: list[str]) -> Iterator[list[str]]:
    """For each term, the sources that it leans on, if those are not its hits.

    The head is one if no protein adds as much.
    """
    for term, parts in enumerate(found.parts):
        shares = {link.source: link.shares[term] for link in found.links}
        leans = sum(shares.values()) > LEANS
        names = [name for name, share in shares.items() if leans and share > NAMED]
        if found.head is not None and found.head[term] > parts.max(initial=0):
            names += head_sources
        yield list(dict.fromkeys(names))


def _largest(parts: Floats, count: int) -> Ints:
    """(n_terms, count) columns, in order of size. Ties go to the first, on any processor."""
    sizes = np.abs(parts)
    columns = np.empty((len(sizes), min(count, sizes.shape[1])), dtype=np.intp)
    for rank in range(columns.shape[1]):
        columns[:, rank] = sizes.argmax(axis=1)
        sizes[np.arange(len(sizes)), columns[:, rank]] = -1
    return columns
