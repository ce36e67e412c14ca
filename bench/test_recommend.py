"""recommend beside a grid search and beside boosted trees, and its cost on many rows."""

from functools import partial

import data
import joblib
import numpy as np
import pytest
import rffcast
from peers import pipeline
from scipy.stats import gmean
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from timing import duration, gemm, seconds

TABLES = ["kin40k", "pumadyn32nm", "elevators", "protein", "keggdirected"]


def error_of(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")  # the search's, at its least alpha in float32
def test_against_a_grid_search(case, real_data):
    speeds, learning, errors = [], [], []
    recommend = partial(rffcast.recommend, max_components=2048)  # the most that the search may use
    for name, source in real_data.items():
        X, y = data.draw(*source, 2000, np.random.default_rng(7))
        train, test = (X[:700], y[:700, 0]), (X[700:], y[700:, 0])
        grid = {
            "rbfsampler__gamma": np.geomspace(0.03, 10, 6),
            "rbfsampler__n_components": [128, 512, 2048],
            "ridge__alpha": np.geomspace(1e-4, 10, 6),
        }
        search = GridSearchCV(pipeline(1, Ridge()), grid, n_jobs=-1, scoring="neg_mean_squared_error")
        joblib.Parallel(n_jobs=-1)(joblib.delayed(pipeline)(1, Ridge()) for _ in range(16))  # starts the workers
        peer = seconds(partial(search.fit, *train))
        single, learn = (seconds(partial(recommend, *train, bandwidth=way)) for way in ("single", "learn"))
        models = [recommend(*train, bandwidth=way).to_estimator().fit(*train) for way in ("single", "learn")]
        ratios = [error_of(model, *test) / error_of(search, *test) for model in models]
        speeds.append(peer / single)
        if name in ("mnist", "abalone"):
            task = f"`recommend` on 700 rows of {name}, at {ratios[1]:.2f} times the test error"
            case.versus(task, learn, "`GridSearchCV`", peer)
        learning.append(learn / single)
        errors.append(ratios[1])
        case.row("recommend", {
            "data": name, "grid search": duration(peer), "one bandwidth": f"{duration(single)} ({peer / single:.0f}×)",
            "its test error over the search's": f"{ratios[0]:.2f}",
            "default": f"{duration(learn)} ({peer / learn:.0f}×)", "its error": f"{ratios[1]:.2f}",
        })  # fmt: skip
    case.time(partial(recommend, *train))
    case.target("`recommend` on 700 rows, one bandwidth: least speed over a grid search", min(speeds), "×", least=25)
    case.target("Learning the bandwidths, over that, worst", max(learning), "×", most=4)
    case.target("Its test error over the search's, mean", np.mean(errors), "×", most=1)
    case.target("Its test error over the search's, worst", max(errors), "×", most=1.08)


def test_against_trees(case, data_folder):
    over_single, over_trees = [], []
    for name in TABLES:
        X, y, *test = data.large(data_folder, name)
        train = X[:8000], y[:8000]
        choices = [rffcast.recommend(*train, max_components=2048, bandwidth=way) for way in ("single", "learn")]
        models = [*(choice.to_estimator() for choice in choices), HistGradientBoostingRegressor(random_state=0)]
        single, learned, trees = (error_of(model.fit(*train), *test) for model in models)
        over_single.append(learned / single)
        over_trees.append(learned / trees)
        case.row("learning", {
            "table": name, "one bandwidth": f"{single:.3g}", "default": f"{learned:.3g}",
            "expected": f"{choices[1].expected_mse:.3g}",
            "its gamma": ["a number", "a vector", "a matrix"][np.ndim(choices[1].gamma)],
            "`HistGradientBoostingRegressor`": f"{trees:.3g}", "default over trees": f"{over_trees[-1]:.2f}",
        })  # fmt: skip
    case.time(partial(models[1].predict, test[0]))
    case.target("Learned bandwidths on five tables: error over one bandwidth's", gmean(over_single), "×", most=0.5)
    case.target("On the worst table", max(over_single), "×", most=1.05)
    case.target("Their error over boosted trees'", gmean(over_trees), "×", most=0.6)


def test_expected_error(case, real_data):
    ratios = []
    for source in (source for source in real_data.values() if source[0] == "tables"):
        for seed in range(3):
            X, y = data.draw(*source, 3000, np.random.default_rng(seed))
            half = len(X) // 2
            for copies in (1, 2):
                train = np.tile(X[:half], (copies, 1)), np.tile(y[:half, 0], copies)
                choice = rffcast.recommend(*train)
                ratios.append(error_of(choice.to_estimator().fit(*train), X[half:], y[half:, 0]) / choice.expected_mse)
    case.time(partial(rffcast.recommend, X[:100], y[:100]))
    off = 100 * np.median(np.abs(np.array(ratios) - 1))
    case.target("Fresh error against `expected_mse`, with and without copies, median", off, "%", most=20)


def test_cost(case, data_folder):
    G = gemm(2048)
    for name, rows in [("elevators", 10_000), ("protein", 37_000), ("flights", 319_000), ("mnist", 52_000)]:
        X, y, *_ = data.large(data_folder, name)
        cost = seconds(partial(rffcast.recommend, X[:rows], y[:rows])) / G
        case.target(f"`recommend` on {rows:,} rows of {name}", cost, " G", most=100)
    case.time(partial(rffcast.recommend, X[:100], y[:100]))
