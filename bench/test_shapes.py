"""Every feature on shapes that nothing was tuned to, beside the nearest thing in scikit-learn."""

import data
import numpy as np
import pytest
import rffcast
from peers import pipeline
from sklearn.linear_model import Ridge, RidgeCV
from timing import duration, seconds

SHAPES = {  # n, p, test rows, targets
    "n = 50": (50, 20, 50, 1),
    "n = 5,000": (5000, 20, 1000, 1),
    "p = 1": (1000, 1, 1000, 1),
    "p = 10,000": (1000, 10_000, 1000, 1),
    "n̂ = 100,000": (1000, 20, 100_000, 1),
    "100 targets": (1000, 20, 1000, 100),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shape(case, shape):
    n, p, n_test, targets = SHAPES[shape]
    X, y = data.gaussian(n + n_test, p, targets)
    X, y = X.astype(np.float32), y.astype(np.float32)
    arrays = X[:n], y[:n], X[n:], y[n:]
    grid = {
        "n_components": np.geomspace(n / 8, min(2 * n, 4000), 8).round().astype(int),
        "alpha": np.geomspace(1e-4, 10, 25),
    }

    def peer(size, ridge):
        return pipeline(size, ridge).fit(*arrays[:2]).predict(X[n:])

    def problem():
        return rffcast.Problem(*arrays, fit_intercept=True)

    one, many = (
        seconds(lambda: peer(n, Ridge())),
        seconds(lambda: [peer(D, RidgeCV(grid["alpha"])) for D in grid["n_components"]]),
    )
    times = {
        "point": (case.time(lambda: problem().forecast(n_components=n, alpha=1)), one),
        "fit and predict": (seconds(lambda: rffcast.RFFRidge(n, gamma=0.5).fit(*arrays[:2]).predict(X[n:])), one),
        "8 × 25 forecast": (seconds(lambda: problem().forecast(**grid)), many),
        "8 × 25 simulate": (seconds(lambda: problem().simulate(**grid, trials=1)), many),
    }
    cells = {name: f"{duration(ours)} ({theirs / ours:.1f}×)" for name, (ours, theirs) in times.items()}
    case.row(
        "shapes", {"shape": shape, **cells, "recommend": duration(seconds(lambda: rffcast.recommend(*arrays[:2])))}
    )
