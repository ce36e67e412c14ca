"""Whole grids of forecasts, from raw arrays. A missed target fails its case."""

import data
import error_rates
import numpy as np
import pandas as pd
import pytest
import rffcast
from peers import pipeline
from sklearn.linear_model import RidgeCV
from timing import gemm, peak_bytes, seconds


def plane(arrays, count=100, rtol=1e-6, check=False, **options):
    n = len(arrays[0])
    grid = {"N": np.geomspace(n / 32, 8 * n, count), "lam": np.geomspace(1e-7, 100, count)}
    return lambda: rffcast.Problem(*arrays, **options).forecast(**grid, rtol=rtol, check=check)


def test_plane(case):
    arrays, G = data.problem(2048), gemm(2048)
    ours = case.time(plane(arrays))
    case.target("A 100 × 100 plane at n = 2048", ours / G, " G", most=25)
    case.target("At rtol = 1e-3", seconds(plane(arrays, rtol=1e-3), 2) / G, " G", most=13)
    case.target("At a tenth of the paper's gamma", seconds(plane(arrays, gamma=0.05), 3) / G, " G", most=40)
    case.target(
        "Its peak memory, with the check", peak_bytes(plane(arrays, check=True)) / (8 * 2048**2), " n²", most=12
    )
    for what, run, most in [
        ("With the check", plane(arrays, check=True), 1.25),
        ("300 × 300", plane(arrays, 300), 1.2),
        ("Leave-one-out in place of a test set", plane(arrays[:2]), 1.5),
    ]:
        case.target(what, seconds(run, 3) / ours, "×", most=most)


def test_large_plane(case):
    case.target("A plane at n = 4096", case.time(plane(data.problem(4096)), once=True) / gemm(4096), " G", most=28)


def test_error_rates(case):
    X, y, X_test, y_test = arrays = data.problem(2048)
    plain = case.time(plane(arrays))
    for classes, most in [(2, 1.3), (10, 2)]:
        # Each of the two garments is cut by brightness into as many classes as it takes.
        edges = np.quantile(X.sum(axis=1), np.arange(2, classes, 2) / classes)
        labels, test_labels = (4 * np.digitize(A.sum(axis=1), edges) + b for A, b in [(X, y), (X_test, y_test)])
        run = plane((X, labels, X_test, test_labels), task="classification")
        case.target(f"A plane with the error rates of {classes} classes", seconds(run, 3) / plain, "×", most=most)


def test_error_rates_on_real_data(case, data_folder):
    """One problem from each data set; error_rates.py is the whole study."""
    frames = []
    case.time(
        lambda: frames.extend(
            frame for seed in range(1000, 1004) for frame in error_rates.one_problem(data_folder, seed, 40)
        ),
        once=True,
    )
    points = pd.concat(frames).query("reliable")
    off = 100 * (points.forecast / points.real - 1).abs()
    case.target("Reliable error rates against real classifiers, median", off.median(), "%", most=2)
    case.target("The worst", off.max(), "%", most=8)


@pytest.mark.parametrize(("what", "n_test", "targets"), [("100,000 test rows", 100_000, 1), ("100 targets", 1000, 100)])
def test_against_real_fits(case, what, n_test, targets):
    X, y = data.gaussian(1000 + n_test, 20, targets)
    arrays = X[:1000], y[:1000], X[1000:], y[1000:]
    sizes, alphas = np.geomspace(125, 2000, 8).round().astype(int), np.geomspace(1e-4, 10, 25)
    ours = case.time(
        lambda: rffcast.Problem(*arrays, fit_intercept=True).forecast(n_components=sizes, alpha=alphas, check=False)
    )
    peer = seconds(lambda: [pipeline(size, RidgeCV(alphas)).fit(*arrays[:2]).predict(arrays[2]) for size in sizes], 3)
    case.versus(f"Errors of 8 sizes × 25 penalties, {what}", ours, "`RBFSampler` + `RidgeCV`", peer, least=3)
