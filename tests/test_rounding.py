"""Near-singular and degenerate problems give the right value, a NaN with its reason, or a clear error."""

import re

import mpmath
import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose
from problems import ENGINES, FEATURES, assert_same, table
from rffcast import RFFRidge, reference


def high_precision(X, y, X_test, y_test, N, lam):
    """Theorems 2 and 3 as printed, in 60 digits. Newton's method on log δ needs Ω⁻¹ anyway."""
    mp = mpmath.mp.clone()
    mp.dps = 60
    exact = np.vectorize(mp.mpf, otypes=[object])
    X, y, X_test, y_test, N, lam, n = *map(exact, (X, y, X_test, y_test)), mp.mpf(N), mp.mpf(lam), len(X)

    def kernels(A, B):
        envelope = np.vectorize(mp.exp)(-((A * A).sum(axis=1)[:, None] + (B * B).sum(axis=1)) / 2)
        return np.array([envelope * np.vectorize(function)(A @ B.T) for function in (mp.cosh, mp.sinh)])

    def inverse(A):
        return np.array((mp.matrix(A.tolist()) ** -1).tolist())

    K, K_hat, delta = kernels(X, X), kernels(X_test, X), exact(np.full(2, 1 / float(lam)))
    for _ in range(100):
        Q = inverse(N / n * (K[0] / (1 + delta[0]) + K[1] / (1 + delta[1])) + lam * exact(np.eye(n)))
        QK = [Q @ K[0], Q @ K[1]]
        Omega = inverse(np.eye(2) - np.array([[(a * b.T).sum() for b in QK] for a in QK]) / (1 + delta) ** 2 * N / n**2)
        step = Omega @ (np.array([np.trace(a) for a in QK]) / n - delta)  # (9) is concave, so this falls to the root
        if max(abs(step / delta)) < 1e-12:
            break
        delta = delta + step
    else:
        pytest.fail("the high-precision fixed point did not converge")
    a, Z = Q @ y, N / n * (K_hat[0] / (1 + delta[0]) + K_hat[1] / (1 + delta[1])) @ Q
    c = Omega @ np.array([a @ k @ a for k in K]) / (1 + delta) ** 2
    train = lam**2 / n * (a @ a + N / n**2 * np.array([(qk * Q).sum() for qk in QK]) @ c)
    theta = [
        np.trace(own) - 2 * (Z * cross).sum() + (Z @ k * Z).sum()
        for k, cross, own in zip(K, K_hat, kernels(X_test, X_test), strict=True)
    ]
    return float(train), float((((Z @ y - y_test) ** 2).sum() + N / n**2 * np.array(theta) @ c) / len(y_test))


def near_singular(kind, seed):
    X, y, X_test, y_test = table(
        12, p={"line": 1, "plane": 2}.get(kind, 4), n_test=4, seed=seed, noise=0.2 * (seed % 2)
    )
    if kind == "close":
        X[6:] = X[:6] + 10.0 ** -(5 + seed) * X[6:]
    if kind == "pairs":
        X[6:] = -X[:6]
    scale = {"wide": 0.01, "plane": 0.2, "pairs": 0.03}.get(kind, 1)
    return scale * X, y, scale * X_test, y_test


def test_no_bad_point_passes_and_most_good_ones_do():
    passed = []
    for seed, kind in enumerate(["line", "plane", "close", "wide", "pairs", "line"]):
        arrays = near_singular(kind, seed)
        for N, lam in [(3, 1e-14), (6, 1e-11), (6, 1e-16), (40, 1e-9), (40, 1e-12), (40, 1e-15)]:
            expected = high_precision(*arrays, N, lam)
            for method in ENGINES:
                f = rffcast.Problem(*arrays, center=False).forecast(N=N, lam=lam, method=method)
                assert np.isnan(f.test_mse) == (f.numerical_error > 1e-3)
                passed.append(np.isfinite(f.test_mse))
                if passed[-1]:
                    tolerance = max(2e-6, f.numerical_error)
                    assert_allclose([f.train_mse, f.test_mse], expected, rtol=tolerance, atol=1e-8 * tolerance)
    assert 0.5 < np.mean(passed) < 1


@pytest.mark.parametrize("method", ["simulate", *ENGINES])
def test_a_fine_grid_without_penalty_is_nan_and_the_named_penalty_works(method):
    X = np.linspace(-1, 1, 200)[:, None]
    problem = rffcast.Problem(X, np.sin(3 * X), X[1:] - 0.003, np.sin(3 * X[1:]))

    def run(**penalty):
        return (
            problem.simulate(N=150, trials=2, **penalty)
            if method == "simulate"
            else problem.forecast(N=150, method=method, **penalty)
        )

    with pytest.warns(rffcast.AccuracyWarning, match="singular") as caught:
        errors = run(lam=[0, 1e-12, 1]).test_mse
    assert len(caught) == 1
    assert np.isnan(errors[0])
    assert np.isfinite(errors[2])
    for name, value in re.findall(r"(alpha|lam)=([\d.e+-]+\d)", str(caught[0].message)):
        assert np.isfinite(run(**{name: float(value)}).test_mse)


@pytest.mark.parametrize("method", ENGINES)
def test_rows_in_opposite_pairs(method):
    X, y, X_test, y_test = table(20, p=12)
    arrays = np.vstack([X, -X]), np.r_[y, y[::-1]], X_test, y_test
    f = rffcast.Problem(*arrays).forecast(N=[8, 60, 20], lam=[1e-2, 1e-13, 0], method=method)
    assert_allclose(
        f.test_mse[:, 0], [reference.forecast(*arrays, N=N, lam=1e-2)["test_mse"] for N in (8, 60, 20)], rtol=1e-5
    )
    assert_allclose(f.test_mse[:2, 2], f.test_mse[:2, 1], rtol=1e-5)
    assert not np.isfinite(f.test_mse[2, 2])


@pytest.mark.parametrize("method", ENGINES)
def test_rows_that_differ_by_1e_9_act_as_repeats_or_are_nan(method):
    X, y, X_test, y_test = table(40)
    X[20:] = X[:20]
    grid = {"N": [5, 100], "lam": [1e-3, 0], "method": method}
    merged = rffcast.Problem(X, y, X_test, y_test).forecast(**grid)
    X[20:] += 1e-9
    close = rffcast.Problem(X, y, X_test, y_test).forecast(**grid)
    assert_allclose(close.test_mse.ravel()[:3], merged.test_mse.ravel()[:3], rtol=1e-5)
    assert np.isnan(close.test_mse[1, 1])


@pytest.mark.parametrize("method", ENGINES)
@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("n", [1, 10])
def test_one_row_or_constant_rows(method, features, n):
    _, y, X_test, y_test = table(n)
    X, grid = np.full((n, 6), 0.1), {"N": [2, 50], "lam": [0, 0.1]}
    problem = rffcast.Problem(X, y, X_test, y_test, gamma="scale", features=features, fit_intercept=True)
    for result in (problem.forecast(**grid, method=method), problem.simulate(**grid, trials=2)):
        assert_allclose(result.train_mse, y.var(), atol=1e-15)
        assert_allclose(result.test_mse, np.mean((y_test - y.mean()) ** 2))
    assert_allclose(RFFRidge(alpha=0, features=features).fit(X, y).predict(X_test), y.mean())
    f = rffcast.Problem(X, y, X_test, y_test, features=features).forecast(N=5, lam=0.1, method=method)
    assert_allclose(
        f.test_mse, reference.forecast(X, y, X_test, y_test, N=5, lam=0.1, features=features)["test_mse"], rtol=1e-5
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_engines_agree_within_their_estimates_on_awkward_problems(seed):
    """A wide kernel with an outlier spreads r over a range that no slices can cover; repeats flatten the peak."""
    X, y, X_test, y_test = table(12, p=50, n_test=5, seed=seed)
    X[0] *= 100
    X[6 + 6 * (seed % 2) :] = X[: 6 - 6 * (seed % 2)]
    options = {"gamma": 1e-5 if seed % 2 else 0.2, "fit_intercept": seed % 4 > 0, "center": False}
    grid = {"N": [1, 3, 5.5, 6, 12, np.inf], "alpha": [0, 1e-30, 1e-10, 1e-2, 1e30], "loo": True}
    a, b = (rffcast.Problem(X, y, X_test, y_test, **options).forecast(**grid, method=method) for method in ENGINES)
    finite = np.isfinite(a.test_mse + a.loo_mse)
    assert finite.mean() > 0.6
    tolerance = (3e-6 + a.numerical_error + b.numerical_error)[finite]
    for name in ("train_mse", "test_mse", "loo_mse"):
        u, v = getattr(a, name)[finite], getattr(b, name)[finite]
        assert (np.abs(u - v) <= tolerance * (u + 1e-8)).all()


def test_constant_rows_and_constant_targets_can_be_recommended_for():
    X, y, *_ = table(30)
    assert_allclose(rffcast.recommend(np.ones_like(X), y).expected_mse, y.var() * (30 / 29) ** 2)
    assert rffcast.recommend(X, np.full(30, 0.1)).expected_mse == 0


@pytest.mark.parametrize("method", ENGINES)
def test_constant_targets(method):
    X, _, X_test, _ = table()
    f = rffcast.Problem(X, [0.1] * 60, X_test, [0.1] * 25, fit_intercept=True).forecast(
        N=[5, 29.5, 90], lam=[0, 1], method=method
    )
    assert (f.train_mse == 0).all()
    assert (f.test_mse == 0).all()


@pytest.mark.parametrize("method", ENGINES)
def test_extreme_bandwidths(method):
    X, y, X_test, y_test = table()
    wide = rffcast.Problem(X, y, X_test, y_test, gamma=1e-12)
    constant = y.sum() / (60 + 1)  # the kernel is all ones
    for result in (wide.forecast(N=1e6, alpha=1, method=method), wide.simulate(N=20, alpha=1, trials=2)):
        assert_allclose(result.test_mse, np.mean((y_test - constant) ** 2), rtol=1e-5)
    narrow = rffcast.Problem(X, y, X_test, y_test, gamma=1e12).forecast(N=90, lam=0, method=method)
    assert_allclose(narrow.test_mse, np.mean(y_test**2) + (y @ y) / (180 - 60), rtol=1e-5)  # the kernel is the identity


@pytest.mark.parametrize("method", ENGINES)
def test_extreme_penalties(method):
    X, y, X_test, y_test = table(p=20)
    problem = rffcast.Problem(X, y, X_test, y_test)
    for run in (
        lambda lam: problem.forecast(N=[9, 90], lam=lam, method=method),
        lambda lam: problem.simulate(N=[9, 90], lam=lam, trials=2),
    ):
        assert_same(run(1e-300), run(0), names=["train_mse", "test_mse"])
        assert_allclose(run(1e300).train_mse, np.mean(y**2))
        assert_allclose(run(1e300).test_mse, np.mean(y_test**2))
    assert_allclose(RFFRidge(alpha=1e300).fit(X, y).predict(X_test), y.mean())


@pytest.mark.parametrize("method", ENGINES)
def test_exactly_at_the_threshold(method):
    f = rffcast.Problem(*table(p=20)).forecast(N=30, lam=[0, 1e-300, 1e-100], method=method)
    assert (f.test_mse[0], f.train_mse[0], f.det_omega_inv[0]) == (np.inf, 0, 0)
    assert_allclose(f.test_mse[1] / f.test_mse[2], 1e100, rtol=1e-5)  # the peak grows like 1/√λ
    assert not f.reliable.any()
