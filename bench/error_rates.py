"""Forecast error rates against the mean of real classifiers; prints their table of docs/accuracy.md."""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import rffcast
from report import markdown
from rffcast.datasets import read_idx

NAMES = ["mnist", "fashion-mnist", "letter", "phoneme"]
RATIOS = np.array([0.1, 0.25, 0.5, 0.75, 0.9, 1.1, 1.35, 2, 4])  # n_components / n
ALPHAS = np.array([1e-5, 1e-3, 1e-2, 0.1, 1])
TEST_ROWS = 1500


def load(folder, name):
    if (Path(folder) / name).is_dir():
        return read_idx(Path(folder) / name)
    table = pd.read_csv(Path(folder) / "classes" / f"{name}.csv.gz", header=None).drop_duplicates()
    y = table.pop(0 if name == "letter" else table.columns[-1])
    return ((table - table.mean()) / table.std()).to_numpy(), y.to_numpy()


def draw(folder, seed):
    """A data set's name, and its X, y, X_test, y_test and options. Every other image problem has two classes."""
    random, name = np.random.default_rng(seed), NAMES[seed % 4]
    X, y = load(folder, name)
    n = int(random.choice([200, 400, 700, 1000], p=[0.3, 0.3, 0.25, 0.15]))
    two = name.endswith("mnist") and seed // 4 % 2
    rows = random.permutation(np.flatnonzero(np.isin(y, random.choice(10, 2, replace=False)) if two else y == y))
    X, y = X[rows[: n + TEST_ROWS]].astype(float), y[rows[: n + TEST_ROWS]]
    options = {
        "gamma": 10 ** random.uniform(-0.6, 0.8) / (2 * X.var(axis=0).sum()),
        "features": str(random.choice(["cos_sin", "random_phase"])),
        "fit_intercept": True,
        "task": "classification",
    }
    return name, (X[:n], y[:n], X[n:], y[n:]), options


def one_problem(folder, seed, trials):
    name, arrays, options = draw(folder, seed)
    n = len(arrays[0])
    grid = {"n_components": np.round(RATIOS * n), "alpha": ALPHAS}
    tested, alone = (rffcast.Problem(*given, **options) for given in (arrays, arrays[:2]))
    trials *= 1 if len(set(arrays[1])) > 2 or name == "phoneme" else round(2500 / n)  # rare mistakes are noisy
    real = tested.simulate(**grid, trials=trials, loo=True, random_state=seed).to_frame()
    for error, problem in {"test_error_rate": tested, "loo_error_rate": alone}.items():
        frame = problem.forecast(**grid, rtol=1e-3).to_frame()
        yield frame.assign(
            seed=seed, name=name, n=n, classes=len(set(arrays[1])), error=error,
            forecast=frame[error], real=real[error], stderr=real[f"{error}_stderr"],
        )  # fmt: skip


def summary(points):
    good = points[points.reliable]
    off, past = (good.forecast / good.real - 1).abs(), good.n_components > good.n
    return {
        "points": len(points),
        "marked reliable": f"{points.reliable.mean():.0%}",
        "of which past the peak": f"{past.mean():.0%}",
        "median error": f"{off.median():.1%}",
        "worst": f"{off.max():.1%}",
        "worst beyond two standard errors": f"{(off - 2 * good.stderr / good.real).max():.1%}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds mnist/, fashion-mnist/ and classes/{letter,phoneme}.csv.gz")
    parser.add_argument("--first", type=int, default=1000, help="seed; the rule was tuned on seeds below 1000")
    parser.add_argument("--problems", type=int, default=24)
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--output", type=Path, help="a Parquet file for every point")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", rffcast.AccuracyWarning)
    seeds = range(arguments.first, arguments.first + arguments.problems)
    frames = [frame for seed in seeds for frame in one_problem(arguments.folder, seed, arguments.trials)]
    points = pd.concat(frames, ignore_index=True)
    if arguments.output:
        points.to_parquet(arguments.output)
    for error, rows in points.groupby("error", sort=False):
        groups = dict(list(rows.groupby("name", sort=False))) | {"all": rows}
        print(markdown([{error: name, **summary(group)} for name, group in groups.items()]), end="\n\n")


if __name__ == "__main__":
    main()
