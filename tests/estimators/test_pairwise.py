import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from families import labelled_families
from signpair import PairwiseClassifier, smith_waterman
from signpair.methods.features import FeatureMap


@pytest.fixture(scope="module")
def proteins():
    sequences, labels = labelled_families(classes=6)
    return sequences, smith_waterman(sequences), np.array(labels)


class Similarities(TransformerMixin, BaseEstimator):
    def fit(self, X, y):
        self.training_ = X
        return self

    def transform(self, X):
        return rbf_kernel(X, self.training_)


# Some checks bring huge scores, on which `identity` would spend minutes.
@parametrize_with_checks(
    [PairwiseClassifier(), PairwiseClassifier(features="identity", max_iter=20)]
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.filterwarnings("ignore:A class has fewer than two")
def test_estimator_checks(estimator, check):
    if check.func.__name__ == "check_decision_proba_consistency":
        # This check ignores the pairwise tag and brings points, not their similarities.
        estimator = make_pipeline(Similarities(), estimator)
    check(estimator)


def test_signs_come_from_the_labels(proteins):
    _, S, labels = proteins
    y = (labels == 0) ^ (np.arange(len(labels)) % 7 == 0)  # noise, so that the signs bind
    signs = np.where(y, 1, -1)
    assert (PairwiseClassifier(alpha=1e-4).fit(S, y).coef_ * signs >= 0).all()
    assert (PairwiseClassifier(False, alpha=1e-4).fit(S, y).coef_ * signs < 0).any()


@pytest.mark.parametrize("features", ["log", "cosine"])
def test_a_rare_class_is_predicted_at_its_true_rate(proteins, features):
    sequences, S, labels = proteins
    S = smith_waterman(sequences, normalize=True) if features == "cosine" else S
    predicted = cross_val_predict(PairwiseClassifier(features=features), S, labels == 0, cv=4)
    assert np.mean(predicted == (labels == 0)) > 0.95


def test_model_selection_and_many_classes(proteins):
    _, S, labels = proteins
    assert cross_val_score(make_pipeline(PairwiseClassifier()), S, labels, cv=3).mean() > 0.9
    search = GridSearchCV(PairwiseClassifier(), {"alpha": [1, 0.01]}, cv=3, scoring="roc_auc")
    assert search.fit(S, labels == 1).best_score_ > 0.95


def test_sparse_scores_match_dense_and_inputs_are_untouched(proteins):
    _, S, labels = proteins
    hits = np.where(S > 45, S / 100, 0)
    before = hits.copy()
    model = PairwiseClassifier(features="identity", tol=1e-9)
    dense = model.fit(hits, labels == 0).decision_function(hits)
    thin = model.fit(sparse.csr_array(hits), labels == 0).decision_function(sparse.csr_array(hits))
    np.testing.assert_allclose(thin, dense, atol=1e-3)
    PairwiseClassifier().fit(hits, labels == 0).predict(hits)
    np.testing.assert_array_equal(hits, before)


@pytest.mark.parametrize("name", ["log", "cosine"])
def test_feature_maps_follow_their_definition(name):
    S = np.random.default_rng(0).uniform(0, 90, (12, 8))
    S[::2] = S[::2].round() ** 2  # whole scores, both small and large
    expected = np.log(1 + S) if name == "log" else S.copy()
    expected -= expected[:8].mean(axis=0)
    expected -= expected.mean(axis=1, keepdims=True)
    squares = (expected**2).sum(axis=1, keepdims=True)
    expected /= np.sqrt(squares if name == "log" else squares[:8].mean())
    feature_map, training = FeatureMap.fit_transform(name, S[:8].copy())
    np.testing.assert_allclose(np.vstack([training, feature_map.transform(S[8:].copy())]), expected)
