"""Fitting the probabilities of names, on proteins that were searched without their own species."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from signpair.align.hits import Hits
from signpair.align.significance import Corrected
from signpair.align.traceback import pair_score
from signpair.arrays import Bytes, Ints
from signpair.data.headers import uniprot_names
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import Taxonomy
from signpair.naming.calibration import Calibration
from signpair.naming.kingdoms import Kingdom, kingdoms_of
from signpair.naming.namer import Namer
from signpair.naming.names import Name, parse_name
from signpair.naming.symbols import symbol_for
from signpair.naming.vote import fits_family, vote_on_families, vote_on_product, vote_on_symbol
from signpair.naming.voters import FRAGMENT, Query, Voters, VoteRule
from signpair.naming.words import RIGHT, agreement, words_of

EXACT = 0.8  # the agreement from which a name is right in nearly every word
# Every query is also named without its orthologues, to learn when a name is exact. One in so many
# of those examples also counts towards whether a name is right.
ORPHAN_EVERY = 20
PIECE_EVERY = 8  # one query in so many is also cut to a piece
PIECE_SHARES = 0.15, 0.4  # the least and the most of a protein that a piece has
SHORTEST_PIECE = 30

# These are the prior of every fit, so a small reference keeps them. They were fitted on Swiss-Prot,
# except the symbol's weights for `own_kingdom` and `is_eukaryote`, which were chosen.
_WEIGHTS = {
    "product": [0.2, 4.4, 0.6, 1.8, 0.4, 0.5, 2.1, 0.0, 14.0, 1.1, 0.1, 0.0, 0.4, -6.5],
    "exact": [5.5, 0.5, 0.3, 5.7, 0.4, 0.7, 3.3, 0.7, 14.6, 2.1, -0.4, 1.5, 1.4, -11.4],
    "family": [0.0, 4.7, 0.2, 1.7, 0.3, 0.4, 1.1, 0.0, 14.4, 1.0, 0.1, 0.1, 0.4, -5.4],
    "symbol": [3.3, 1.4, 0.4, 2.9, 0.1, 0.4, 8.6, 1.0, 7.4, 0.5, 0.0, -0.1, 0.0, -5.7],
}
DEFAULTS = {kind: Calibration(weights) for kind, weights in _WEIGHTS.items()}

Example = tuple[str, list[float], bool]  # which calibration, the features, and whether it is right


def fit_namer(
    reference: Proteins,
    taxonomy: Taxonomy | None,
    statistics: Corrected,
    queries: Ints,
    hits: Hits,
    seed: int,
) -> Namer | None:
    """Fit on the reference's `queries` and their hits. A reference without names gives None."""
    if not any(parse_name(uniprot_names(text)[0]) for text in reference.descriptions):
        return None
    kingdoms = kingdoms_of(reference, taxonomy)
    namer = _namer(statistics, kingdoms, DEFAULTS)
    features, truths = defaultdict(list), defaultdict(list)
    for kind, row, is_right in _examples(namer, reference, queries, hits, seed):
        features[kind].append(row)
        truths[kind].append(is_right)
    fitted = {
        kind: DEFAULTS[kind].refitted(np.array(rows), np.array(truths[kind]))
        for kind, rows in features.items()
    }
    return _namer(statistics, kingdoms, DEFAULTS | fitted)


def _namer(statistics: Corrected, kingdoms: Bytes, by_kind: dict[str, Calibration]) -> Namer:
    product, exact, family, symbol = (by_kind[kind] for kind in DEFAULTS)
    return Namer(statistics, kingdoms, VoteRule(), product, exact, family, symbol)


def _examples(
    namer: Namer, reference: Proteins, queries: Ints, hits: Hits, seed: int
) -> Iterator[Example]:
    """Name each query, and a piece of some. A piece keeps its name only if it is marked partial."""
    random = np.random.default_rng([seed, 2])
    for row, protein in enumerate(queries.tolist()):
        text, gene = uniprot_names(reference.descriptions[protein])
        if not (name := parse_name(text)) or FRAGMENT in text:
            continue
        kingdom, found = Kingdom(namer.kingdoms[protein]), hits.columns[row] >= 0
        gene = gene if symbol_for(gene, kingdom, kingdom) else ""
        columns, scores = hits.columns[row, found], hits.scores[row, found].astype(float)
        query = Query(reference.sequence(protein), columns, scores, kingdom)
        voters = namer.voters(query, reference)
        yield from _judged(voters, name, gene)
        if orphan := _orphan(query, name, reference):
            examples = _judged(namer.voters(orphan, reference), name, gene)
            kinds = ("exact",) if row % ORPHAN_EVERY else ("exact", "product", "family")
            yield from (example for example in examples if example[0] in kinds)
        if row % PIECE_EVERY == 0 and (piece := _piece(voters, namer, reference, random)):
            unmarked = _judged(namer.voters(piece, reference), name, gene)
            yield from ((kind, features, False) for kind, features, _ in unmarked)
            yield from _judged(namer.voters(replace(piece, is_partial=True), reference), name, gene)


def _judged(voters: Voters, name: Name, gene: str) -> Iterator[Example]:
    """Hold the three votes, and judge each winner by the true name and symbol."""
    if not (product := vote_on_product(voters)):
        return
    words, truth = words_of(product.text), name.words | words_of(name.location)
    yield "product", product.features, agreement(words, truth) >= RIGHT
    winner = product.supporters[0].name
    assert winner
    yield "exact", product.features, _is_exact(winner, name)
    for family in vote_on_families(voters, voters.named):
        yield "family", family.features, fits_family(name, words_of(family.text))
    if gene and (symbol := vote_on_symbol(voters, product)):
        yield "symbol", symbol.features, symbol.text.lower() == gene.lower()


def _orphan(query: Query, name: Name, reference: Proteins) -> Query | None:
    """Hide the hits that have the query's name, and those that score as well as half of them.

    A curated protein mostly has an orthologue in the reference, but many of a genome's proteins
    have only paralogues. Without these examples, a remote paralogue's name would seem exact.
    """
    names = (parse_name(uniprot_names(reference.descriptions[hit])[0]) for hit in query.hits)
    is_same = np.array([bool(other and _is_exact(other, name)) for other in names], bool)
    if not is_same.any():
        return None
    kept = ~is_same & (query.scores < np.median(query.scores[is_same]))
    return replace(query, hits=query.hits[kept], scores=query.scores[kept])


def _is_exact(name: Name, truth: Name) -> bool:
    return agreement(name.stem_words, truth.stem_words) >= EXACT


def _piece(
    whole: Voters, namer: Namer, reference: Proteins, random: np.random.Generator
) -> Query | None:
    """Cut a random piece from the query, and score it against the whole protein's voters."""
    sequence = whole.query.sequence
    length = int(random.uniform(*PIECE_SHARES) * len(sequence))
    if length < SHORTEST_PIECE:
        return None
    start = random.integers(len(sequence) - length + 1)
    piece, hits = sequence[start : start + length], [voter.protein for voter in whole.all]
    scores = [pair_score(piece, reference.sequence(hit), namer.statistics.scoring) for hit in hits]
    return Query(piece, np.array(hits, np.intp), np.array(scores, float), whole.query.kingdom)
