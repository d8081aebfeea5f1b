"""A query with several regions has each term as probably as the region that is surest of it."""

from collections.abc import Sequence

import numpy as np

from signpair.arrays import Ints, distinct
from signpair.model.classifier import Contributions, Link, Scores


def best_of_regions(by_region: Sequence[Scores]) -> Scores:
    """Give each term the log-odds and the reasons that it has in its best region.

    No parent is then below its child, since that holds in each region.
    """
    terms = distinct(np.concatenate([scores.terms for scores in by_region]))
    log_odds = np.full((len(by_region), len(terms)), -np.inf)
    origins = np.tile(np.arange(len(terms)), (len(by_region), 1))
    for region, scores in enumerate(by_region):
        places = terms.searchsorted(scores.terms)
        log_odds[region, places], origins[region, places] = scores.log_odds, places[scores.origins]
    regions = log_odds.argmax(axis=0)
    best = regions, np.arange(len(terms))

    def explain(entries: Ints) -> Contributions:
        parts = []
        for region in distinct(regions[entries]).tolist():
            scores, rows = by_region[region], np.flatnonzero(regions[entries] == region)
            parts.append((rows, scores.explain(scores.terms.searchsorted(terms[entries[rows]]))))
        return _joined(parts, len(entries))

    return Scores(terms, log_odds[best], origins[best], explain, regions)


def _joined(by_region: Sequence[tuple[Ints, Contributions]], n_terms: int) -> Contributions:
    """Put each region's contributions into the rows that come with them."""
    proteins = distinct(np.concatenate([part.proteins for _, part in by_region]))
    baselines, head, scores = np.zeros(n_terms), np.zeros(n_terms), np.zeros(len(proteins))
    parts = np.zeros((n_terms, len(proteins)))
    links: dict[str, Link] = {}
    for rows, part in by_region:
        columns = proteins.searchsorted(part.proteins)
        baselines[rows], head[rows] = part.baselines, part.head
        parts[np.ix_(rows, columns)] = part.parts
        scores[columns] = np.maximum(scores[columns], part.scores)
        for link in part.links:  # its proteins are the same for all regions
            blank = link._replace(shares=np.zeros(n_terms))
            links.setdefault(link.source, blank).shares[rows] = link.shares
    return Contributions(baselines, parts, proteins, scores, head, list(links.values()))
