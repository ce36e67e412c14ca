"""The options of each command."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

import numpy as np

from rffcast import __version__
from rffcast._inputs.arguments import Features

_MOST_IN_RANGE = 10_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"rffcast: {message}; see `{self.prog} --help`\n")


def _values(text: str) -> list[float]:
    try:
        if ":" not in text:
            return [float(value) for value in text.split(",")]
        low, high, count = text.split(":")
        if min(float(low), float(high)) > 0 and 0 < int(count) <= _MOST_IN_RANGE:
            return list(np.geomspace(float(low), float(high), int(count)))
    except ValueError:
        pass
    rule = f"numbers like 0.1,1,10 or a positive range LOW:HIGH:COUNT of at most {_MOST_IN_RANGE}"
    raise argparse.ArgumentTypeError(f"is {text!r}, but must be {rule}")


def _sizes(text: str) -> list[float]:
    return list(np.unique(np.round(_values(text)))) if ":" in text else _values(text)


def gamma(text: str) -> float | str:
    return text if text == "scale" else float(text)


def _destination(text: str) -> Path | None:
    return None if text == "-" else Path(text)


def _add_file(command: argparse.ArgumentParser) -> None:
    kinds = "delimited text, perhaps compressed, .xlsx, Parquet, .npy or .npz; - is standard input"
    command.add_argument("file", type=Path, metavar="FILE", help=kinds)
    command.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="needed only if 1,234 could mean two things"
    )
    command.add_argument(
        "--dates", choices=["day-first", "month-first"], help="needed only if 01/02/2024 could mean two things"
    )
    command.add_argument("--encoding", metavar="NAME", help="of text that is not UTF-8, such as cp1252")


def _add_input(command: argparse.ArgumentParser) -> None:
    _add_file(command)
    command.add_argument(
        "--target", required=True, metavar="COLUMN", help="its name, or position from 0; -1 is the last"
    )
    command.add_argument(
        "--task",
        choices=["auto", "regression", "classification"],
        default="auto",
        help="auto classifies text, booleans and plain codes",
    )
    command.add_argument("--test", type=Path, metavar="FILE", help="test rows; without them errors are leave-one-out")
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
    command.add_argument("--drop", help="leave these out", **columns)
    command.add_argument("--categorical", help="take their values for categories, even if they are numbers", **columns)
    command.add_argument("--keep", help="use these although they look like identifiers", **columns)
    command.add_argument("--groups", metavar="COLUMN", help="rows with the same value here are held out together")
    command.add_argument("--features", choices=get_args(Features), default="cos_sin")
    command.add_argument("--no-intercept", dest="fit_intercept", action="store_false")
    command.add_argument("--random-state", type=int, default=0, metavar="SEED")
    command.add_argument(
        "--n-jobs", type=int, metavar="JOBS", help="joblib workers; one process already uses all cores"
    )


def _add_grid(command: argparse.ArgumentParser) -> None:
    values: dict[str, Any] = {"nargs": "+", "metavar": "VALUES"}
    size, penalty = command.add_mutually_exclusive_group(), command.add_mutually_exclusive_group()
    size.add_argument("--n-components", type=_sizes, help="like 128,512 or LOW:HIGH:COUNT, spaced by ratio", **values)
    size.add_argument("--N", type=_sizes, help="frequencies: half the components", **values)
    penalty.add_argument("--alpha", type=_values, help="scikit-learn's penalty (default: 0.001,0.03,1)", **values)
    penalty.add_argument("--lam", type=_values, help="the paper's penalty", **values)
    command.add_argument("--gamma", type=gamma, default="scale", help="a number, or scale (the default)")
    command.add_argument(
        "--trials", type=int, help="real models for each point that is simulated (default: by the size of the table)"
    )


def _add_search(command: argparse.ArgumentParser) -> None:
    command.add_argument("--within", type=float, default=0.02, help="share of error to give up for fewer components")
    command.add_argument("--max-components", type=int, default=8192, metavar="COUNT")
    command.add_argument(
        "--bandwidth", choices=["learn", "single"], default="learn", help="a gamma for each direction, or one"
    )
    command.add_argument("--max-seconds", type=float, metavar="SECONDS", help="then take the best settings so far")


def _add_output(command: argparse.ArgumentParser) -> None:
    command.add_argument("--plot", type=Path, metavar="OUT.png", help="draw the result")
    command.add_argument("--output", type=Path, metavar="OUT.csv", help="save the result as a table")
    command.add_argument("--json", action="store_true", help="print JSON")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="rffcast", description="Choose, forecast and fit ridge regressors and classifiers on random features."
    )
    parser.add_argument("--version", action="version", version=f"rffcast {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, *writes: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(writes={"output", "plot", *writes})
        return command

    fit = add("fit", "choose the settings, train a model and save it", "model")
    predict = add("predict", "write a saved model's prediction for each row, as CSV")
    recommend = add("recommend", "choose n_components, alpha and gamma")
    for command in (fit, recommend):
        _add_input(command)
        _add_search(command)
    fit.add_argument("--model", type=Path, required=True, metavar="OUT.rffcast", help="where to save it")
    predict.add_argument("model", type=Path, metavar="MODEL", help="what fit or rffcast.save wrote")
    _add_file(predict)
    predict.add_argument("--output", type=_destination, metavar="OUT.csv", help="in place of standard output")
    predict.add_argument("--probabilities", action="store_true", help="add a column for each class of a classifier")
    forecast = add("forecast", "errors on a grid, with bounds, for any number of rows")
    simulate = add("simulate", "errors on a grid, from real models")
    for command in (forecast, simulate):
        _add_input(command)
        _add_grid(command)
    demo = add("demo", "double descent on Fashion-MNIST: forecast beside real models")
    for command in (fit, recommend, forecast, simulate, demo):
        _add_output(command)
    return parser.parse_args(argv)
