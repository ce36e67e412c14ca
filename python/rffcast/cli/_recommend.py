"""The commands recommend and fit."""

import argparse
from typing import Any

import numpy as np

from rffcast import Problem, Recommendation, SavedModel, recommend, save
from rffcast._inputs.arrays import Floats
from rffcast._inputs.classes import codes_among, encode_labels
from rffcast._results.text import table as text_table
from rffcast._runtime.optional import need
from rffcast.cli._input import load, title_of
from rffcast.cli._output import Report, note
from rffcast.cli._snippet import python_lines
from rffcast.tables import Table

_OPTIONS = (
    "within",
    "max_components",
    "bandwidth",
    "max_seconds",
    "random_state",
    "features",
    "fit_intercept",
    "n_jobs",
)
_FINDINGS = ("expected_mse", "expected_mse_stderr", "baseline_mse", "r2", "kernel_mse", "method")
_RATES = ("expected_error_rate", "expected_error_rate_stderr", "baseline_error_rate", "kernel_error_rate")
_SCORE_LABELS = {
    "error_rate": "error rate",
    "baseline_error_rate": "guessing the largest class",
    "rmse": "RMSE",
    "baseline_rmse": "baseline RMSE",
    "r2": "R²",
}


def _choose(arguments: argparse.Namespace, table: Table, X: Floats, y: Any) -> Recommendation:
    result = recommend(
        X, y, task=table.task, groups=table.groups, **{name: getattr(arguments, name) for name in _OPTIONS}
    )
    for message in result.notes:
        note(message)
    return result


def _settings(result: Recommendation) -> dict[str, Any]:
    return result.parameters() | {"gamma": np.asarray(result.gamma).tolist()}


def _values(result: Recommendation) -> dict[str, Any]:
    names = ("task", *_FINDINGS, *(_RATES if result.task == "classification" else ()))
    return _settings(result) | {name: getattr(result, name) for name in names}


def _one_row(values: dict[str, Any]) -> dict[str, Any]:
    return {name: np.array([str(value) if isinstance(value, list) else value]) for name, value in values.items()}


def run_recommend(arguments: argparse.Namespace) -> Report:
    table, encoding, (X, y, *test) = load(arguments)
    result = _choose(arguments, table, X, y)
    values, text = _values(result), result.summary(encoding.names)
    if test:
        model = {name: getattr(result, name) for name in ("gamma", "features", "fit_intercept", "task")}
        problem = Problem(X, y, *test, **model)
        fit = problem.simulate(
            n_components=result.n_components, alpha=result.alpha, trials=1, random_state=result.random_state
        )
        values["test_mse"] = fit.test_mse
        if fit.test_error_rate is None:
            text += f"\n{'test_mse':<13} {fit.test_mse:.6g}"
        else:
            values["test_error_rate"] = fit.test_error_rate
            text += f"\n{'test_error_rate':<19} {fit.test_error_rate:.2%}"
    lines = python_lines(arguments, table, _settings(result))
    document = values | {"python": lines}
    return Report(f"{text}\n\n{lines}", _one_row(values), result.plot, document, title_of(arguments, table))


def _scores(mse: float, baseline_mse: float) -> dict[str, float]:
    r2 = 1 - mse / baseline_mse if baseline_mse else np.nan
    return {"mse": mse, "rmse": mse**0.5, "baseline_rmse": baseline_mse**0.5, "r2": r2}


def _regression_scores(result: Recommendation, model: Any, y: Floats, test: list[Any]) -> dict[str, dict[str, float]]:
    scores = {"expected": _scores(result.expected_mse, result.baseline_mse)}
    if test:
        X_test, y_test = test
        guesses = model.predict(X_test), result.fit_intercept * y.mean()
        scores["test"] = _scores(*(float(np.mean((guess - y_test) ** 2)) for guess in guesses))
    return scores


def _class_scores(result: Recommendation, model: Any, y: Any, test: list[Any]) -> dict[str, dict[str, Any]]:
    scores = {"expected": {"error_rate": result.expected_error_rate, "baseline_error_rate": result.baseline_error_rate}}
    if test:
        (X_test, y_test), (classes, codes) = test, encode_labels(y)
        guesses = codes_among(classes, model.predict(X_test), "y"), np.bincount(codes).argmax()
        rates = (float(np.mean(guess != codes_among(classes, y_test, "y_test"))) for guess in guesses)
        scores["test"] = dict(zip(scores["expected"], rates, strict=True))
    return scores


def _score_table(scores: dict[str, dict[str, float]]) -> str:
    columns = {
        _SCORE_LABELS[name]: np.array([f"{row[name]:.2%}" if "rate" in name else row[name] for row in scores.values()])
        for name in scores["expected"]
        if name in _SCORE_LABELS
    }
    return text_table({"": np.array(list(scores))} | columns)


def run_fit(arguments: argparse.Namespace) -> Report:
    for module in ("sklearn", "safetensors"):
        need(module, "fit")
    table, encoding, (X, y, *test) = load(arguments)
    result = _choose(arguments, table, X, y)
    ridge = result.to_estimator().fit(X, y)
    save(SavedModel.of(ridge, encoding), arguments.model)
    note(f"Saved the model to {arguments.model}.")

    scores = (_regression_scores if result.task == "regression" else _class_scores)(result, ridge, y, test)
    values = _values(result) | {f"{rows}_{name}": value for rows, row in scores.items() for name, value in row.items()}
    text = f"{result.summary(encoding.names)}\n\n{_score_table(scores)}"
    return Report(text, _one_row(values), result.plot, values, title_of(arguments, table))
