"""Forecast error rates against the plain formula, refitted kernel classifiers and real classifiers."""

import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose
from problems import ENGINES, labelled
from rffcast import datasets, reference
from sklearn.kernel_ridge import KernelRidge

RATES = ["test_error_rate", "loo_error_rate"]


def classification(*arrays, **options):
    return rffcast.Problem(*arrays, task="classification", **options)


def awkward(classes, random):
    """Weights, an x that repeats with other labels, test rows that training saw, and a test label that it never saw."""
    X, y, X_test, y_test = labelled(70, classes, 40)
    X[1:4], X_test[:5], y_test[6] = X[0], X[10:15], "unseen"
    return (X, y, X_test, y_test), random.uniform(0.3, 3, 70)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize(("features", "fit_intercept"), [("cos_sin", False), ("cos_sin", True), ("relu", True)])
def test_both_engines_give_the_plain_formula(classes, features, fit_intercept, random):
    arrays, weights = awkward(classes, random)
    options = {"features": features, "fit_intercept": fit_intercept, "sample_weight": weights, "gamma": 0.7}
    for N, lam in [(8, 0.1), (30, 1e-3), (80, 1e-3)]:
        expected = reference.forecast(*arrays, N=N, lam=lam, task="classification", rtol=1e-7, **options)
        for method in ENGINES:
            f = classification(*arrays, groups=np.arange(70), **options).forecast(N=N, lam=lam, loo=True, method=method)
            assert_allclose([getattr(f, name) for name in RATES], [expected[name] for name in RATES], atol=1.5e-3)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("gamma", [0.05, 2])
def test_the_engines_agree_on_a_plane_with_groups(classes, gamma, random):
    arrays, weights = awkward(classes, random)
    options = {"gamma": gamma, "sample_weight": weights, "groups": random.integers(0, 50, 70), "fit_intercept": True}
    grid = {"N": [3, 12, 30, 34, 50, 300], "lam": np.geomspace(1e-6, 1e3, 7), "loo": True, "check": False}
    a, b = (classification(*arrays, **options).forecast(**grid, method=method) for method in ENGINES)
    assert b.info.cholesky_points == 0
    for name in RATES:
        assert_allclose(getattr(b, name), getattr(a, name), atol=3e-4)


@pytest.mark.parametrize("method", ENGINES)
@pytest.mark.parametrize("classes", [2, 5])
def test_the_full_kernel_has_the_rates_of_refitted_classifiers(method, classes, random):
    (X, y, X_test, y_test), weights = awkward(classes, random)
    groups, names = random.integers(0, 50, 70), np.unique(y)

    def predict(rows, at):
        model = KernelRidge(alpha=0.05, kernel="rbf", gamma=0.5)
        return names[model.fit(X[rows], 2 * (y[rows, None] == names) - 1, weights[rows]).predict(at).argmax(axis=1)]

    left_out = np.empty_like(y)
    for out in groups == np.unique(groups)[:, None]:
        left_out[out] = predict(~out, X[out])
    problem = classification(X, y, X_test, y_test, groups=groups, sample_weight=weights)
    f = problem.forecast(N=np.inf, alpha=0.05, loo=True, method=method)
    assert f.test_error_rate == pytest.approx(np.mean(predict(groups >= 0, X_test) != y_test), abs=1e-6)
    assert f.loo_error_rate == pytest.approx(np.average(left_out != y, weights=weights), abs=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_reliable_rates_are_those_of_real_classifiers_on_both_sides_of_the_peak(classes):
    X, y, X_test, y_test = datasets.fashion(200, 600)
    # The garments are told apart too well for a rate to be measured, so a class is the brighter of two pixels.
    y, y_test = (
        (rows[:, 15 * 28 + 9] > rows[:, 15 * 28 + 18]) + (classes - 2) * (signs > 0)
        for rows, signs in [(X, y), (X_test, y_test)]
    )
    problem = classification(X, y, X_test, y_test, fit_intercept=True)
    grid = {"n_components": [40, 100, 150, 270, 400, 800], "alpha": [1e-4, 0.1], "loo": True}
    f, real = problem.forecast(**grid), problem.simulate(**grid, trials=150)
    assert f.reliable[:3].any()
    assert f.reliable[3:].any()
    for name in RATES:
        off = np.abs(getattr(f, name) / getattr(real, name) - 1)[f.reliable]
        assert off.max() < 0.08
        assert np.median(off) < 0.02


@pytest.mark.parametrize("method", ENGINES)
@pytest.mark.parametrize("classes", [2, 3])
def test_limits(method, classes):
    X, y, X_test, y_test = labelled(40, classes)
    f = classification(X, y, X_test, y_test, fit_intercept=True, gamma=2).forecast(
        n_components=39, alpha=[0, 1e10, 1e300], method=method
    )
    assert f.test_error_rate[0] == pytest.approx(1 - 1 / classes, abs=0.05)  # infinite noise at the peak
    assert_allclose(f.test_error_rate[1:], np.mean(y_test != max(set(y), key=list(y).count)), atol=1e-6)
    assert rffcast.Problem(X, X[:, 0]).forecast(N=5, lam=1, method=method).loo_error_rate is None


def test_kept_slices_serve_a_later_call():
    problem = classification(*labelled(80, 3))
    problem.forecast(N=np.geomspace(4, 500, 20), lam=np.geomspace(1e-6, 10, 20), loo=True)
    later, expected = (problem.forecast(N=[20, 70], lam=0.01, method=method) for method in ("auto", "cholesky"))
    assert later.info.factorizations == 0
    assert_allclose(later.test_error_rate, expected.test_error_rate, atol=3e-4)
