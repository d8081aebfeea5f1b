"""Fitting the heads on the reference, and the combiners on a sample that stands for new species."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from signpair.all_terms.aspect import EC_PRIOR, PSEUDOCOUNT, SPECIFIC, Aspect
from signpair.all_terms.classifier import AllTerms
from signpair.all_terms.combiner import Combiner, NetworkCombiner, member_names, member_scores
from signpair.all_terms.head import INTERCEPT_SCALE, Expansion, Head, features, fit_heads
from signpair.all_terms.pieces import PIECE_WEIGHT, Pieces, cut_pieces
from signpair.all_terms.samples import Sample
from signpair.all_terms.voters import VOTERS
from signpair.all_terms.voters.neighbours import Neighbours
from signpair.all_terms.voters.voter import Ballots, Eligible, Voter
from signpair.all_terms.votes import Votes, candidates_of
from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Labels
from signpair.data.vectors import Vectors
from signpair.model.classifier import BySource
from signpair.model.lookup import have_terms
from signpair.model.region_rule import default_region_rule
from signpair.model.regions import divided
from signpair.model.regression import fit_shifts, linked_weights
from signpair.progress import Progress
from signpair.sources import SEARCH
from signpair.sources.search import Searched
from signpair.sources.source import Source

FOLDS = 5
CANDIDATE = 0.02  # the combiner is fitted on the terms to which some member gives this probability


def fit_all_terms(
    labels: Labels,
    sources: Mapping[str, Source],
    reference_features: BySource,
    sample: Sample,
    similarities: BySource,
) -> AllTerms:
    """Fit the classifier.

    `reference_features` has what each source but the search gives for the whole reference, and
    `similarities` has every source's rows for the sample.
    """
    labels = sample.visible(labels)
    training = labels.labelled(second_tier=False)
    aspects = [Aspect(labels, group, PSEUDOCOUNT, EC_PRIOR) for group in labels.groups]
    vectors = {name: rows for name, rows in reference_features.items() if isinstance(rows, Vectors)}
    rule, searched = default_region_rule(), similarities[SEARCH]
    assert isinstance(searched, Searched)
    similarities = {**similarities, SEARCH: divided(searched, rule)}
    pieces = cut_pieces(searched, rule)
    # A BLAS's sums depend on its number of threads.
    with threadpool_limits(1), Progress("Fitting", "aspects", len(labels.groups)) as shown:
        voters = [
            voter_class.fit(kind, name, reference_features.get(name), training)
            for kind, voter_class in VOTERS.items()
            for name, source in sources.items()
            if source.kind == voter_class.source_kind and any(map(voter_class.suits, aspects))
        ]
        reductions = {v.source: v.reduction for v in voters if isinstance(v, Neighbours)}
        expansions = [Expansion.fit(n, v, training, reductions.get(n)) for n, v in vectors.items()]
        fitter = _Fitter(expansions, voters, vectors, sample, similarities, pieces, shown)
        fits = [fitter.fit(aspect) for aspect in aspects]
    return AllTerms(
        PSEUDOCOUNT,
        expansions,
        INTERCEPT_SCALE,
        [head for head, _, _ in fits],
        voters,
        [combiner for _, combiner, _ in fits],
        [network_combiner for _, _, network_combiner in fits if network_combiner],
        rule,
        EC_PRIOR,
    )


class _Candidates(NamedTuple):
    """A query's candidate terms, scores and labels."""

    terms: Ints  # (n_candidates,)
    scores: Floats  # (n_members, n_candidates)
    truth: Bools
    without_networks: Bools  # whether each would be a candidate without the networks too
    has_partner: bool
    is_piece: bool = False


@dataclass(frozen=True, eq=False)
class _Fitter:
    expansions: list[Expansion]
    voters: Sequence[Voter]
    vectors: Mapping[str, Vectors]  # of the whole reference
    sample: Sample
    similarities: BySource  # of the sample
    pieces: Pieces
    shown: Progress

    def fit(self, aspect: Aspect) -> tuple[Head, Combiner, NetworkCombiner | None]:
        """The combiner learns from guesses by heads that have not seen the query's species."""
        labelled = aspect.group.labelled
        fold_of = _folds(self.sample)[labelled]
        folds = [labelled[fold_of == number] for number in range(FOLDS)]
        heads = self._heads(aspect, folds)
        nothing, scores = np.empty(0, bool), np.empty((len(member_names(self.voters)), 0))
        queries = [_Candidates(np.empty(0, int), scores, nothing, nothing, False)]
        for fold in folds:
            queries += self._queries(aspect, fold, next(heads))
            self.shown.advance(1 / (FOLDS + 1))
        combiner, network_combiner = self._combiners(queries, aspect)
        self.shown.advance(1 / (FOLDS + 1))
        return next(heads), combiner, network_combiner

    def _heads(self, aspect: Aspect, folds: list[Ints]) -> Iterator[Head]:
        if aspect.has_equal_priors:  # A head would learn the frequencies again.
            return repeat(Head.without_terms(self.expansions))
        positive = aspect.labels.positive[:, aspect.group.terms]
        return fit_heads(self.expansions, self.vectors, positive, folds)

    def _queries(self, aspect: Aspect, fold: Ints, head: Head) -> Iterator[_Candidates]:
        """Score the sample's queries that are in the fold, as if their groups were new."""
        queries, group_ids = self.sample.queries, self.sample.group_ids
        rows = np.flatnonzero(np.isin(queries, fold))
        for group_id in np.unique(group_ids[queries[rows]]):
            frequencies = aspect.frequencies_without(fold[group_ids[fold] == group_id])
            priors = aspect.priors_from(frequencies)
            eligible = Eligible(aspect.labelled, group_ids, group_id)
            for row in rows[group_ids[queries[rows]] == group_id]:
                protein = queries[row : row + 1]
                query = features(self.expansions, INTERCEPT_SCALE, self.vectors, protein)
                (guesses,) = head.guess(query, priors)
                candidates = candidates_of(self.voters, self.similarities, row)
                votes = Votes.collect(aspect, self.voters, candidates, eligible)
                yield self._candidates(protein, priors, guesses, votes)
                if row in self.pieces.row_of:
                    votes = Votes.collect(aspect, self.voters, self._hits_of_piece(row), eligible)
                    candidates_of_piece = self._candidates(protein, priors, guesses, votes)
                    yield _as_piece(candidates_of_piece, frequencies)

    def _hits_of_piece(self, row: int) -> list[Ballots]:
        """Only the search knows the piece, so no other source's voter has a candidate for it."""
        searched, place = self.pieces.searched, self.pieces.row_of[row]
        nobody = Ballots(np.empty(0, int), np.empty(0))
        return [
            v.candidates(searched, place) if v.source == SEARCH else nobody for v in self.voters
        ]

    def _candidates(
        self, protein: Ints, priors: Floats, guesses: Floats, votes: Votes
    ) -> _Candidates:
        is_considered = guesses > CANDIDATE
        is_considered[votes.terms] = True  # any other term's shares are below its guess
        terms = np.flatnonzero(is_considered)
        shares = votes.shares(terms, guesses[terms])
        is_network = np.array([voter.is_network for voter in self.voters])
        likely = (guesses[terms] > CANDIDATE) | (shares[~is_network] > CANDIDATE).any(axis=0)
        kept = likely | (shares[is_network] > CANDIDATE).any(axis=0)
        aspect, terms = votes.aspect, terms[kept]
        return _Candidates(
            terms,
            member_scores(priors[terms], guesses[terms], shares[:, kept]),
            have_terms(aspect.labels, protein, aspect.group.terms[terms])[:, 0],
            likely[kept],
            votes.has_partner,
        )

    def _combiners(
        self, queries: list[_Candidates], aspect: Aspect
    ) -> tuple[Combiner, NetworkCombiner | None]:
        *arrays, have_partners, are_pieces = zip(*queries, strict=True)
        terms, scores, truth, without_networks = map(np.hstack, arrays)
        sizes = [len(query.terms) for query in queries]
        counts = np.where(are_pieces, PIECE_WEIGHT, 1).repeat(sizes)
        networks = [voter.name for voter in self.voters if voter.is_network]
        plain_scores = scores[:, without_networks]
        plain_scores[np.isin(member_names(self.voters), networks)] = 0
        plain = Combiner.fit(
            self.voters,
            plain_scores,
            truth[without_networks],
            counts[without_networks],
            aspect=aspect,
        )
        if not networks:
            return plain, None
        are_linked = np.array(have_partners)
        counts = counts * linked_weights(are_linked).repeat(sizes)
        linked = Combiner.fit(self.voters, scores, truth, counts, aspect=aspect)

        def shifts(combiner: Combiner, chosen_queries: Bools) -> Floats:
            kept = chosen_queries.repeat(sizes)
            log_odds = combiner.log_odds(self.voters, scores[:, kept])
            return fit_shifts(log_odds, truth[kept], terms[kept], len(aspect.terms))

        by_status = [shifts(plain, ~are_linked & ~np.array(are_pieces)), shifts(linked, are_linked)]
        return plain, NetworkCombiner(linked, np.array(by_status))


def _as_piece(candidates: _Candidates, frequencies: Floats) -> _Candidates:
    """A piece has none of the specific terms. Nothing is assumed of the general ones."""
    kept = frequencies[candidates.terms] < SPECIFIC
    terms, scores = candidates.terms[kept], candidates.scores[:, kept]
    truth, without_networks = np.zeros(len(terms), bool), candidates.without_networks[kept]
    return _Candidates(terms, scores, truth, without_networks, has_partner=False, is_piece=True)


def _folds(sample: Sample) -> Ints:
    """Assign whole species to folds, largest first. Returns each protein's fold."""
    _, groups = np.unique(sample.group_ids, return_inverse=True)
    order = np.argsort(-np.bincount(groups, sample.training), kind="stable")
    return np.argsort(order)[groups] % FOLDS
