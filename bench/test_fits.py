"""Real models beside scikit-learn in single precision, and beside xGPR."""

import subprocess
import sys
from functools import partial

import dask.array
import data
import joblib
import numpy as np
import pandas as pd
import pytest
import rffcast
from peers import pipeline, xgpr
from scipy import sparse
from sklearn.linear_model import Ridge, RidgeClassifier
from timing import peak_bytes, seconds

SKLEARN = "`RBFSampler` + `Ridge`"
LARGE = {  # the data, its rows, alpha, and the least speed over scikit-learn's
    "52,000 MNIST images": ("mnist", 52_000, 0.1, 1.5),
    "100,000 flights": ("flights", 100_000, 1, 2),
    "319,000 flights": ("flights", None, 1, 3),
}


def floats(arrays):
    return [np.asarray(values, np.float32) for values in arrays]


def error_of(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


def pair(size, alpha=1.0):
    return rffcast.RFFRidge(size, alpha, random_state=0), pipeline(size, Ridge(alpha), "scale")


@pytest.mark.parametrize("what", LARGE)
def test_large(case, data_folder, what):
    name, rows, alpha, least = LARGE[what]
    X, y, *test = floats(data.large(data_folder, name))
    X, y, (ours, theirs), task = X[:rows], y[:rows], pair(4096, alpha), f"Fit 4,096 features to {what}"
    peak = peak_bytes(partial(theirs.fit, X, y))
    peer = seconds(partial(theirs.fit, X, y))
    time = min(case.time(partial(ours.fit, X, y)), seconds(partial(ours.fit, X, y), 3))
    case.versus(task, time, SKLEARN, peer, least=least)
    case.target(
        f"Peak memory of a fit to {what} ({case.peak / 1e9:.2f} GB), over theirs", case.peak / peak, "×", most=1
    )
    case.target("Its test error over theirs", error_of(ours, *test) / error_of(theirs, *test), "×", most=1.03)
    if rows is not None:
        case.versus(task, time, "xGPR", seconds(partial(xgpr, X, y.astype(float), 4096, alpha, ours.gamma_)))


def test_distance_from_exact(case, data_folder):
    shares = []
    for name in ("kin40k", "protein", "keggdirected", "flights", "mnist"):
        X, y, X_test, y_test = data.large(data_folder, name)
        for alpha in (1e-6, 1e-4, 1e-2, 1):
            fit = partial(rffcast.RFFRidge, 1536, alpha, random_state=0)
            auto, exact = (fit(solver=way).fit(X[:30_000], y[:30_000]).predict(X_test) for way in ("auto", "exact"))
            shares.append(np.linalg.norm(auto - exact) / np.linalg.norm(exact - y_test))
    case.time(partial(fit().fit, X[:100], y[:100]))
    case.target("`auto` from `exact` on fresh rows, in RMSEs, worst of 20", 100 * max(shares), "%", most=1)


@pytest.mark.parametrize(
    ("rows", "columns", "D"),
    [(1000, 10, 256), (5000, 784, 1024), (5000, 20, 4096), (4000, 20, 8192), (10**6, 16, 1024)],
)
def test_other_shapes(case, rows, columns, D):
    (X, y), (ours, theirs) = floats(data.gaussian(rows, columns)), pair(D)
    time, peer = case.time(partial(ours.fit, X, y)), seconds(partial(theirs.fit, X, y), 2)
    case.versus(f"Fit {D:,} features to {rows:,} × {columns}", time, SKLEARN, peer)


@pytest.mark.parametrize(("rows", "columns"), [(1, 8), (1, 784), (10**6, 8), (50_000, 784)])
def test_predict(case, rows, columns):
    X, y = floats(data.gaussian(max(rows, 500), columns))
    ours, theirs = (model.fit(X[:500], y[:500]) for model in pair(4096))
    batches = np.array_split(X[:rows], 1 + rows // 2000)  # all at once it is slower, and takes 16 GB
    time, peer = case.time(partial(ours.predict, X[:rows])), seconds(lambda: list(map(theirs.predict, batches)))
    case.versus(f"Predict {rows:,} × {columns} from 4,096 features", time, SKLEARN, peer, least=1)


def test_sparse(case):
    random, (ours, theirs) = np.random.default_rng(0), pair(1024)
    at = np.arange(20_000).repeat(20), random.integers(65_536, size=400_000)
    X, y = sparse.csr_array((np.ones(400_000, np.float32), at), (20_000, 65_536)), random.random(20_000, np.float32)
    time, peak = case.time(partial(ours.fit, X, y)), peak_bytes(partial(theirs.fit, X, y))
    case.versus("Fit 1,024 features to a sparse 20,000 × 65,536", time, SKLEARN, seconds(partial(theirs.fit, X, y)))
    case.target(f"Peak memory of the sparse fit ({case.peak / 1e9:.2f} GB), over theirs", case.peak / peak, "×", most=1)


def test_classifier(case):
    X, scores = floats(data.gaussian(60_000, 16, 10))
    y, ours, theirs = scores.argmax(axis=1), rffcast.RFFRidgeClassifier(2048), pipeline(2048, RidgeClassifier())
    time, peer = case.time(partial(ours.fit, X, y)), seconds(partial(theirs.fit, X, y))
    case.versus("Fit and calibrate 10 classes, 60,000 × 16, 2,048 features", time, "`RidgeClassifier`", peer)


def test_in_parts(case):
    """The peer has all the rows in memory: it has no other way."""
    (X, y), (ours, theirs) = floats(data.gaussian(400_000, 16)), pair(1024)

    def in_batches():
        model = rffcast.RFFRidge(1024, gamma=0.5)
        for start in range(0, len(X), 20_000):
            model.partial_fit(X[start : start + 20_000], y[start : start + 20_000])

    peer, blocks = seconds(partial(theirs.fit, X, y)), dask.array.from_array(X, (50_000, -1))
    case.versus("`partial_fit`, 20 batches of 20,000 × 16, 1,024 features", case.time(in_batches), SKLEARN, peer)
    case.versus("The same rows from Dask", seconds(partial(ours.fit, blocks, y)), SKLEARN, peer)


def test_command_line(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = data.gaussian(500_000, 10)
    frame, (ours, theirs) = pd.DataFrame(X.round(4)).add_prefix("x"), pair(2048)
    frame.to_csv("rows.csv", index=False)
    rffcast.save(ours.fit(frame[:500], y[:500]), "model.rffcast")
    joblib.dump(theirs.fit(X[:500], y[:500])[1:], "model.joblib")
    script = """
import joblib, numpy as np, pandas as pd
model, X = joblib.load("model.joblib"), pd.read_csv("rows.csv", dtype="float32").to_numpy()
predictions = np.concatenate([model.predict(rows) for rows in np.array_split(X, 250)])
pd.DataFrame({"prediction": predictions}).to_csv("out.csv", index=False)"""

    def run(*arguments):
        return partial(subprocess.run, [sys.executable, *arguments], capture_output=True, check=True)

    time = case.time(run("-m", "rffcast", "predict", "model.rffcast", "rows.csv", "--output", "out.csv"))
    case.versus(
        "`rffcast predict`, 500,000 × 10, 2,048 features", time, "pandas + the same", seconds(run("-c", script))
    )
