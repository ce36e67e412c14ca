"""Sparse rows give the results of dense ones, and neither they nor floats are copied into doubles."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import rffcast
from numpy.testing import assert_allclose
from problems import FEATURES, assert_same
from rffcast import RFFRidge
from scipy import sparse


def rows(n, p=30, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(1, 1, (n, p)) * (random.random((n, p)) < 0.15)
    X[3], X[5] = X[4], 0
    return X, np.sin(X.sum(axis=1) / 3) + 0.1 * random.normal(size=n)


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("gamma", ["scale", np.linspace(0, 0.1, 30), 0.02 * (np.eye(30) + 0.5)], ids=np.ndim)
@pytest.mark.parametrize("n_components", [33, 300])
def test_models_of_either_kind_predict_either_kind(features, gamma, n_components, random):
    (X, y), weights = rows(100), random.uniform(0, 2, 100)
    models = [RFFRidge(n_components, 0.1, gamma, features, random_state=0) for _ in range(2)]
    expected = models[0].fit(X, y, weights).predict(-X)
    models[1].fit(sparse.csc_array(X), y, weights)
    for model in models:
        assert_allclose(model.predict(sparse.csr_matrix(-X)), expected, atol=1e-10)
        assert_allclose(model.predict(-X), expected, atol=1e-10)


def test_stored_zeros_and_repeated_entries_are_read_as_scipy_reads_them():
    X, y = rows(60)
    halves = sparse.csr_array(X / 2)
    untidy = sparse.csr_array((halves.data.repeat(2), halves.indices.repeat(2), 2 * halves.indptr), X.shape)
    with_zeros = sparse.csr_array(X + (np.arange(60) == 4)[:, None] * 1e-300)
    with_zeros.data[with_zeros.data == 1e-300] = 0
    expected = rffcast.Problem(X, y, X[:9], y[:9]).forecast(N=20, lam=1e-3)
    for held in (untidy, with_zeros):
        problem = pickle.loads(pickle.dumps(rffcast.Problem(held, y, X[:9], y[:9])))
        found = problem.forecast(N=20, lam=1e-3)
        assert_same(found, expected)
        assert found.info.threshold == len(np.unique(X, axis=0))
    assert not untidy.has_canonical_format


def test_estimate_and_recommend():
    X, y = rows(1500)
    grid = {"n_components": [64, 4096], "alpha": [0.01, 1], "budget": 0}
    for found, expected in [
        [rffcast.Problem(held, y, gamma="scale").estimate(**grid).mse for held in (sparse.csr_array(X), X)],
        [rffcast.recommend(held, y, max_components=256).expected_mse for held in (sparse.csr_array(X), X)],
    ]:
        assert_allclose(found, expected, rtol=1e-6)


def test_a_bad_entry_is_named():
    X = sparse.csr_array(([1.0, np.nan], ([0, 2], [5, 700])), (3, 1000))
    with pytest.raises(ValueError, match="X has NaN in row 2, column 700"):
        rffcast.Problem(X, [1, 2, 3])


PEAK = """
import resource, warnings
import numpy as np, rffcast
from rffcast import RFFRidge
from scipy import sparse
warnings.simplefilter("ignore")
random = np.random.default_rng(0)
{}
y = random.normal(size=X.shape[0]) + X[:, :50].sum(axis=1)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
{}
print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000)
"""


def megabytes(data, calls):
    return float(
        subprocess.run([sys.executable, "-c", PEAK.format(data, calls)], capture_output=True, check=True).stdout
    )


@pytest.mark.parametrize("n", [1000, 8000])
def test_wide_rows_are_never_made_dense(n):
    data = f"""
at = np.arange({n}).repeat(20), (100_000 * random.random({20 * n}) ** 4).astype(int)
X = sparse.csr_array((np.ones({20 * n}), at), ({n}, 100_000))"""
    calls = """
RFFRidge(128).fit(X, y).partial_fit(X, y).predict(X)
problem = rffcast.Problem(X, y, gamma="scale")
problem.simulate(n_components=128, alpha=1, trials=1)
problem.estimate(n_components=128, alpha=1, trials=1, pilot_components=128)
rffcast.recommend(X, y, max_components=128, max_seconds=1)"""
    assert megabytes(data, calls) < 500  # 1,000 dense rows take 800


def test_a_forecast_asks_for_its_memory_first():
    X = sparse.eye_array(20_000, 10**7, format="csr")
    with pytest.raises(MemoryError, match=r"a forecast on 20000 distinct rows needs .* GB"):
        rffcast.Problem(X, np.arange(20_000)).forecast(N=10, lam=1)


def test_floats_are_not_copied():
    data = "X = random.random((50_000, 1000), np.float32)"
    assert megabytes(data, "RFFRidge(64).fit(X, y).predict(X)") < 100  # X takes 200
