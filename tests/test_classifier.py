"""RFFRidgeClassifier against RidgeClassifier, refitting, and known probabilities."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import table
from rffcast import RFFRidge, RFFRidgeClassifier, _core
from rffcast._inputs.arguments import model_options
from scipy.special import softmax
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks


@parametrize_with_checks([RFFRidgeClassifier(200, gamma=0.1, random_state=0), RFFRidgeClassifier()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def known_odds(rows, classes, tilt=0.0, p=5):
    """X, labels, and the probabilities that they were drawn with."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, p))
    odds = softmax(2 * np.sin(X @ random.normal(size=(p, classes)) / np.sqrt(p)) + tilt * np.arange(classes), axis=1)
    return X, (odds.cumsum(axis=1) < random.random((rows, 1))).sum(axis=1), odds


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 7.0}], ids=str)
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_it_is_ridge_classifier_on_the_features(classes, class_weight, fit_intercept, random):
    X, y, _ = known_odds(200, classes, tilt=0.5)
    options, weights = {"class_weight": class_weight, "fit_intercept": fit_intercept}, random.uniform(0, 2, 200)
    ours = RFFRidgeClassifier(80, 0.3, **options).fit(X, y, weights)
    theirs = RidgeClassifier(0.3, **options).fit(ours.feature_map(X), y, weights)
    assert_allclose(np.atleast_2d(ours.coef_), np.atleast_2d(theirs.coef_), atol=1e-9)
    assert_allclose(ours.decision_function(-X), theirs.decision_function(ours.feature_map(-X)), atol=1e-9)
    assert_array_equal(ours.predict(-X), theirs.predict(ours.feature_map(-X)))


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("n_components", [10, 100])
def test_left_out_scores_are_those_of_refitting(fit_intercept, n_components, random):
    X, y, *_ = table(30, targets=2)
    X[1], X[3], y[3], weights = X[0], X[2], y[2], random.uniform(0.5, 2, 30)  # a repeated measurement, and a copy
    options = model_options(X, 0.5, "cos_sin", fit_intercept, weights)
    found = _core.fit(X, y, options, n_components, 0.1, 0, _core.Solver.exact, list(range(30)), print)[1][2]
    Phi = RFFRidge(n_components, gamma=0.5, random_state=0).fit(X, y, weights).feature_map(X)
    for i in range(30):
        keep = ~((X[i] == X).all(axis=1) & (y == y[i]).all(axis=1))
        ridge = Ridge(0.1, fit_intercept=fit_intercept).fit(Phi[keep], y[keep], weights[keep])
        assert_allclose(found[i], ridge.predict(Phi[[i]])[0], atol=1e-9)


@pytest.mark.parametrize(("classes", "tilt"), [(2, 0), (2, 3), (6, 0.4)])
def test_probabilities_are_close_to_the_true_ones(classes, tilt):
    X, y, odds = known_odds(8000, classes, tilt)
    found = RFFRidgeClassifier(300, 3.0, 0.1, random_state=0).fit(X[:4000], y[:4000]).predict_proba(X[4000:])
    assert log_loss(y[4000:], found) < 1.08 * log_loss(y[4000:], odds[4000:])
    assert_allclose(found.mean(axis=0), odds.mean(axis=0), atol=0.02)


@pytest.mark.parametrize("copies", [1, 3])
def test_a_model_that_memorises_noise_is_not_confident(copies, random):
    X, y = random.normal(size=(300, 10)), random.integers(0, 2, 300)
    model = RFFRidgeClassifier(1000, 1e-6, random_state=0).fit(X.repeat(copies, 0), y.repeat(copies))
    assert model.score(X, y) == 1
    assert model.predict_proba(random.normal(size=(500, 10))).max(axis=1).mean() < 0.58


@pytest.mark.parametrize(
    "labels",
    [np.array(["b", "a"]), np.array([True, False]), np.array([-3.0, 7.0]), pd.Categorical(["x", "y"])],
    ids=lambda labels: str(labels.dtype),
)
def test_labels_keep_their_type(labels):
    X = np.linspace(-1, 1, 40)[:, None]
    y = labels[(X[:, 0] > 0).astype(int)]
    found = RFFRidgeClassifier(50, 0.01, random_state=0).fit(X, y).predict(X)
    assert_array_equal(found, np.asarray(y), strict=True)


def test_a_class_of_one_row():
    X, y, _ = known_odds(100, 2)
    y[0] = 2
    found = RFFRidgeClassifier(random_state=0).fit(X, y).predict_proba(X)
    assert found.shape == (100, 3)
    assert 0 < found[:, 2].mean() < 0.1


@pytest.mark.parametrize(
    ("y", "class_weight", "message"),
    [
        (["a"] * 4, None, "y has only one class, 'a'"),
        (np.array(["a", None, "b", "b"]), None, "y has None in row 1"),
        ([0.5, 1.5, 0.1, 2.2], None, "Unknown label type"),
        ([0, 1, 0, 1], {"0": 2}, r"class_weight is \{'0': 2\}, but must be 'balanced' or have the keys \[0, 1\]"),
        ([0, 1, 0, 1], {0: -1}, "must be finite and not negative"),
    ],
)
def test_messages(y, class_weight, message):
    with pytest.raises(ValueError, match=message):
        RFFRidgeClassifier(class_weight=class_weight).fit(np.eye(4), y)
