"""No term may be more probable than its ancestors."""

from typing import NamedTuple

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.jit import compiled


class Links(NamedTuple):
    """The links from terms to their parents. Each array is (n_links,), and children descend."""

    children: Ints
    parents: Ints


@compiled
def with_ancestors(chosen: Bools, links: Links, first_links: Ints) -> tuple[Ints, Links]:
    """Return the chosen terms and their ancestors, and the links among those by their places.

    `first_links` (n_terms,) says where each term's links begin, if it has any.
    """
    places, pending = np.full(len(chosen), -1, np.int32), list(np.flatnonzero(chosen))
    count = 0
    while pending:
        term = int(pending.pop())
        if places[term] < 0:
            places[term] = 0
            for link in _links_of(term, links, first_links):
                pending.append(links.parents[link])
                count += 1
    terms = np.flatnonzero(places == 0)
    places[terms] = np.arange(len(terms))
    kept = Links(np.empty(count, np.int32), np.empty(count, np.int32))
    count = 0
    for term in terms[::-1]:
        for link in _links_of(term, links, first_links):
            kept.children[count], kept.parents[count] = places[term], places[links.parents[link]]
            count += 1
    return terms, kept


@compiled
def _links_of(term: int, links: Links, first_links: Ints) -> range:
    start = stop = first_links[term]
    while stop < len(links.children) and links.children[stop] == term:
        stop += 1
    return range(start, stop)


@compiled
def origins_of(log_odds: Floats, children: Ints, parents: Ints) -> Ints:
    """Find, for each term, the most probable of itself and the terms below it.

    `children` and `parents` are the two ends of each link. Passes repeat until nothing rises, so
    the links may come in any order.
    """
    origins, rising = np.arange(len(log_odds)), True
    while rising:
        rising = False
        for link in range(len(children)):
            below, parent = origins[children[link]], parents[link]
            if log_odds[below] > log_odds[origins[parent]]:
                origins[parent], rising = below, True
    return origins
