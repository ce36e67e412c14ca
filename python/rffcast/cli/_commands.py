"""Each command turns its arguments into a Report."""

import argparse
import warnings
from typing import Any

import numpy as np

from rffcast import AccuracyWarning, Problem, _text, datasets, recommend
from rffcast._arrays import Floats
from rffcast.cli._output import Report, note, records
from rffcast.cli._snippet import python_lines
from rffcast.tables import Encoder, Table, read_table

_ERRORS = ("train_mse", "test_mse", "loo_mse")


def _load(arguments: argparse.Namespace) -> tuple[Table, list[Floats]]:
    """The training table, and X, y and perhaps X_test, y_test."""
    train = read_table(arguments.file, arguments.target, decimal=arguments.decimal)
    encode = Encoder(train)
    arrays = [encode(train), train.y.to_numpy()]
    notes = [f"Read {len(train.y)} rows from {arguments.file}.", *train.notes, *encode.notes]
    if arguments.test:
        test = read_table(
            arguments.test, train.y.name if train.named else arguments.target, decimal=arguments.decimal, like=train
        )
        arrays += [encode(test), test.y.to_numpy()]
        notes += [f"Read {len(test.y)} test rows from {arguments.test}.", *test.notes]
    note("\n".join(notes))
    return train, arrays


def _title(arguments: argparse.Namespace, table: Table) -> str:
    return f"{arguments.file.name}: {table.y.name if table.named else f'column {table.y.name}'}"


def _recommend(arguments: argparse.Namespace) -> Report:
    table, (X, y, *test) = _load(arguments)
    options = ("within", "max_components", "random_state", "features", "fit_intercept", "n_jobs")
    result = recommend(X, y, **{name: getattr(arguments, name) for name in options})
    for message in result.notes:
        note(message)
    values = result.parameters() | {
        "expected_mse": result.expected_mse,
        "kernel_mse": result.kernel_mse,
        "method": result.method,
    }
    text = result.summary()
    if test:
        problem = Problem(X, y, *test, gamma=result.gamma, features=result.features, fit_intercept=result.fit_intercept)
        fit = problem.simulate(
            n_components=result.n_components, alpha=result.alpha, trials=1, random_state=result.random_state
        )
        values["test_mse"] = fit.test_mse
        text += f"\n{'test_mse':<13} {fit.test_mse:.6g}"
    lines = python_lines(arguments, table, result)
    columns = {name: np.array([value]) for name, value in values.items()}
    return Report(f"{text}\n\n{lines}", columns, result.plot, values | {"python": lines}, _title(arguments, table))


def _prepare_grid(arguments: argparse.Namespace) -> tuple[str, Problem, dict[str, Any], dict[str, Any]]:
    """The title, the problem, its sizes and penalties by name, and the options of simulate."""
    table, arrays = _load(arguments)
    rows = len(table.y)
    problem = Problem(
        *arrays, gamma=arguments.gamma, features=arguments.features, fit_intercept=arguments.fit_intercept
    )
    size, penalty = "N" if arguments.N else "n_components", "lam" if arguments.lam else "alpha"
    usual_sizes = 2 ** np.arange(4, np.clip(np.log2(4 * rows), 6, 13 if rows <= 2048 else 11) + 0.1)
    grid = {
        size: np.concatenate(getattr(arguments, size) or [usual_sizes]),
        penalty: np.concatenate(getattr(arguments, penalty) or [[0.001, 0.03, 1]]),
    }
    trials = int(np.clip(30_000 // rows, 4, 30)) if arguments.trials is None else arguments.trials
    options = {"trials": trials, "random_state": arguments.random_state, "n_jobs": arguments.n_jobs}
    return _title(arguments, table), problem, grid, options


def _grid_report(title: str, problem: Problem, columns: dict[str, Any], shown: list[str], draw: Any) -> Report:
    text = _text.table({name: columns[name] for name in shown if name in columns})
    return Report(text, columns, draw, {"gamma": problem.gamma, "points": records(columns)}, title)


def _simulate(arguments: argparse.Namespace) -> Report:
    title, problem, grid, options = _prepare_grid(arguments)
    result = problem.simulate(**grid, **options)
    note(f"Trained {options['trials']} models for each point, with gamma = {problem.gamma:.4g}.")
    shown = [*grid, *(name + suffix for name in _ERRORS for suffix in ("", "_stderr"))]
    return _grid_report(title, problem, result.columns(), shown, result.plot)


def _forecast(arguments: argparse.Namespace) -> Report:
    title, problem, grid, options = _prepare_grid(arguments)
    size, penalty = grid
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", AccuracyWarning)  # this command does what the warning advises
        result = problem.forecast(**grid)
    columns = {name: values.copy() for name, values in result.columns().items()}
    errors = [name for name in _ERRORS if name in columns]
    doubtful = ~columns.get("reliable", np.isfinite(columns["train_mse"])).reshape(result.N.shape)
    doubtful &= np.isfinite(result.N)
    columns |= {f"{name}_stderr": np.full(doubtful.size, np.nan) for name in errors}
    columns["source"] = np.where(doubtful.ravel(), "simulated", "forecast")

    real = None
    if doubtful.any():
        note(
            f"The forecast is not reliable at {doubtful.sum()} of {doubtful.size} points; "
            f"those show the mean of {options['trials']} real models."
        )
        sizes, penalties = doubtful.any(axis=1), doubtful.any(axis=0)
        real = problem.simulate(**{size: grid[size][sizes], penalty: grid[penalty][penalties]}, **options)
        for name in (*errors, *(f"{name}_stderr" for name in errors)):
            columns[name][doubtful.ravel()] = getattr(real, name)[doubtful[np.ix_(sizes, penalties)]]
        for name in {"test_bias2", "test_variance"} & set(columns):
            columns[name][doubtful.ravel()] = np.nan
    return _grid_report(title, problem, columns, [*grid, *errors, "source"], lambda ax: result.plot(real, ax))


def _demo(_: argparse.Namespace) -> Report:
    n, lam, trials = 512, 1e-4, 10
    note(f"Sandals against shirts: {n} Fashion-MNIST images to train on and {n} to test, λ = {lam}.")
    note(f"The forecast trains nothing; beside it is the mean of {trials} real models. The peak is at 2N = {n}.")
    problem = Problem(*datasets.fashion(n, n))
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
        "reliable": forecast["reliable"],
    }
    bars = ["#" * round(36 * error / columns["test_mse"].max()) for error in columns["test_mse"]]
    text = "\n".join(map("  ".join, zip(_text.table(columns).splitlines(), ["test error", *bars], strict=True)))
    title = f"Fashion-MNIST, n = {n}, λ = {lam}"
    return Report(text, columns, lambda ax: curve.plot(real, ax), {"points": records(columns)}, title)


COMMANDS = {"recommend": _recommend, "forecast": _forecast, "simulate": _simulate, "demo": _demo}
