"""The command demo."""

import argparse
import warnings

import numpy as np

from rffcast import AccuracyWarning, Problem, datasets
from rffcast._results.text import table as text_table
from rffcast.cli._output import Report, note, records


def run_demo(_: argparse.Namespace) -> Report:
    n, gamma, lam, trials = 512, 2, 1e-4, 10  # a wider kernel leaves too few wrong images to forecast
    note(f"Sandals against shirts: {n} Fashion-MNIST images to train on and {n} to test, γ = {gamma}, λ = {lam}.")
    note(f"The forecast trains nothing; beside it is the mean of {trials} real models. The peak is at 2N = {n}.")
    problem = Problem(*datasets.fashion(n, n), gamma=gamma, task="classification")
    sizes = [16, 32, 64, 96, 128, 192, 224, 256, 288, 352, 512, 1024, 2048]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", AccuracyWarning)  # the table marks those points
        result = problem.forecast(N=sizes, lam=lam)
        curve = problem.forecast(N=np.geomspace(sizes[0], sizes[-1], 141), lam=lam)
    real = problem.simulate(N=sizes, lam=lam, trials=trials)
    forecast, trained = result.columns(), real.columns()
    columns = {
        "N": forecast["N"],
        "train_mse": forecast["train_mse"],
        "train_simulated": trained["train_mse"],
        "test_mse": forecast["test_mse"],
        "test_simulated": trained["test_mse"],
        "test_error_rate": forecast["test_error_rate"],
        "error_rate_simulated": trained["test_error_rate"],
        "reliable": forecast["reliable"],
    }
    rates = {name: values for name, values in columns.items() if "error_rate" in name}
    shown = {name: columns[name] for name in ("N", "test_mse", "test_simulated")}
    shown |= {name: np.array([f"{rate:.1%}" for rate in values]) for name, values in rates.items()}
    bars = ["#" * round(24 * rate / rates["test_error_rate"].max()) for rate in rates["test_error_rate"]]
    lines = text_table(shown | {"reliable": columns["reliable"]}).splitlines()
    text = "\n".join(map("  ".join, zip(lines, ["error rate", *bars], strict=True)))
    title = f"Fashion-MNIST, n = {n}, γ = {gamma}, λ = {lam}"
    return Report(text, columns, lambda ax: curve.plot(real, ax), {"points": records(columns)}, title)
