"""The speed and memory that rffcast holds itself to. A missed target fails its case."""

import subprocess
import sys
from functools import partial

import data
import numpy as np
import pandas as pd
import pytest
import rffcast
from peers import pipeline
from sklearn.linear_model import Ridge, RidgeCV
from threadpoolctl import threadpool_limits
from timing import duration, gemm, seconds


def forecast(arrays, features="cos_sin", check=False, **options):
    return lambda: rffcast.Problem(*arrays, features=features).forecast(check=check, **options)


@pytest.mark.parametrize(("n", "median", "worst"), [(2048, 8, 11), (512, 20, 20)])
def test_points(case, n, median, worst):
    arrays, G = data.problem(n), gemm(n)
    points = [forecast(arrays, N=N, lam=lam) for N in (n / 32, n / 4, n / 2, n, 8 * n) for lam in (1e-7, 1e-3, 1)]
    ours, costs = case.time(points[4]), [seconds(point, 0.6) / G for point in points]
    case.target(f"A point at n = {n}, median of 15", np.median(costs), " G", most=median)
    case.target(f"A point at n = {n}, worst of 15", max(costs), " G", most=worst)
    if n < 2048:
        return
    case.target("Its peak memory", case.peak / (8 * n * n), " n²", most=8)
    case.target("With the check", seconds(forecast(arrays, N=n / 4, lam=1e-3, check=True), 2) / ours, "×", most=1.25)
    with threadpool_limits(1):
        scaling = seconds(points[4], 3) / ours / (gemm(n) / G)
    case.target("Its gain from all cores, over GEMM's", scaling, "×", least=0.85)


def test_choice_of_engine(case):
    ratios = []
    for n, p, features in [
        (256, 784, "cos_sin"),
        (1024, 784, "cos_sin"),
        (1024, 8, "cos_sin"),
        (1024, 784, "random_phase"),
    ]:
        for count in (1, 2, 3, 4, 6, 9, 14):
            run = partial(forecast, data.problem(n, p), features, N=n / 3, lam=np.geomspace(1e-4, 1, count))
            times = {method: seconds(run(method=method), 0.5) for method in ("auto", "cholesky", "spectral")}
            ratios.append(times["auto"] / min(times["cholesky"], times["spectral"]))
    case.time(run())
    case.target("`auto` over the better engine, worst of 28 grids", max(ratios), "×", most=1.25)


def test_small_point(case):
    X, y, X_test, _ = arrays = data.problem(64)
    peer = seconds(lambda: pipeline(64, Ridge()).fit(X, y).predict(X_test))
    case.target(
        "A point at n = 64, over one scikit-learn fit", case.time(forecast(arrays, N=32, lam=1e-3)) / peer, "×", most=1
    )


def test_simulate(case):
    X, y, X_test, _ = arrays = data.problem(1024)
    sizes, alphas = np.geomspace(128, 4096, 8).round().astype(int), np.geomspace(1e-4, 100, 25)
    peer = seconds(lambda: [pipeline(size, RidgeCV(alphas)).fit(X, y).predict(X_test) for size in sizes], 3)

    def run(**options):
        problem = rffcast.Problem(*arrays, features="random_phase", fit_intercept=True)
        problem.simulate(n_components=sizes, alpha=alphas, **options)

    what = "`simulate`, 8 sizes × 25 penalties, 1,024 images"
    case.versus(f"{what}, each of 4 trials", case.time(lambda: run(trials=4)) / 4, "`RidgeCV`", peer, least=4)
    alone = peer / seconds(lambda: run(trials=1, loo=True))
    case.target("One such trial alone, with leave-one-out: speed over `RidgeCV`", alone, "×", least=4)


def test_simulate_on_many_rows(case):
    (X, y), alphas = data.gaussian(20_000, 20), np.geomspace(1e-4, 100, 25)
    ours = case.time(lambda: rffcast.Problem(X, y).simulate(n_components=2048, alpha=alphas, trials=1))
    peer = seconds(lambda: pipeline(2048, RidgeCV(alphas)).fit(X, y))
    case.versus("Leave-one-out at 25 penalties, 20,000 × 20, 2,048 features", ours, "`RidgeCV`", peer)


def test_fit_on_a_million_rows(case):
    X, y = data.gaussian(10**6, 16)
    time = case.time(lambda: rffcast.RFFRidge(random_state=0).fit(X, y), once=True)
    case.target(
        f"A million rows of 16 columns ({duration(time)}), X included", (X.nbytes + case.peak) / 1e9, " GB", most=1
    )


def test_command_line(case, tmp_path):
    X, y = data.gaussian(20_000, 10)
    pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(tmp_path / "table.csv", index=False)

    def run(*arguments):
        return lambda: subprocess.run([sys.executable, "-m", "rffcast", *arguments], capture_output=True, check=True)

    case.target("`rffcast --help`", case.time(run("--help")), " s", most=0.5)
    case.target(
        "`rffcast recommend`, 20,000 rows × 10",
        seconds(run("recommend", tmp_path / "table.csv", "--target", "y")),
        " s",
        most=90,
    )
