"""Draws Figures 2 to 11 of Liao, Couillet and Mahoney from a folder of image sets; docs/paper.md shows them.

The folder holds mnist/, fashion-mnist/ and kannada-mnist/, each with its two IDX training files.
"""

import argparse
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import rffcast
from matplotlib.figure import Figure
from rffcast.datasets import read_idx, two_classes

LAM = np.geomspace(1e-4, 1e2, 61)
RATIO = np.unique(np.r_[np.linspace(0.05, 1, 96), np.linspace(1, 5, 41)])  # N/n
SIMULATED_RATIO = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.8, 1, 2, 3, 5])
OTHERS = {"Fashion": "fashion-mnist", "Kannada": "kannada-mnist"}


def panels(titles, xlabel, ylabel, xscale="log", yscale="log"):
    figure = Figure(figsize=(12, 3), layout="constrained")
    for ax, title in zip(figure.subplots(1, 4), titles, strict=True):
        ax.set(title=title, xlabel=xlabel, xscale=xscale, yscale=yscale)
    figure.axes[0].set_ylabel(ylabel)
    return figure


def compare(ax, x, forecast, x_real, real, label, color):
    ax.plot(x, forecast, color=color, label=f"{label}, forecast")
    ax.plot(x_real, real, "o", color=color, markersize=3.5, label=f"{label}, trained")


def deltas(ax, x, cos, sin):
    ax.plot(x, cos, label="cos")
    ax.plot(x, sin, "--", label="sin")


class Paper:
    def __init__(self, folder, trials):
        self.read, self.trials = cache(lambda name: read_idx(folder / name)), trials
        self.problem = cache(lambda *arguments: rffcast.Problem(*self.split(*arguments)))

    def split(self, n, name="mnist", classes=(3, 7)):
        images, labels = self.read(name)
        first, second = (images[labels == label] for label in classes)
        return two_classes(first, second, n, min(n, 2 * min(len(first), len(second)) - n))

    def figure_2(self):
        sizes, problem = [250, 500, 1000, 2000], self.problem(1000)
        figure = panels([f"N = {N}" for N in sizes], "λ", "training error")
        f, s = problem.forecast(N=sizes, lam=LAM), problem.simulate(N=sizes, lam=LAM[::4], trials=self.trials)
        for i, ax in enumerate(figure.axes):
            compare(ax, LAM, f.train_mse[i], LAM[::4], s.train_mse[i], "training", "C0")
            ax.plot(LAM, problem.forecast(N=np.inf, alpha=f.alpha[i]).train_mse, "k--", label="Gaussian kernel")
        return figure

    def figure_3(self):
        sizes = [250, 1000, 4000, 16000]
        figure, f = panels([f"N = {N}" for N in sizes], "λ", "δ"), self.problem(1000).forecast(N=sizes, lam=LAM)
        for ax, cos, sin in zip(figure.axes, f.delta_cos, f.delta_sin, strict=True):
            deltas(ax, LAM, cos, sin)
        return figure

    def _against_size(self, ylabel, yscale="log"):
        penalties = [1e-7, 1e-3, 1, 10]
        figure = panels([f"λ = {lam:g}" for lam in penalties], "N/n", ylabel, "linear", yscale)
        forecasts = [self.problem(1000).forecast(N=1000 * RATIO, lam=lam) for lam in penalties]
        return figure, zip(figure.axes, forecasts, strict=True)

    def figure_4(self):
        figure, pairs = self._against_size("δ")
        for ax, f in pairs:
            deltas(ax, RATIO, f.delta_cos, f.delta_sin)
        return figure

    def _double_descent(self, cases):
        figure = panels([title for title, *_ in cases], "N/n", "test error")
        for ax, (_, problem, lam) in zip(figure.axes, cases, strict=True):
            f = problem.forecast(N=500 * RATIO, lam=lam)
            s = problem.simulate(N=np.round(500 * SIMULATED_RATIO), lam=lam, trials=self.trials)
            compare(ax, RATIO, f.test_mse, SIMULATED_RATIO, s.test_mse, "test", "C1")
        return figure

    def figure_5(self):
        return self._double_descent([(f"λ = {lam:g}", self.problem(500), lam) for lam in (1e-7, 1e-3, 0.2, 10)])

    def figure_6(self):
        figure, pairs = self._against_size("λδ below 2N = n, δ above")
        for ax, f in pairs:
            scale = np.where(RATIO < 0.5, f.lam, 1)
            deltas(ax, RATIO, scale * f.delta_cos, scale * f.delta_sin)
        return figure

    def figure_7(self):
        figure, pairs = self._against_size("det Ω⁻¹", "linear")
        for ax, f in pairs:
            ax.plot(RATIO, f.det_omega_inv, label="forecast")
        return figure

    def figure_8(self):
        penalties, variances = [1e-7, 1e-3, 1, 10], np.geomspace(1e-10, 10, 12)
        X, y, *_ = self.split(1024)
        noise = np.random.default_rng(0).normal(size=X.shape) / np.sqrt(X.shape[1])
        problems = [rffcast.Problem(X, y, X + np.sqrt(variance) * noise, y) for variance in variances]
        fs = [problem.forecast(N=512, lam=penalties) for problem in problems]
        ss = [problem.simulate(N=512, lam=penalties, trials=self.trials) for problem in problems]
        figure = panels([f"λ = {lam:g}" for lam in penalties], "noise variance σ²", "error")
        for i, ax in enumerate(figure.axes):
            compare(
                ax, variances, [f.train_mse[i] for f in fs], variances, [s.train_mse[i] for s in ss], "training", "C0"
            )
            compare(ax, variances, [f.test_mse[i] for f in fs], variances, [s.test_mse[i] for s in ss], "test", "C1")
        return figure

    def figure_9(self):
        cases = [(name, N) for name in OTHERS for N in (256, 512)]
        figure = panels([f"{name}, N = {N}" for name, N in cases], "λ", "error")
        for ax, (name, N) in zip(figure.axes, cases, strict=True):
            problem = self.problem(1024, OTHERS[name], (5, 6))
            f, s = problem.forecast(N=N, lam=LAM), problem.simulate(N=N, lam=LAM[::4], trials=self.trials)
            compare(ax, LAM, f.train_mse, LAM[::4], s.train_mse, "training", "C0")
            compare(ax, LAM, f.test_mse, LAM[::4], s.test_mse, "test", "C1")
        return figure

    def _other_sets(self, n):
        return [
            (f"{name}, λ = {lam:g}", self.problem(n, OTHERS[name], (8, 9)), lam)
            for name in OTHERS
            for lam in (1e-7, 1e-3)
        ]

    def figure_10(self):
        cases = self._other_sets(1000)
        figure = panels([title for title, *_ in cases], "N/n", "δ", "linear")
        for ax, (_, problem, lam) in zip(figure.axes, cases, strict=True):
            f = problem.forecast(N=1000 * RATIO, lam=lam)
            deltas(ax, RATIO, f.delta_cos, f.delta_sin)
        return figure

    def figure_11(self):
        return self._double_descent(self._other_sets(500))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=Path("figures"))
    parser.add_argument("--trials", type=int, default=30)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", rffcast.AccuracyWarning)  # the figures show real models beside the peaks
    paper = Paper(arguments.folder, arguments.trials)
    try:
        for name in ("mnist", *OTHERS.values()):
            paper.read(name)
    except OSError as error:
        parser.error(str(error))
    arguments.output.mkdir(parents=True, exist_ok=True)
    for number in range(2, 12):
        figure = getattr(paper, f"figure_{number}")()
        figure.axes[0].legend(fontsize="small")
        figure.savefig(path := arguments.output / f"figure-{number}.png", dpi=80)
        print(path)


if __name__ == "__main__":
    main()
