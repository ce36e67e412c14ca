"""The spectral engine against the Cholesky engine, the choice between them, and what a Problem keeps."""

import numpy as np
import pytest
import rffcast
from problems import ENGINES, FEATURES, assert_same, table
from rffcast import datasets, reference

DATA = {"images": datasets.fashion(120, 60), "table": table(120, p=8, n_test=60)}
GRID = {"N": [4, 20, 50, 60, 70, 200, 1000], "lam": [1e-5, 1e-3, 0.1, 100]}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("gamma", [0.05, 0.5, 5])
def test_spectral_meets_every_rtol(name, gamma):
    def forecast(**options):
        return rffcast.Problem(*DATA[name], gamma=gamma).forecast(**GRID, loo=True, check=False, **options)

    exact = forecast(method="cholesky", rtol=1e-12)
    for rtol in 10.0 ** -np.arange(2, 10):
        found = forecast(method="spectral", rtol=rtol)
        assert_same(found, exact, rtol=rtol, atol=1e-8 * rtol)
        assert found.info.cholesky_points == 0 or rtol < 1e-6


@pytest.mark.parametrize("rtol", [1e-2, 1e-4, 1e-6, 1e-9])
def test_cholesky_meets_rtol_with_its_rough_steps(rtol):
    problem = rffcast.Problem(*datasets.fashion(400, 50))
    grid = {"N": [20, 200, 900], "lam": [1e-7, 0.1], "method": "cholesky", "check": False}
    assert_same(problem.forecast(**grid, rtol=rtol), problem.forecast(**grid, rtol=1e-12), rtol=rtol, atol=0)


@pytest.mark.parametrize("features", FEATURES)
def test_both_engines_on_an_order_that_the_blas_shares_among_its_threads(features):
    arrays, point = table(920, p=30, n_test=40), {"N": 300, "lam": 0.3}
    expected = reference.forecast(*arrays, **point, features=features, rtol=1e-8)
    for method in ENGINES:
        found = rffcast.Problem(*arrays, features=features).forecast(**point, method=method, loo=True)
        assert found.info.engine == method
        for name in ("train_mse", "test_mse", "loo_mse", "det_omega_inv"):
            assert getattr(found, name) == pytest.approx(expected[name], rel=1e-6)


@pytest.mark.parametrize("features", ["cos_sin", "random_phase"])
@pytest.mark.parametrize(("columns", "noise"), [(8, 0.2), (2, 0)], ids=["compressed", "too singular to compress"])
def test_many_test_rows_and_many_targets(features, columns, noise):
    X, y, X_test, y_test = table(90, columns, n_test=1500, targets=30, noise=noise)
    X_test[::100] = X[:15]
    problem = rffcast.Problem(X, y, X_test, y_test, features=features, fit_intercept=True)
    grid = {"N": [10, 45, 300], "alpha": [1e-5, 1e-2, 10], "check": False}
    found = problem.forecast(**grid, method="spectral")
    assert found.info.cholesky_points == 0
    assert_same(found, problem.forecast(**grid, method="cholesky", rtol=1e-10), rtol=1e-6, atol=1e-14)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
@pytest.mark.parametrize("rtol", [1e-3, 1e-6, 1e-8])
def test_many_targets_take_single_precision_only_where_rtol_allows(scale, rtol):
    X, y, X_test, y_test = table(100, 20, n_test=150, targets=60)
    problem = rffcast.Problem(X, scale * y, X_test, scale * y_test)
    grid = {"N": [10, 45, 300], "alpha": [1e-4, 1], "check": False}
    found = problem.forecast(**grid, method="spectral", rtol=rtol)
    assert_same(found, problem.forecast(**grid, method="cholesky", rtol=1e-11), rtol=rtol, atol=0)


def test_more_targets_than_a_slice_keeps():
    problem, grid = rffcast.Problem(*table(30, n_test=70, targets=520)), {"N": [8, 40], "lam": 0.01, "loo": True}
    assert_same(*(problem.forecast(**grid, method=method) for method in ENGINES))


def test_another_kernel_gives_what_a_new_problem_gives():
    problem = rffcast.Problem(*DATA["table"], fit_intercept=True, center=False)
    for change in ({"gamma": 2}, {"features": "random_phase"}, {"gamma": "scale"}):
        new = rffcast.Problem(*DATA["table"], fit_intercept=True, center=False, **change)
        assert_same(problem.with_kernel(**change).forecast(**GRID), new.forecast(**GRID), rtol=0, atol=0)
    assert problem.gamma == 0.5


def test_auto_takes_cholesky_for_a_point_and_spectral_for_a_plane():
    problem = rffcast.Problem(*DATA["images"])
    assert problem.forecast(N=30, lam=0.1).info.engine == "cholesky"
    plane = problem.forecast(N=np.geomspace(4, 1000, 40), lam=np.geomspace(1e-7, 100, 40)).info
    assert (plane.engine, plane.cholesky_points) == ("spectral", 0)
    assert plane.factorizations <= 10


def test_a_later_call_reuses_the_slices():
    problem = rffcast.Problem(*DATA["images"])
    problem.forecast(N=np.geomspace(4, 1000, 20), lam=np.geomspace(1e-7, 100, 20))
    later = problem.forecast(N=[33, 90], lam=0.02)
    assert later.info.factorizations == 0
    assert_same(later, problem.forecast(N=[33, 90], lam=0.02, method="cholesky"))


def test_a_later_call_that_needs_more_gets_it():
    problem = rffcast.Problem(*DATA["table"])
    problem.forecast(N=[30, 40], lam=1, method="spectral", check=False)
    for options in ({"lam": 1, "loo": True}, {"lam": [1e-6, 1e6]}, {"lam": 1, "rtol": 1e-9}):
        found, expected = (
            problem.forecast(N=[30, 200], method=method, **options) for method in ("spectral", "cholesky")
        )
        assert_same(found, expected, rtol=2 * options.get("rtol", 1e-6), atol=0)  # each is within rtol
        assert np.isfinite(found.drift).all()


def test_points_beyond_the_slices_go_to_cholesky():
    f = rffcast.Problem(*DATA["table"]).forecast(N=30, lam=[1, 1e200], method="spectral")
    assert f.info.cholesky_points == 1
    assert np.isfinite(f.test_mse).all()
