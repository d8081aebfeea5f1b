"""The head and the neighbours' vote, on made-up embeddings. A real model is in tests/embeddings."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from signpair.all_terms.voters.neighbours import NEAREST, Neighbours
from signpair.all_terms.voters.voter import Ballots, Eligible
from signpair.data.proteins import Proteins
from signpair.data.vectors import Vectors


def as_similarities(vectors):
    proteins = Proteins.of(["M"] * len(vectors))
    return Vectors.of(proteins, vectors, proteins, lambda: vectors)


def fitted(vectors, training):
    return Neighbours.fit("neighbours", "esm", as_similarities(vectors), training)


def cosines_of(voter, vector):
    return voter.candidates(as_similarities(vector[None]), 0).weights


def nearest(cosines, among):
    voter, everyone = fitted(made_up(), np.arange(300)), np.arange(len(cosines))
    return voter.ballots(Ballots(everyone, cosines), Eligible(np.isin(everyone, among)))[:2]


def made_up(count=400, width=30):
    random = np.random.default_rng(0)
    return (random.normal(size=(count, width)) @ random.normal(size=(width, width)) + 5).astype("f")


def test_cosines_are_those_of_half_whitened_components():
    vectors, training = made_up(), np.arange(300)
    scaled = StandardScaler().fit(vectors[training]).transform(vectors)
    pca = PCA().fit(scaled[training])
    directions = pca.transform(scaled) / pca.explained_variance_**0.25
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    found = cosines_of(fitted(vectors, training), vectors[350])
    np.testing.assert_allclose(found, directions @ directions[350], atol=0.01)


def test_held_out_proteins_do_not_shape_the_components():
    vectors, training = made_up(), np.arange(300)
    changed = np.vstack([vectors[:300], -vectors[300:]])
    first, second = (cosines_of(fitted(v, training), vectors[0]) for v in (vectors, changed))
    np.testing.assert_array_equal(first[:300], second[:300])


def test_identical_vectors_are_no_fault():
    voter = fitted((np.ones((5, 8), "f")), np.arange(5))
    assert not len(nearest(cosines_of(voter, np.ones(8, "f")), np.arange(5))[0])


def test_only_the_nearest_of_those_allowed_vote_and_the_last_hardly():
    cosines, among = np.random.default_rng(0).uniform(-1, 1, 1000), np.arange(0, 1000, 2)
    proteins, weights = nearest(cosines, among)
    ranked = among[np.argsort(-cosines[among])]
    assert proteins[np.argsort(-weights)].tolist() == ranked[:NEAREST].tolist()
    assert weights.min() < 0.02 * weights.max()
    assert not len(nearest(cosines, among[:0])[0])
