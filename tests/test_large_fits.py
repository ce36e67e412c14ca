"""Fits that are large enough for single precision, against those in double precision."""

import dask.array
import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose, assert_array_equal
from problems import ACTIVATIONS
from rffcast import RFFRidge, RFFRidgeClassifier
from scipy import sparse
from sklearn.linear_model import RidgeCV

ROWS, SIZE = 24_000, 1001


def data(p=6, noise=0.3, rows=ROWS, tails=None):
    random = np.random.default_rng(0)
    X = random.standard_t(tails, (rows + 3000, p)) if tails else random.normal(size=(rows + 3000, p))
    y = np.sin(X @ random.normal(size=p) / np.sqrt(p)) + noise * random.normal(size=len(X))
    return X[:rows], y[:rows], X[rows:], y[rows:]


def assert_within_a_percent(X, y, X_test, y_test, weights=None, approximate=True, **options):
    options = {"n_components": SIZE, "random_state": 0} | options
    auto, exact = (
        RFFRidge(solver=solver, **options).fit(X, y, weights).predict(X_test) for solver in ("auto", "exact")
    )
    unit = np.abs(exact - y_test).max(axis=0) + 1e-300
    gap, error = (np.linalg.norm((exact - other) / unit, axis=0) for other in (auto, y_test))
    assert np.all(gap <= 0.01 * error)
    assert not approximate or np.any(gap > 1e-9 * error), "the case does not reach the solver that it is for"


@pytest.mark.parametrize("alpha", [1e-6, 1e-3, 1, 1e4])
@pytest.mark.parametrize("shape", [{}, {"tails": 3}, {"p": 100}, {"p": 2, "noise": 0}], ids=str)
def test_auto_is_within_a_percent_at_any_alpha(shape, alpha):
    assert_within_a_percent(*data(**shape), alpha=alpha)


@pytest.mark.parametrize("alpha", [0, 1e-9, 1e200])
def test_penalties_at_the_ends(alpha):
    assert_within_a_percent(*data(p=30), alpha=alpha, approximate=False)


@pytest.mark.parametrize("features", ["random_phase", *ACTIVATIONS])
def test_other_features_and_no_intercept(features):
    assert_within_a_percent(*data(), alpha=0.01, features=features, fit_intercept=False)


def test_weights_copies_and_targets_of_any_size(random):
    X, y, X_test, y_test = data(rows=30_000)
    X[:500] = X[500:1000]
    Y, Y_test = (np.column_stack([1e60 * v, 1e-60 * v, 1e6 + v**2, 0 * v]) for v in (y, y_test))
    assert_within_a_percent(X, Y, X_test, Y_test, random.lognormal(0, 2, len(X)) * random.integers(0, 9, len(X)))


@pytest.mark.parametrize("wild", [1e4, 1e9, 1e40])
def test_rows_and_columns_that_single_precision_cannot_hold(wild):
    X, y, X_test, y_test = data()
    X[::1000, 0] = wild
    X[:, 1] += 1e9
    X_test[:, 1] += 1e9
    assert_within_a_percent(X, y, X_test, y_test, alpha=0.01, gamma=0.2, approximate=False)


@pytest.mark.parametrize("alpha", [1e-5, 1e-2])
def test_rows_outside_the_data(alpha, random):
    time = np.linspace(0, 1, ROWS + 3000)[:, None]
    y = np.sin(40 * time[:, 0]) + 0.1 * random.normal(size=len(time))
    assert_within_a_percent(time[:ROWS], y[:ROWS], time[ROWS:], y[ROWS:], alpha=alpha, gamma=300)


def test_outliers_that_only_the_training_rows_have():
    X, y, *test = data(p=3, noise=0.01)
    y[:10] = 1000
    assert_within_a_percent(X, y, *test, alpha=10)


def test_sparse_rows():
    X, y, X_test, y_test = data(p=40)
    X, X_test = (sparse.csr_array(np.where(rows > 1, rows, 0)) for rows in (X, X_test))
    assert_within_a_percent(X, y, X_test, y_test, alpha=0.01)


@pytest.mark.parametrize(("rows", "size"), [(2500, 3500), (3000, 2700)])
def test_about_as_many_features_as_rows(rows, size):
    assert_within_a_percent(*data(rows=rows), n_components=size, alpha=0.1)


def test_large_blocks_of_dask():
    X, y, *test = data(rows=44_000)
    assert_within_a_percent(dask.array.from_array(X, (22_000, -1)), y, *test)


def test_small_fits_are_exact():
    X, y, *_ = data(rows=5000)
    assert_array_equal(*(RFFRidge(random_state=0, solver=solver).fit(X, y).coef_ for solver in ("auto", "exact")))


def test_floats_give_the_model_of_the_same_doubles():
    X, y, *_ = data()
    X = X.astype(np.float32)
    assert_array_equal(*(RFFRidge(SIZE, random_state=0).fit(rows, y).coef_ for rows in (X, X.astype(float))))


def test_probabilities_do_not_depend_on_the_solver():
    X, y, X_test, _ = data(p=30, rows=12_000)
    auto, exact = (
        RFFRidgeClassifier(1500, 0.01, random_state=0, solver=solver).fit(X, y > 0).predict_proba(X_test)
        for solver in ("auto", "exact")
    )
    assert 1e-6 < np.abs(auto - exact).max() < 0.03


@pytest.mark.parametrize(("p", "least_alpha"), [(100, 1e-8), (6, 0.1), (6, 1e-5)])
def test_leave_one_out_errors_are_those_of_double_precision(p, least_alpha):
    X, y, *_ = data(p, tails=5)
    alphas = np.geomspace(least_alpha, 100, 5)
    Phi = RFFRidge(SIZE, gamma="scale", random_state=0).fit(X, y).feature_map(X)
    expected = RidgeCV(alphas, store_cv_results=True, gcv_mode="svd").fit(Phi, y).cv_results_.mean(axis=0)
    problem = rffcast.Problem(X, y, gamma="scale", fit_intercept=True)
    assert_allclose(problem.simulate(n_components=SIZE, alpha=alphas, trials=1).loo_mse, expected, rtol=1e-4)
    assert_allclose(problem.simulate(n_components=SIZE, alpha=alphas[0], trials=1).loo_mse, expected[0], rtol=1e-4)
