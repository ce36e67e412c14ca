"""From the files that a command names to arrays."""

import argparse
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.classes import encode_labels
from rffcast._recommend.task import decide
from rffcast.cli._output import note
from rffcast.tables import Encoder, Table, read_table
from rffcast.tables._encoding import Encoding, count_notes
from rffcast.tables._names import listing
from rffcast.tables._target import as_classes

_SPELLING = ("decimal", "dates", "encoding")
_COLUMNS = ("drop", "categorical", "keep", "groups")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of read_table that were given."""
    return {name: value for name in _COLUMNS + _SPELLING if (value := getattr(arguments, name)) is not None}


def _read_training(arguments: argparse.Namespace) -> tuple[Table, Encoder, list[str]]:
    """Whether whole numbers are classes shows only in the encoded rows."""
    train = read_table(arguments.file, arguments.target, task=arguments.task, **reading_options(arguments))
    encode = Encoder(train)
    task, why = decide(arguments.task, encode(train), train.y, "--task {}")
    if task != train.task:
        train = replace(train, y=as_classes(train.y))
        encode = Encoder(train)
    notes = [f"Read {len(train.y)} rows from {arguments.file}.", *train.notes, *encode.notes, *([why] if why else [])]
    if task == "classification":
        classes = encode_labels(train.y)[0].tolist()
        notes.append(f"The target has {len(classes)} classes: {listing(classes)}.")
    return train, encode, notes


def _unseen_notes(train: Table, test: Table) -> list[str]:
    if train.task == "regression" or not len(unseen := test.y[~test.y.isin(train.y.cat.categories)]):
        return []
    found = f"{len(unseen)} test rows have a label that training never saw"
    labels = listing(unseen.unique().tolist())
    if len(unseen) == len(test.y):
        raise ValueError(f"all {found}: {labels}. Spell them as in training: {listing(train.y.unique().tolist())}")
    return [f"{found}, and count as wrong: {labels}."]


def load(arguments: argparse.Namespace) -> tuple[Table, Encoding, list[NDArray[Any]]]:
    """The training table, its encoding, and X, y and perhaps X_test, y_test."""
    train, encode, notes = _read_training(arguments)
    arrays = [encode(train), np.asarray(train.y)]
    if arguments.test:
        test = read_table(arguments.test, train.y.name, like=train, **reading_options(arguments))
        arrays += [encode(test), np.asarray(test.y)]
        notes += [f"Read {len(test.y)} test rows from {arguments.test}.", *test.notes]
        notes += count_notes(encode.encoding.count(test.X)) + _unseen_notes(train, test)
    note("\n".join(notes))
    return train, encode.encoding, arrays


def title_of(arguments: argparse.Namespace, table: Table) -> str:
    return f"{arguments.file.name}: {table.y.name if table.named else f'column {table.y.name}'}"
