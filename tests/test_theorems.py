"""The core against values in 100-digit arithmetic, the NumPy reference, and the paper's own claims."""

import json
from pathlib import Path

import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose
from problems import ENGINES, FEATURES, table
from rffcast import datasets, reference
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())


def assert_golden(point, found):
    for name, value in point.items():
        floor = 1e-13 if name.startswith("test") else 1e-17 if value == 0 else 0
        assert abs(found(name) - value) <= max(1e-5 * abs(value), floor), (name, point["N"], point["lam"])


@pytest.mark.parametrize("method", ENGINES)
@pytest.mark.parametrize("case", GOLDEN, ids=lambda case: case["name"])
def test_golden_points_alone_and_on_a_grid(case, method):
    def forecast(**axes):
        return rffcast.Problem(case["X"], case["y"], case["X_test"], case["y_test"], center=False).forecast(
            **axes, method=method
        )

    sizes, penalties = (sorted({point[name] for point in case["points"]}) for name in ("N", "lam"))
    grid = forecast(N=sizes, lam=penalties)
    for point in case["points"]:
        alone = forecast(N=point["N"], lam=point["lam"])
        assert alone.info.cholesky_points == (method == "cholesky")
        assert_golden(point, lambda name, alone=alone: getattr(alone, name))
        at = sizes.index(point["N"]), penalties.index(point["lam"])
        assert_golden(point, lambda name, at=at: getattr(grid, name)[at])


@pytest.mark.parametrize("n", [30, 230, 350])  # each takes other paths through the Cholesky engine
@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_every_variant_agrees_with_the_reference(n, features, fit_intercept, random):
    X, y, X_test, y_test = table(n, targets=2, seed=n)
    X[3] = X[5] = X[9]
    X_test[0] = X[1]
    options = {
        "gamma": 0.8,
        "features": features,
        "fit_intercept": fit_intercept,
        "sample_weight": random.uniform(0.2, 3, n),
    }
    point = {"N": 0.4 * n, "lam": 0.02}
    expected = reference.forecast(X, y, X_test, y_test, **point, **options)
    problem = rffcast.Problem(X, y, X_test, y_test, **options)
    assert_allclose(problem.resolvent(**point), expected.pop("resolvent"), atol=1e-7)
    pointwise = problem.pointwise(**point)
    assert_allclose(pointwise.mean, expected.pop("mean"), atol=1e-8)
    assert_allclose(pointwise.variance.mean(), expected["test_variance"], rtol=1e-7)
    for method in ENGINES:
        found = problem.forecast(**point, method=method, loo=True)
        for name, value in expected.items():
            assert_allclose(getattr(found, name), value, rtol=2e-6, err_msg=f"{name} by {method}")


def test_kernels_are_equation_8(random):
    X, X2 = random.normal(size=(300, 5)), random.normal(size=(70, 5))
    assert_allclose(rffcast.kernels(X, X2), reference.kernels(X, X2), rtol=1e-12, atol=1e-16)
    assert_allclose(sum(rffcast.kernels(X, gamma=0.3)), rbf_kernel(X, gamma=0.3), atol=1e-14)
    assert_allclose(rffcast.kernels(1e-9 * abs(X))[1], 1e-18 * abs(X) @ abs(X).T, rtol=1e-12)


def test_kernels_of_close_pairs_far_from_the_origin(random):
    offsets = random.integers(-8, 8, (20, 3)) / 8
    K_cos, K_sin = rffcast.kernels(2.0**30 + offsets, -(2.0**30) - offsets)
    assert_allclose(K_cos, rbf_kernel(offsets, gamma=0.5) / 2, rtol=1e-13)
    assert_allclose(K_sin, -K_cos)


def test_delta_and_training_error_are_monotone():
    f = rffcast.Problem(*table()).forecast(N=[4, 15, 30, 31, 100, 1000], lam=np.geomspace(1e-6, 10, 8))
    for delta in (f.delta_cos, f.delta_sin):
        assert (np.diff(delta, axis=0) < 0).all()
        assert (np.diff(delta, axis=1) < 0).all()
    assert (np.diff(f.train_mse, axis=0) < 0).all()
    assert (np.diff(f.train_mse, axis=1) > 0).all()


@pytest.mark.parametrize("method", ENGINES)
def test_testing_on_the_training_set_gives_the_training_error(method):
    X, y, *_ = table(p=20)
    f = rffcast.Problem(X, y, X, y).forecast(N=[10, 30, 90], lam=[0, 1e-9, 1e-3, 10], method=method)
    assert_allclose(f.test_mse, f.train_mse, rtol=1e-5, atol=1e-15)


@pytest.mark.parametrize("method", ENGINES)
def test_infinitely_many_features_are_kernel_ridge_regression(method):
    X, y, X_test, y_test = table()
    f = rffcast.Problem(X, y, X_test, y_test, gamma=0.7).forecast(N=[1e12, np.inf], alpha=0.1, method=method)
    model = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.7).fit(X, y)
    assert_allclose(f.train_mse, np.mean((model.predict(X) - y) ** 2), rtol=1e-6)
    assert_allclose(f.test_mse, np.mean((model.predict(X_test) - y_test) ** 2), rtol=1e-6)
    assert f.test_variance[1] == 0
    assert f.reliable[1]


def test_forecast_matches_models_trained_in_numpy_on_both_sides_of_the_threshold(random):
    X, y, X_test, y_test = datasets.fashion(256, 256)
    for N in (48, 400):
        errors = []
        for _ in range(40):
            W = random.normal(size=(784, N))
            S, S_test = (np.hstack([np.cos(rows @ W), np.sin(rows @ W)]) for rows in (X, X_test))
            beta = S.T @ np.linalg.solve(S @ S.T + 256 * 0.02 * np.eye(256), y)
            errors.append([np.mean((S @ beta - y) ** 2), np.mean((S_test @ beta - y_test) ** 2)])
        f = rffcast.Problem(X, y, X_test, y_test).forecast(N=N, lam=0.02)
        assert_allclose([f.train_mse, f.test_mse], np.mean(errors, axis=0), rtol=0.06)


def test_pointwise_variance_is_that_of_trained_models():
    X, y, X_test, y_test = datasets.fashion(150, 20)
    expected = rffcast.Problem(X, y, X_test, y_test).pointwise(n_components=400, alpha=0.05)
    models = (rffcast.RFFRidge(400, 0.05, 0.5, fit_intercept=False, random_state=seed) for seed in range(1000))
    predictions = np.array([model.fit(X, y).predict(X_test) for model in models])
    assert_allclose(predictions.mean(axis=0), expected.mean, atol=0.04)
    assert_allclose(predictions.var(axis=0), expected.variance, rtol=0.3)
