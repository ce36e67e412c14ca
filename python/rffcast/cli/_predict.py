"""The command predict."""

import argparse
import csv
import re
import sys
from collections import Counter
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from rffcast import SavedModel, load
from rffcast._calibration import probabilities
from rffcast._inputs.arrays import Floats
from rffcast._inputs.classes import predicted_codes
from rffcast._storage import replacing
from rffcast.cli._output import note
from rffcast.tables._encoding import count_notes

_FORMULA = re.compile(r"\s*(?![-+][0-9.]*$)[-+=@]")  # a spreadsheet would run a cell that starts so


def _as_text(label: Any) -> Any:
    return f"'{label}" if isinstance(label, str) and _FORMULA.match(label) else label


def _columns(model: SavedModel, with_probabilities: bool) -> tuple[list[str], Callable[[Floats], list[list[Any]]]]:
    """The header, and what makes the rows from the model's scores."""
    if model.classes is None:
        if with_probabilities:
            raise ValueError("--probabilities needs a classifier, but this model is a regressor")
        targets = len(model.arrays["intercept"])
        return ["prediction"] if targets == 1 else [f"prediction_{j}" for j in range(targets)], np.ndarray.tolist
    labels = model.classes.tolist()
    cells = np.array([[_as_text(label)] for label in labels], object)
    if cells[:, 0].tolist() != labels:
        note("Labels that a spreadsheet would take for formulas are written with a ' in front.")

    def rows(scores: Floats) -> Any:
        more = probabilities(scores, np.array(model.calibration)) if with_probabilities else scores[:, :0]
        return np.hstack([cells[predicted_codes(scores)], more]).tolist()

    return ["prediction", *(f"probability_{label}" for label in labels if with_probabilities)], rows


def _write(model: SavedModel, arguments: argparse.Namespace, file: IO[str]) -> None:
    names, to_rows = _columns(model, arguments.probabilities)
    header, writer, rows, counts = [names], csv.writer(file, lineterminator="\n"), 0, Counter[tuple[str, str]]()
    schema = model.encoding.schema.respelt(arguments.decimal, arguments.dates)
    for X in schema.stream(arguments.file, arguments.encoding):
        predictions = to_rows(model.scores(model.encoding(X)))
        writer.writerows(header + predictions)  # with the first rows, so that a refused file prints nothing
        header, rows, counts = [], rows + len(X), counts + model.encoding.count(X)
    writer.writerows(header)
    file.flush()
    note("\n".join([f"Predicted {rows} rows of {arguments.file}.", *count_notes(counts)]))


def run_predict(arguments: argparse.Namespace) -> None:
    model = load(arguments.model)
    if arguments.output is None:
        _write(model, arguments, sys.stdout)
    else:
        with replacing(arguments.output) as draft, draft.open("w", encoding="utf-8") as file:
            _write(model, arguments, file)
