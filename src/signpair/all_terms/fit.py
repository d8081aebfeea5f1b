"""Fitting the heads on the reference, and the combiners on a sample that is kept from its kin."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.classifier import AllTerms
from signpair.all_terms.combiner import Combiner, OwnCases, member_scores
from signpair.all_terms.electorate import Electorate
from signpair.all_terms.head import Expansion, Head, features, fit_heads
from signpair.all_terms.neighbours import Neighbourhood
from signpair.all_terms.samples import Sample
from signpair.all_terms.votes import Poll
from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Labels
from signpair.data.vectors import Vectors
from signpair.model.cases import case_weights, fit_shifts
from signpair.model.classifier import Found

FOLDS = 5
CANDIDATE = 0.02  # the combiner is fitted on the terms to which some member gives this probability


def fit_all_terms(
    labels: Labels, sample: Sample, found: Found, described: Found, near: Collection[str]
) -> AllTerms:
    """`found` has each source's rows for the sample, and `described` for the whole reference.

    `near` are the sources whose nearest vectors vote.
    """
    labels, training = sample.visible(labels), np.flatnonzero(sample.training)
    vectors = {name: each for name, each in described.items() if isinstance(each, Vectors)}
    networks = [name for name in described if name not in vectors]
    with threadpool_limits(1):  # a BLAS's sums depend on its number of threads
        neighbourhoods = [Neighbourhood.fit(name, vectors[name], training) for name in near]
        reductions = {each.source: each.reduction for each in neighbourhoods}
        expansions = [Expansion.fit(n, v, training, reductions.get(n)) for n, v in vectors.items()]
        unfitted = AllTerms(expansions, [], [], neighbourhoods, networks, [])
        fitter = _Fitter(unfitted, sample, found, vectors, _folds(sample))
        heads, plain, cases = zip(
            *(fitter.fit(Aspect(labels, g)) for g in labels.groups), strict=True
        )
    return replace(unfitted, heads=[*heads], combiners=[*plain], by_case=[*filter(None, cases)])


class _Candidates(NamedTuple):
    """One query's."""

    terms: Ints  # (n_candidates,)
    scores: Floats  # (n_members, n_candidates)
    truth: Bools
    plain: Bools  # those that are candidates without the networks too
    linked: bool


@dataclass(frozen=True, eq=False)
class _Fitter:
    model: AllTerms  # without heads and combiners
    sample: Sample
    found: Found
    vectors: Mapping[str, Vectors]
    fold: Ints  # (n_proteins,)

    def fit(self, aspect: Aspect) -> tuple[Head, Combiner, OwnCases | None]:
        labelled = aspect.group.labelled
        folds = [labelled[self.fold[labelled] == number] for number in range(FOLDS)]
        positive = aspect.labels.positive[:, aspect.group.terms]
        heads = fit_heads(self.model.expansions, self.vectors, positive, folds)
        nothing, scores = np.empty(0, bool), np.empty((len(self.model.members), 0))
        queries = [_Candidates(np.empty(0, int), scores, nothing, nothing, False)]
        for fold, head in zip(folds, heads, strict=False):
            queries += self._queries(aspect, fold, head)
        return next(heads), *self._combiners(queries, len(aspect.terms))

    def _combiners(
        self, queries: list[_Candidates], n_terms: int
    ) -> tuple[Combiner, OwnCases | None]:
        *arrays, are_linked = zip(*queries, strict=True)
        terms, scores, truth, plain = map(np.hstack, arrays)
        unlinked = scores[:, plain]
        unlinked[len(scores) - len(self.model.networks) :] = 0
        new = Combiner.fit(unlinked, truth[plain])
        if not self.model.networks:
            return new, None
        sizes, linked = [len(each.terms) for each in queries], np.array(are_linked)
        whole = Combiner.fit(scores, truth, case_weights(linked).repeat(sizes))
        shifts = [
            fit_shifts(combiner.log_odds(scores[:, own]), truth[own], terms[own], n_terms)
            for combiner, own in ((new, ~linked.repeat(sizes)), (whole, linked.repeat(sizes)))
        ]
        return new, OwnCases(whole, np.array(shifts))

    def _queries(self, aspect: Aspect, fold: Ints, head: Head) -> Iterator[_Candidates]:
        """Those in the fold. Partners are always kin, so they alone may vote as such."""
        queries, kin, labelled = self.sample.queries, self.sample.kin, aspect.group.labelled
        rows, model = np.flatnonzero(np.isin(queries, fold)), self.model
        for number in np.unique(kin[queries[rows]]):
            frequencies = aspect.frequencies_without(fold[kin[fold] == number])
            strangers = labelled[kin[labelled] != number]
            for row in rows[kin[queries[rows]] == number]:
                own = features(model.expansions, self.vectors, queries[row : row + 1])[0]
                electorate = Electorate(model.neighbourhoods, model.networks, self.found, row)
                voters = electorate.voters(aspect.group, strangers)
                poll = aspect.poll(voters, head.guess(own, frequencies))
                yield self._candidates(aspect, queries[row : row + 1], frequencies, poll)

    def _candidates(
        self, aspect: Aspect, protein: Ints, frequencies: Floats, poll: Poll
    ) -> _Candidates:
        likely = np.vstack([poll.guesses, poll.shares]) > CANDIDATE
        terms, networks = np.flatnonzero(likely.any(axis=0)), len(self.model.networks)
        return _Candidates(
            terms,
            member_scores(frequencies[terms], poll.guesses[terms], poll.shares[:, terms]),
            aspect.labels.block(protein, aspect.group.terms[terms])[0],
            np.any(likely[: len(likely) - networks, terms], axis=0),
            poll.voters.have_last(networks),
        )


def _folds(sample: Sample) -> Ints:
    """(n_proteins,) Kin stay together, and the largest are dealt out first."""
    _, kin = np.unique(sample.kin, return_inverse=True)
    order = np.argsort(-np.bincount(kin, sample.training), kind="stable")
    return np.argsort(order)[kin] % FOLDS
