"""The commands forecast and simulate."""

import argparse
from typing import Any

import numpy as np

from rffcast import Problem
from rffcast._results.text import table as text_table
from rffcast.cli._input import load, title_of
from rffcast.cli._output import Report, note, records


def _prepare(arguments: argparse.Namespace) -> tuple[str, Problem, dict[str, Any], int]:
    """The title, the problem, its sizes and penalties by name, and its number of rows."""
    table, _, arrays = load(arguments)
    rows = len(table.y)
    problem = Problem(
        *arrays,
        gamma=arguments.gamma,
        features=arguments.features,
        fit_intercept=arguments.fit_intercept,
        groups=table.groups,
        task=table.task,
    )
    size, penalty = "N" if arguments.N else "n_components", "lam" if arguments.lam else "alpha"
    trains_all = arguments.command == "simulate" and rows > 2048
    usual_sizes = 2 ** np.arange(4, np.clip(np.log2(4 * rows), 6, 11 if trains_all else 13) + 0.1)
    grid = {
        size: np.concatenate(getattr(arguments, size) or [usual_sizes]),
        penalty: np.concatenate(getattr(arguments, penalty) or [[0.001, 0.03, 1]]),
    }
    return title_of(arguments, table), problem, grid, rows


def _report(title: str, problem: Problem, columns: dict[str, Any], shown: list[str], draw: Any) -> Report:
    text = text_table({name: columns[name] for name in shown if name in columns})
    return Report(text, columns, draw, {"gamma": problem.gamma, "points": records(columns)}, title)


def run_simulate(arguments: argparse.Namespace) -> Report:
    title, problem, grid, rows = _prepare(arguments)
    trials = int(np.clip(30_000 // rows, 4, 30)) if arguments.trials is None else arguments.trials
    result = problem.simulate(
        **grid, trials=trials, random_state=arguments.random_state, group_copies=True, n_jobs=arguments.n_jobs
    )
    note(f"Trained {trials} models for each point, with gamma = {problem.gamma:.4g}.")
    return _report(title, problem, result.columns(), [*grid, *result._printed], result.plot)


def run_forecast(arguments: argparse.Namespace) -> Report:
    title, problem, grid, _ = _prepare(arguments)
    result = problem.estimate(**grid, random_state=arguments.random_state, trials=arguments.trials)
    renamed = {name: f"{'test' if arguments.test else 'loo'}_{name}" for name in ("mse", "error_rate")}
    columns = {renamed.get(name, name): values for name, values in result.columns().items()}
    shown = [*grid, "train_mse", *(renamed.get(name, name) for name in result._printed)]
    return _report(title, problem, columns, shown, lambda ax: result.plot(ax=ax))
