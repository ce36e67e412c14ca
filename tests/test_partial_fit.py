import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import ACTIVATIONS, COSINES, table
from rffcast import RFFRidge, RFFRidgeClassifier
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import Ridge

X, y, X_test, _ = table(300, targets=2)
ORDER = np.argsort(X[:, 0])  # so that no batch is like another
BATCHES = np.split(ORDER, [1, 20, 21, 200])


def in_batches(model, X, y, weights=None, **options):
    model = clone(model)
    for rows in BATCHES:
        model.partial_fit(X[rows], y[rows], sample_weight=None if weights is None else weights[rows], **options)
    return model


@pytest.mark.parametrize("features", COSINES)
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("n_components", [40, 41, 500])
def test_it_ends_with_the_model_of_fit(features, fit_intercept, n_components, random):
    weights = random.uniform(0, 5, len(X))
    weights[BATCHES[2]] = 0
    model = RFFRidge(n_components, 0.01, 0.7, features, fit_intercept, random_state=3)
    found, expected = in_batches(model, X + 1e3, y, weights), model.fit(X + 1e3, y, weights)
    for name in ("coef_", "intercept_", "center_", "phases_", "frequencies_"):
        assert_allclose(getattr(found, name), getattr(expected, name), atol=1e-8)


@pytest.mark.parametrize("features", ACTIVATIONS)
def test_other_activations_keep_the_features_of_the_first_batch(features):
    model = RFFRidge(60, 0.1, features=features, random_state=0).partial_fit(X[:50], y[:50])
    Phi = model.feature_map(X)
    assert_allclose(model.partial_fit(X[50:], y[50:]).coef_, Ridge(0.1).fit(Phi, y).coef_, atol=1e-9)


@pytest.mark.parametrize("n_components", [20, 700])
def test_no_penalty_gives_the_least_norm(n_components):
    model = RFFRidge(n_components, 0, 5.0, random_state=0)
    assert_allclose(in_batches(model, X, y).predict(X_test), model.fit(X, y).predict(X_test), atol=1e-5)


def test_batches_may_be_sparse_and_the_model_stored_between_them():
    model = RFFRidge(50, gamma=0.5, random_state=0).partial_fit(sparse.csr_array(X[:100]), y[:100])
    model = pickle.loads(pickle.dumps(model)).set_params(alpha=0.1).partial_fit(X[100:], y[100:])
    assert_allclose(model.coef_, clone(model).fit(X, y).coef_, atol=1e-10)


def test_it_goes_on_from_a_small_fit_and_refuses_a_stored_one():
    model = RFFRidge(50, gamma=0.5, random_state=0).fit(X[:100], y[:100])
    stored = pickle.dumps(model)
    assert X[0].tobytes() not in stored
    with pytest.raises(ValueError, match="give every batch to partial_fit"):
        pickle.loads(stored).partial_fit(X[100:], y[100:])
    assert_allclose(model.partial_fit(X[100:], y[100:]).coef_, clone(model).fit(X, y).coef_, atol=1e-10)
    assert_array_equal(model.fit(X[:100], y[:100]).coef_, pickle.loads(stored).coef_)


def test_a_bad_batch_loses_nothing():
    model = RFFRidge(50, gamma=0.5, random_state=0).partial_fit(X[:100], y[:100])
    for message, batch in {
        "X has NaN in row 0": (X * np.nan, y),
        "y has 1 columns, but must have the 2": (X, y[:, 0]),
        "sample_weight is -1": (X, y, -np.ones(len(X))),
    }.items():
        with pytest.raises(ValueError, match=message):
            model.partial_fit(*batch)
    for name, value in {"n_components": 60, "gamma": 2.0, "features": "relu"}.items():
        with pytest.raises(ValueError, match=f"{name} is {value!r}, but partial_fit must keep"):
            pickle.loads(pickle.dumps(model)).set_params(**{name: value}).partial_fit(X, y)
    assert_allclose(model.partial_fit(X[100:], y[100:]).coef_, clone(model).fit(X, y).coef_, atol=1e-10)


@pytest.mark.parametrize("n_components", [40, 500])
def test_a_classifier_ends_with_the_probabilities_of_fit(n_components):
    labels = np.array(["low", "middle", "high"])[np.digitize(X[:, 0] + 0.1 * y[:, 0], [-0.2, 0.3])]
    model = RFFRidgeClassifier(n_components, 0.1, 0.5, random_state=0, class_weight={"low": 3})
    found = in_batches(model, X, labels, classes=["middle", "low", "high"])
    assert_allclose(found.predict_proba(X_test), model.fit(X, labels).predict_proba(X_test), atol=1e-6)
    with pytest.raises(ValueError, match="y has 'new' in row 1, but must hold the classes"):
        found.partial_fit(X[:2], ["low", "new"])
