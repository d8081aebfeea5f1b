"""Which of a query's hits have which terms.

Each query asks several times, and scipy's indexing would take longer than all the rest of scoring.
"""

import numpy as np
from scipy.sparse import csr_array

from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Labels
from signpair.jit import compiled


def have_terms(labels: Labels, proteins: Ints, terms: Ints) -> Bools:
    """Say whether each protein has each term, (n_terms, n_proteins). No term may be repeated."""
    return _look_up(labels.voting, proteins, terms)


def have_by_experiment(labels: Labels, proteins: Ints, terms: Ints) -> Bools | None:
    """Answer as `have_terms`, counting only the labels that rest on an experiment.

    Returns None if the model has no other labels, or does not know their evidence. Only the
    ontology's terms have evidence codes, so the answer for an EC number means nothing.
    """
    experimental = labels.experimental if labels.both_tiers is None else labels.positive
    return None if experimental is None else _look_up(experimental, proteins, terms)


def _look_up(matrix: csr_array, proteins: Ints, terms: Ints) -> Bools:
    proteins, terms = proteins.astype(np.intp), terms.astype(np.intp)  # fixed types compile once
    return _have_terms(matrix.indptr, matrix.indices, matrix.shape[1], proteins, terms)


def summed_weights(
    labels: Labels, proteins: Ints, weights: Floats, column_of: Ints
) -> tuple[Ints, Floats]:
    """Sum the weights (n_voters, n_proteins) of the proteins that have each term.

    `column_of` gives each term of `labels` a column, or -1 to leave it out. Returns the columns
    that some protein has, in no order, and their sums (n_voters, n_columns).
    """
    voting = labels.voting
    return _sum(voting.indptr, voting.indices, proteins.astype(np.intp), weights, column_of)


def label_fingerprints(labels: Labels, proteins: Ints, term_keys: Ints) -> Ints:
    """Return a number for each protein that is equal for those that have the same terms.

    `term_keys` (n_terms,) are random 64-bit numbers. A term whose key is 0 is ignored.
    """
    voting = labels.voting
    return _fingerprints(voting.indptr, voting.indices, proteins.astype(np.intp), term_keys)


@compiled
def _fingerprints(starts: Ints, labels: Ints, proteins: Ints, term_keys: Ints) -> Ints:
    fingerprints = np.zeros(len(proteins), np.uint64)
    for n in range(len(proteins)):
        for term in labels[starts[proteins[n]] : starts[proteins[n] + 1]]:
            fingerprints[n] ^= term_keys[np.uintp(term)]
    return fingerprints


@compiled
def _have_terms(starts: Ints, labels: Ints, n_terms: int, proteins: Ints, terms: Ints) -> Bools:
    row_of = np.zeros(n_terms, np.uint32)  # the other terms go to a spare first row
    for row in range(len(terms)):
        row_of[terms[row]] = row + 1
    block = np.zeros((len(terms) + 1, len(proteins)), np.bool_)
    for column in range(len(proteins)):
        for term in labels[starts[proteins[column]] : starts[proteins[column] + 1]]:
            block[row_of[np.uintp(term)], column] = True
    return block[1:]


@compiled
def _sum(
    starts: Ints, labels: Ints, proteins: Ints, weights: Floats, column_of: Ints
) -> tuple[Ints, Floats]:
    place_of, columns = np.full(len(column_of), -1, np.int32), np.empty(len(column_of), np.intp)
    sums, count = np.empty((len(column_of), len(weights))), 0
    for n in range(len(proteins)):
        for cell in range(np.uintp(starts[proteins[n]]), np.uintp(starts[proteins[n] + 1])):
            column = column_of[np.uintp(labels[cell])]
            if column < 0:
                continue
            if place_of[column] < 0:
                place_of[column], columns[count] = count, column
                sums[count] = 0
                count += 1
            place = np.uintp(place_of[column])
            for voter in range(len(weights)):
                sums[place, voter] += weights[voter, n]
    return columns[:count].copy(), sums[:count].T.copy()
