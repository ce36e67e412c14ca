"""The recommended classifier beside a grid-searched SVC, and extrapolated error rates beside real fits."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rffcast
from rffcast.datasets import read_idx
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from timing import seconds

# C, and gamma in multiples of "scale". On images the wide grid would take too long, so they get its most likely part.
GRIDS = {"wide": ([0.3, 3, 30, 300], [1 / 16, 1 / 4, 1, 4, 16]), "narrow": ([1, 10], [1, 2])}

# Rows, and gamma in multiples of "scale".
REACH = {"letter": (16_000, 2), "mnist": (20_000, 1), "fashion-mnist": (10_000, 1), "adult-train": (16_000, 0.25)}
PLANE = {"n_components": [256, 1024, 4096, 8192], "alpha": [0.003, 0.03, 0.3, 3]}


@cache
def labelled(folder, name):
    """All the rows, shuffled. The columns of a table are standardised, and its categories one-hot."""
    if (Path(folder) / name).is_dir():
        images, y = read_idx(Path(folder) / name)
        X = images / 255
    else:
        frame = pd.read_csv(Path(folder) / "classes" / f"{name}.csv.gz", header=0 if name == "letter" else None)
        y = frame.pop(frame.columns[0 if name == "letter" else -1]).to_numpy(str)
        numbers = frame.select_dtypes("number").columns
        frame[numbers] = StandardScaler().fit_transform(frame[numbers])
        X = pd.get_dummies(frame).to_numpy(float)
    order = np.random.default_rng(0).permutation(len(X))
    return X[order], y[order]


def split(folder, name, rows):
    """Up to 10,000 of the other rows are for testing."""
    X, y = labelled(folder, name)
    return (X[:rows], y[:rows]), (X[rows:][:10_000], y[rows:][:10_000])


def svc_search(X, grid, n_jobs=-1):
    C, multiples = GRIDS[grid]
    gammas = np.array(multiples) / (X.shape[1] * X.var())
    return GridSearchCV(SVC(cache_size=1000), {"C": C, "gamma": gammas}, cv=3, n_jobs=n_jobs)


def recommended(X, y):
    return rffcast.recommend(X, y, task="classification").to_estimator().fit(X, y)


def problem_of(folder, name):
    rows, multiple = REACH[name]
    (X, y), test = split(folder, name, rows)
    gamma = multiple / (X.shape[1] * X.var())
    return rffcast.Problem(X, y, *test, gamma=gamma, fit_intercept=True, task="classification")


@pytest.mark.parametrize("name", REACH)
def test_extrapolated_error_rates(case, data_folder, name):
    problem = problem_of(data_folder, name)
    found = problem.estimate(**PLANE, budget=0)
    real = problem.simulate(**PLANE, trials=2, random_state=5).test_error_rate
    held = (found.error_rate_low <= real) & (real <= found.error_rate_high)
    case.time(partial(problem.estimate, **PLANE, budget=0), once=True)
    off = 100 * np.median(np.abs(found.error_rate / real - 1))
    case.target(f"Extrapolated error rates on {name}: median distance from real fits", off, "%", most=8)
    case.target(f"Real error rates on {name} within their bounds", 100 * held.mean(), "%", least=85)


@pytest.mark.parametrize("name", ["letter", "phoneme", "adult-train"])
def test_error_against_svc(case, data_folder, name):
    train, test = split(data_folder, name, 3000)
    ours, peer = (1 - model.score(*test) for model in (recommended(*train), svc_search(train[0], "wide").fit(*train)))
    case.time(partial(recommended, *train), once=True)
    case.target(f"Error rate on 3,000 rows of {name} ({ours:.2%}) over SVC's ({peer:.2%})", ours / peer, "×", most=1.05)


@pytest.mark.parametrize(("name", "rows", "grid"), [("letter", 16_000, "wide"), ("mnist", 20_000, "narrow")])
def test_speed_against_svc(case, data_folder, name, rows, grid):
    """Neither time includes the last fit."""
    train, test = split(data_folder, name, rows)
    search = svc_search(train[0], grid)
    peer = seconds(partial(search.fit, *train)) - search.refit_time_
    ours = case.time(partial(rffcast.recommend, *train, task="classification"), once=True)
    error, peer_error = (1 - model.score(*test) for model in (recommended(*train), search))
    task = f"Choose a classifier, {rows:,} rows of {name} ({error:.1%} wrong)"
    case.versus(task, ours, f"`SVC` in a grid search ({peer_error:.1%} wrong)", peer, least=5)
