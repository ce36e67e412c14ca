"""forecast against simulation for relu, sign and erf; prints the table of docs/activations.md and draws its picture."""

import argparse
import itertools
import warnings

import data
import numpy as np
import pandas as pd
import rffcast
from accuracy import summary
from matplotlib.figure import Figure
from report import DOCS, markdown

ACTIVATIONS = ["relu", "sign", "erf"]
ROWS = 200
GRID = {"n_components": ROWS * np.array([0.1, 0.25, 0.5, 0.75, 1, 1.5, 3, 8]), "alpha": 10.0 ** np.arange(-4, 2)}
WIDTHS = [0.1, 1, 10]  # gamma over "scale"


def one_draw(sets, seed, trials):
    """Every family and bandwidth on the same rows. The random phase is there to compare with."""
    random = np.random.default_rng(seed)
    names = [*sets, 1, 2, 3]
    name = names[seed % len(names)]
    source = sets[name] if name in sets else data.synthetic(name, random)
    X, y = data.draw(*source, 3 * ROWS, random)
    train, test = (X[:ROWS], y[:ROWS]), (X[ROWS:], y[ROWS:])
    scale = rffcast.Problem(*train, gamma="scale").gamma
    for features, width in itertools.product([*ACTIVATIONS, "random_phase"], WIDTHS):
        options = {"gamma": width * scale, "features": features, "fit_intercept": seed % 2 == 0}
        tested = rffcast.Problem(*train, *test, **options)
        real = tested.simulate(**GRID, trials=trials, loo=True, random_state=seed).to_frame()
        for error, problem in {"test_mse": tested, "loo_mse": rffcast.Problem(*train, **options)}.items():
            frame = problem.forecast(**GRID, rtol=1e-3).to_frame()
            yield frame.assign(
                kind=source[0], features=features, width=width,
                forecast=frame[error], real=real[error], stderr=real[f"{error}_stderr"],
            )  # fmt: skip


def report(points):
    rows = []
    for (features, kind), group in points.groupby(["features", "kind"], sort=False):
        off = (group.forecast / group.real - 1).abs().groupby(group.width).median()
        row = {"features": features, "data": kind} | summary(group)
        del row["points"], row["median error of the rest"]
        rows.append(row | {f"all points, {width:g}": f"{value:.1%}" for width, value in off.items()})
    print(markdown(rows))


def picture(images):
    X, y = data.draw(*images, 1500, np.random.default_rng(0))
    figure, keys = Figure(figsize=(11, 3.9), layout="constrained"), {}
    for features, ax in zip(ACTIVATIONS, figure.subplots(1, 3, sharey=True), strict=True):
        problem = rffcast.Problem(X[:500], y[:500], X[500:], y[500:], gamma="scale", features=features)
        real = problem.simulate(n_components=[50, 100, 200, 350, 700, 1200, 2500, 5000], alpha=[1e-3, 0.3], trials=20)
        problem.forecast(n_components=np.geomspace(50, 5000, 41), alpha=[1e-3, 0.3]).plot(real, ax)
        ax.set_title(features)
        ax.get_legend().remove()
        ax.set_yticks(ticks := [0.05, 0.1, 0.2, 0.5, 1], map(str, ticks))
        ax.set_yticks([], minor=True)
        ax.set_ylim(0.03, 1)
        ax.label_outer()
        keys |= dict(zip(*ax.get_legend_handles_labels()[::-1], strict=True))
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=len(keys), frameon=False)
    figure.savefig(DOCS / "images" / "activations.png", dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds folders of IDX images, mnist among them, and CSV tables")
    parser.add_argument("--draws", type=int, default=18)
    parser.add_argument("--trials", type=int, default=100)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", rffcast.AccuracyWarning)
    sets = data.load(arguments.folder)
    frames = [frame for seed in range(arguments.draws) for frame in one_draw(sets, seed, arguments.trials)]
    report(pd.concat(frames, ignore_index=True))
    picture(sets["mnist"])


if __name__ == "__main__":
    main()
