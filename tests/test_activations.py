"""relu, sign and erf: their features, their kernels, and the models made of them."""

import mpmath
import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose
from problems import ACTIVATIONS, ENGINES, assert_same, table
from rffcast import RFFRidge, datasets, reference
from scipy.special import erf

pytestmark = pytest.mark.parametrize("features", ACTIVATIONS)

SIGMA = {"relu": lambda theta: np.sqrt(2) * np.maximum(theta, 0), "sign": np.sign, "erf": erf}


def core_kernel(X, features):
    """At alpha = 1 and a huge N, δ is nil and the resolvent is (K + I)⁻¹/λ."""
    n = len(X)
    problem = rffcast.Problem(X, np.ones(n), features=features, center=False)
    N, lam = 1e18, 1e18 / n
    return np.linalg.inv(problem.resolvent(N=N, lam=lam) * lam) - np.eye(n)


def exact_kernel(X, features):
    mp = mpmath.mp.clone()
    mp.dps = 60
    x = np.vectorize(mp.mpf, otypes=[object])(X)
    covariance = x @ x.T + mp.mpf(1) / (X.shape[1] if features == "relu" else 1)
    variance = np.diag(covariance) + (0.5 if features == "erf" else 0)
    deviations = np.vectorize(mp.sqrt)(np.outer(variance, variance))
    angle = np.vectorize(lambda rho: mp.re(mp.acos(rho)))(covariance / deviations)
    if features != "relu":
        return (1 - 2 * angle / mp.pi).astype(float)
    J = np.vectorize(lambda a: mp.sin(a) + (mp.pi - a) * mp.cos(a))(angle)
    return (deviations * J / mp.pi / variance.mean()).astype(float)


@pytest.mark.parametrize("gamma", [1e-3, 2, 1e12])
def test_features_are_what_the_attributes_say(features, gamma):
    X, y, *_ = table(301, p=1)
    model = RFFRidge(333, gamma=gamma, features=features, random_state=0).fit(X + 5, y)
    assert_allclose(model.center_, X.mean() + 5)
    angles = (X + 5 - model.center_) @ model.frequencies_.T + model.phases_
    assert_allclose(np.sqrt(333) * model.feature_map(X + 5), SIGMA[features](angles), rtol=0, atol=4e-15)


@pytest.mark.parametrize("gamma", [0.02, 1.3, 500])
def test_the_kernel_is_the_mean_of_many_features_and_that_of_the_reference(features, gamma):
    X, y, *_ = table(20, p=3)
    x = np.sqrt(2 * gamma) * (X - X.mean(axis=0))
    expected = reference.activation_kernel(x, features)
    expected /= expected.diagonal().mean() if features == "relu" else 1
    assert_allclose(core_kernel(x, features), expected, atol=3e-8)  # the reference loses half its digits at x = x′

    D = 50_000
    Phi = RFFRidge(D, gamma=gamma, features=features, random_state=0).fit(X, y).feature_map(X)
    stderr = np.sqrt(np.maximum(Phi**2 @ Phi.T**2 - expected**2 / D, 0))
    assert (np.abs(Phi @ Phi.T - expected) <= 4.5 * stderr + 3e-8).all()


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1, 1e4, 1e12])
def test_kernels_keep_their_digits_at_close_opposite_and_parallel_points(features, scale, random):
    x = random.normal(size=(3, 4))
    near = [x + 10.0**-k * random.normal(size=x.shape) for k in (1, 4, 8, 13)]
    X = scale * np.vstack([x, *near, -near[2], 2 * x, np.zeros(4)])
    assert_allclose(core_kernel(X, features), exact_kernel(X, features), rtol=0, atol=5e-14)


@pytest.mark.parametrize("center", [True, False])
def test_forecasts_and_real_models_agree_on_the_centre(features, center):
    X, y, X_test, y_test = table(noise=0)
    arrays, point = (X + 3, y, X_test + 3, y_test), {"n_components": 20_000, "alpha": 0.3}
    problem = rffcast.Problem(*arrays, features=features, center=center)
    forecast = problem.forecast(**point).test_mse
    assert_allclose(forecast, problem.simulate(**point, trials=10).test_mse, rtol=0.02)
    other = rffcast.Problem(*arrays, features=features, center=not center).forecast(**point).test_mse
    assert abs(other / forecast - 1) > 0.1


def test_forecasts_match_real_models_on_both_sides_of_the_peak(features):
    problem = rffcast.Problem(*datasets.fashion(200, 200), gamma=1, features=features, fit_intercept=True)
    grid = {"n_components": [60, 600], "alpha": 0.05}
    forecast, real = problem.forecast(**grid), problem.simulate(**grid, trials=100)
    assert (np.abs(forecast.test_mse - real.test_mse) < 0.03 * real.test_mse + 2 * real.test_mse_stderr).all()


@pytest.mark.parametrize("method", ["simulate", *ENGINES])
def test_huge_rows_lose_the_bias_and_nothing_else(features, method):
    X, y, X_test, y_test = table()

    def run(scale):
        problem = rffcast.Problem(scale * X, y, scale * X_test, y_test, features=features, fit_intercept=True)
        grid = {"n_components": [20, 200], "alpha": [0, 1e-3, 10], "loo": True}
        return problem.simulate(**grid, trials=2) if method == "simulate" else problem.forecast(**grid, method=method)

    assert np.isfinite(run(1e90).test_mse).all()
    assert_same(run(1e90), run(1e12), names=["train_mse", "test_mse", "loo_mse"])


def test_recommend_finds_the_columns_that_matter_and_its_error_holds(features):
    random = np.random.default_rng(0)
    X = random.normal(size=(3600, 8)) + 10
    y = np.sin(1.5 * X[:, 0]) + np.abs(X[:, 1] - 10) + 0.2 * random.normal(size=len(X))
    r = rffcast.recommend(X[:600], y[:600], features=features, max_components=512)
    assert r.importance[:2].sum() > 0.95
    assert r.method == "forecast" or features == "sign"  # on few columns the forecast of signs is not borne out
    fresh = np.mean((r.to_estimator().fit(X[:600], y[:600]).predict(X[600:]) - y[600:]) ** 2)
    assert fresh < 2.5 * 0.2**2
    assert_allclose(r.expected_mse, fresh, rtol=0.25)


def test_the_check_sees_that_few_features_bend_among_rows_that_lie_close_together(features):
    problem = rffcast.Problem(*table(100, n_test=100), gamma=1e-8, features=features, fit_intercept=True)
    grid = {"n_components": [15, 200, 1000], "alpha": [1e-9, 1e-4, 1e-2, 1]}
    forecast, real = problem.forecast(**grid), problem.simulate(**grid, trials=40)
    off = np.abs(forecast.test_mse - real.test_mse) - 2 * real.test_mse_stderr
    assert forecast.reliable.any()
    assert (off < 0.1 * real.test_mse)[forecast.reliable].all()


def test_recommend_counts_in_what_a_wild_row_does_to_the_centre(features):
    X, y, X_test, y_test = table(300, p=4, n_test=1000)
    X[3, 1] = 99999
    r = rffcast.recommend(X, y, features=features, max_components=128)
    assert "move the centre" in " ".join(r.notes)
    assert np.mean((r.to_estimator().fit(X, y).predict(X_test) - y_test) ** 2) < 1.5 * r.expected_mse
