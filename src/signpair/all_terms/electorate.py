"""Who votes on a query: its hits, its neighbours by a language model, and its partners."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from signpair.all_terms.neighbours import Neighbourhood, nearest
from signpair.all_terms.votes import Voters
from signpair.arrays import Floats, Ints
from signpair.data.labels import Group
from signpair.model.classifier import Found
from signpair.sources import SEARCH


@dataclass(frozen=True, eq=False)
class Electorate:
    """Of one query, which is a row of each source's search."""

    neighbourhoods: Sequence[Neighbourhood]
    networks: Sequence[str]
    found: Found
    row: int

    def voters(self, group: Group, strangers: Ints | None = None) -> Voters:
        """Those that are labelled in the group. Only `strangers`, if given, can be neighbours."""
        among = group.labelled if strangers is None else strangers
        further = [nearest(cosines, among) for cosines in self._cosines]
        for scores in (self.found[name].scores for name in self.networks):
            span = slice(*scores.indptr[self.row : self.row + 2])
            further.append((scores.indices[span], scores.data[span]))
        return Voters.of(self.found[SEARCH], self.row).beside(further).among(group)

    @cached_property
    def _cosines(self) -> list[Floats]:
        return [n.cosines(self.found[n.source].scores[self.row]) for n in self.neighbourhoods]
