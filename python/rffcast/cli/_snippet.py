"""The Python lines that build a recommended model. Text from the user enters them only through repr."""

import argparse
from pprint import pformat
from typing import Any

from rffcast.cli._input import reading_options
from rffcast.tables import Table

_WIDTH = 100  # of a line that holds a list of gammas


def _keywords(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _gamma(settings: dict[str, Any]) -> tuple[str, str]:
    """Lines that define a gamma of many numbers, and the keywords of the estimator."""
    if not isinstance(settings["gamma"], list):
        return "", _keywords(settings)
    lines = pformat(settings["gamma"], width=_WIDTH, compact=True).replace("\n", "\n" + " " * len("gamma = "))
    others = {name: value for name, value in settings.items() if name != "gamma"}
    return f"gamma = {lines}\n", f"gamma=gamma, {_keywords(others)}"


def python_lines(arguments: argparse.Namespace, table: Table, settings: dict[str, Any]) -> str:
    classifies = table.task == "classification"
    task = {"task": table.task} if classifies or arguments.task != "auto" else {}
    reading = _keywords({"target": arguments.target} | task | reading_options(arguments))
    estimator = "RFFRidgeClassifier" if classifies else "RFFRidge"
    gamma, keywords = _gamma(settings)
    groups = "" if table.groups is None else ", tableencoder__groups=table.groups"
    return f"""\
from sklearn.pipeline import make_pipeline
from rffcast import {estimator}
from rffcast.tables import TableEncoder, read_table

table = read_table({str(arguments.file)!r}, {reading})
{gamma}model = make_pipeline(
    TableEncoder(table.schema),
    {estimator}({keywords}),
)
model.fit(table.X, table.y{groups})"""
