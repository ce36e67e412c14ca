"""Dask's arrays and frames give the results of the same rows in memory."""

import os
import signal
from pathlib import Path

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import rffcast
from dask import delayed
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from problems import FEATURES, table
from rffcast import RFFRidge, RFFRidgeClassifier
from sklearn.base import clone

X, y, X_test, _ = table(600, p=4, targets=2)
X, y = X[np.argsort(X[:, 0])] + [5, 0, 0, -3], y[np.argsort(X[:, 0])]  # so that no block is like another
CHUNKS = (1, 0, 99, 100, 100, 300)
FRAME = pd.DataFrame(X, columns=list("abcd")).assign(y=y[:, 0], label=np.where(y[:, 0] > 0, "yes", "no"))


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_arrays_give_the_model_of_fit(features, fit_intercept, random):
    weights = random.uniform(0, 2, len(X)) * (np.arange(len(X)) // 100 != 1)
    model = RFFRidge(51, 0.01, features=features, fit_intercept=fit_intercept, random_state=0)
    rows = da.from_array(X, (CHUNKS, 3))
    found = clone(model).fit(rows, da.from_array(y, (250, 1)), weights)
    assert_allclose(found.coef_, model.fit(X, y, weights).coef_, atol=1e-8)
    assert found.predict(rows).shape == y.shape
    assert_allclose(found.predict(rows).compute(), model.predict(X), atol=1e-8)


@pytest.mark.parametrize("target", [lambda frame: frame.y, lambda frame: frame.y.repartition(npartitions=2), "numpy"])
def test_frames(target):
    frame, kept = dd.from_pandas(FRAME, npartitions=5).query("b > -0.5"), FRAME.query("b > -0.5")
    columns, model = list("abcd"), RFFRidge(50, random_state=0)
    found = clone(model).fit(frame[columns], kept.y.to_numpy() if target == "numpy" else target(frame))
    assert_array_equal(found.feature_names_in_, columns)
    assert_allclose(found.predict(frame[columns]), model.fit(kept[columns], kept.y).predict(kept[columns]), atol=1e-9)
    assert_allclose(found.score(frame[columns], frame.y), model.score(kept[columns], kept.y))
    with pytest.raises(ValueError, match="feature names should match"):
        found.predict(frame[columns[::-1]])


def test_parquet_files_whose_columns_dask_would_cut_differently(tmp_path):
    dd.from_pandas(FRAME, npartitions=12).to_parquet(tmp_path)
    frame, columns, model = dd.read_parquet(tmp_path), list("abcd"), RFFRidge(50, random_state=0)
    frame["found"] = clone(model).fit(frame[columns], frame.y).predict(frame[columns])
    assert_allclose(frame.found.compute(), model.fit(FRAME[columns], FRAME.y).predict(FRAME[columns]), atol=1e-9)


def test_a_classifier():
    frame, columns = dd.from_pandas(FRAME, npartitions=7), list("abcd")
    model = RFFRidgeClassifier(50, random_state=0, class_weight="balanced")
    found = clone(model).fit(frame[columns], frame.label)
    model.fit(FRAME[columns], FRAME.label)
    assert_allclose(found.predict_proba(frame[columns]), model.predict_proba(FRAME[columns]), atol=1e-6)
    assert_array_equal(found.predict(frame[columns]), model.predict(FRAME[columns]))
    assert found.score(frame[columns], frame.label) == model.score(FRAME[columns], FRAME.label)


def test_messages():
    rows = da.from_array(np.where(np.arange(600)[:, None] == 230, np.nan, X), (100, 4))
    with pytest.raises(ValueError, match="In block 2: X has NaN in row 30, column 0"):
        RFFRidge().fit(rows, y)
    with pytest.raises(ValueError, match="y has 599 rows, but must have the 600 of X"):
        RFFRidge().fit(rows, y[1:])


def test_few_rows_are_all_drawn():
    rows, grid = da.from_array(X, (CHUNKS, 4)), {"n_components": 64, "alpha": 0.1}
    assert_array_equal(
        rffcast.Problem(rows, y).forecast(**grid).loo_mse, rffcast.Problem(X, y).forecast(**grid).loo_mse
    )
    assert repr(rffcast.recommend(rows, y, max_components=128)) == repr(rffcast.recommend(X, y, max_components=128))


def block(number, rows, columns, death=None):
    """The noise grows from block to block. With `death`, a path, the first worker to come here is killed."""
    if death is not None and Path(death).exists():
        Path(death).unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    random = np.random.default_rng(number)
    values = np.zeros((rows, columns + 1))
    values[:, :3] = random.normal(size=(rows, 3))
    values[:, 3:] += 1  # so that the pages are really taken
    values[:, -1] = np.sin(values[:, 0]) + number / 50 * random.normal(size=rows)
    return values


def lazy(count, rows, columns, death=None):
    blocks = [delayed(block)(k, rows, columns, death if k == count // 2 else None) for k in range(count)]
    values = da.concatenate([da.from_delayed(part, (rows, columns + 1), float) for part in blocks])
    return values[:, :-1], values[:, -1]


def test_estimate_and_recommend_draw_from_all_blocks():
    rows, target = lazy(40, 5000, 3)
    grid = {"n_components": [64, 256], "lam": [1e-4, 1]}
    problem = rffcast.Problem(rows, target, fit_intercept=True)
    real = rffcast.Problem(rows.compute(), target.compute(), fit_intercept=True).simulate(**grid, trials=4)
    found = problem.estimate(**grid)
    assert_allclose(found.alpha, real.alpha)
    assert_allclose(found.mse, real.loo_mse, rtol=0.08)
    assert_allclose(rffcast.recommend(rows, target, max_components=128).expected_mse, real.loo_mse.min(), rtol=0.08)
    with pytest.raises(ValueError, match=r"sample of \d+ of the 200000 rows .* estimate"):
        problem.simulate(**grid)


def test_workers_with_less_memory_than_the_data_of_whom_one_is_killed(tmp_path):
    count, rows, columns, limit = 60, 12_500, 250, 600e6
    assert 8 * count * rows * columns > 2 * limit
    model, death = RFFRidge(32, gamma=0.3, random_state=0), tmp_path / "death"
    expected = clone(model)
    for number in range(count):
        values = block(number, rows, columns)
        expected.partial_fit(values[:, :-1], values[:, -1])

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(memory_limit=limit, local_directory=tmp_path, **options) as cluster, Client(cluster) as client:
        before = set(client.run(os.getpid).values())
        death.touch()
        data, target = lazy(count, rows, columns, death)
        assert_allclose(model.fit(data, target).coef_, expected.coef_, atol=1e-9)
        assert_allclose(model.predict(data)[-rows:], expected.predict(values[:, :-1]), atol=1e-9)
        assert len(before - set(client.run(os.getpid).values())) == 1  # and none died for lack of memory
