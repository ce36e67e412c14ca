"""From a file to a table of typed columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arguments import choice
from rffcast._inputs.classes import Task
from rffcast.tables._categories import group_labels
from rffcast.tables._choosing import Choices, Columns, choose_columns, choose_rows
from rffcast.tables._dates import Order
from rffcast.tables._files import File, open_source
from rffcast.tables._names import name_key
from rffcast.tables._numbers import Mark, evident_mark, has_commas, require_mark
from rffcast.tables._pandas import Frame, Series, pd
from rffcast.tables._schema import Schema
from rffcast.tables._source import Source, gather
from rffcast.tables._target import form_like, form_of, has_classes, read_target

_POSITION = re.compile(r"-?\d{1,3}")  # a longer number may be a year in the header


@dataclass(frozen=True)
class Table:
    X: Frame  # floats, timestamps and text, with their gaps
    y: Series  # floats, or a categorical of classes
    schema: Schema
    notes: tuple[str, ...] = ()
    groups: NDArray[np.intp] | None = None  # a label for each row

    @property
    def named(self) -> bool:
        """Whether the file has a header; else columns are named by position, from "0"."""
        return self.schema.named

    @property
    def task(self) -> Task:
        return "classification" if has_classes(self.y) else "regression"

    @property
    def numeric(self) -> list[str]:
        return [name for name, kind in self.schema.kinds.items() if kind == "number"]

    @property
    def text(self) -> list[str]:
        return [name for name, kind in self.schema.kinds.items() if kind == "text"]


def _cells_and_mark(source: Source, mark: Mark | None, as_text: Collection[str]) -> tuple[Frame, Mark]:
    """The first rows nearly always settle the decimal mark, and the file is then parsed once."""
    first = [cell for name, cells in source.first_numbers.items() if name not in as_text for cell in cells]
    if mark := mark or evident_mark(pd.Series(first, dtype=str)):
        return gather(source.blocks, mark, as_text), mark
    blocks = list(source.blocks)
    cells = gather(blocks, ".", as_text)
    if not has_commas(cells.drop(columns=as_text)):
        return cells, "."
    mark = require_mark(gather(blocks, ".", source.header.names).drop(columns=as_text))
    return gather(blocks, mark, as_text), mark


def _read(
    source: Source,
    target: str,
    task: Task | Literal["auto"],
    choices: Choices,
    decimal: Mark | None,
    dates: Order | None,
) -> Table:
    header = source.header
    if (name := header.find(target, "target")) in choices.drop + choices.groups:
        raise ValueError(f"{name!r} is the target, so it cannot be in drop or groups")
    cells, mark = _cells_and_mark(source, decimal, choices.as_text)
    named = name in choices.categorical and task != "regression"
    form = "named classes" if named else form_of(cells[name], task, mark)
    cells, row_notes = choose_rows(cells, name, form, mark)
    schema = Schema({}, header.names, header.named, name, mark, dates)
    X, schema, notes = choose_columns(cells.drop(columns=name), schema, choices)
    if not header.named or name_key(name) != name_key(target):
        notes.insert(0, f"The target is column {name!r} (positions count from 0).")
    y, label_notes = read_target(cells[name], form, mark)
    groups = None
    for column in choices.groups:
        groups = group_labels(cells[column])
        notes.append(f"Column {column!r}: {len(np.unique(groups))} groups, whose rows are held out together.")
    return Table(X, y, schema, (*notes, *row_notes, *label_notes), groups)


def _read_like(source: Source, schema: Schema, target: str, like: Series) -> Table:
    name = source.header.find(target, "target") if schema.named and source.header.named else str(schema.target)
    form = form_like(like)
    full = replace(schema, kinds=schema.kinds | {name: "text" if form == "named classes" else "number"})
    found = full.locate(source.header)
    cells = gather(source.blocks, schema.decimal, full.spelt(found))
    cells, notes = choose_rows(cells, found[name], form, schema.decimal)
    y, label_notes = read_target(cells[found[name]], form, schema.decimal, like)
    return Table(schema.typed(cells, found), y.rename(name), schema, (*notes, *label_notes))


def read_table(
    path: File,
    target: str | int,
    *,
    task: Task | Literal["auto"] = "auto",
    drop: Columns = (),
    categorical: Columns = (),
    keep: Columns = (),
    groups: str | int | None = None,
    decimal: Mark | None = None,
    dates: Order | None = None,
    encoding: str | None = None,
    like: Table | None = None,
) -> Table:
    """Read delimited text, .xlsx, Parquet, .npy or .npz. Only a total, or a row without a target, is left out.

    Args:
        path: The file, or "-" for standard input.
        target: A column's name, in any letter case, or its position from 0; -1 is the last. So are those below.
        task: With "auto", a target of text, booleans or categories holds classes, and one of numbers a quantity.
        drop: Columns to leave out.
        categorical: Columns whose values are categories, whatever they look like.
        keep: Columns to use although they look like identifiers.
        groups: A column that says which rows belong together. It becomes `groups` and is not in `X`.
        decimal: The decimal mark, for a file in which every number with a comma, like 1,234, can be read two ways.
        dates: The order of day and month, for a file in which every date, like 01/02/2024, can be read two ways.
        encoding: That of a text file, if it is not UTF-8.
        like: A training table. This one is read as it was, and must have its columns.
    """
    for name, value, options in (
        ("decimal", decimal, Mark),
        ("dates", dates, Order),
        ("task", task, Literal["auto", Task]),
    ):
        if value is not None:
            choice(value, name, dict.fromkeys(get_args(options)))
    wanted = [] if _POSITION.fullmatch(str(target)) else [str(target)]
    with open_source(path, like.schema.expected if like else wanted, encoding) as source:
        if like is not None:
            return _read_like(source, like.schema.respelt(decimal, dates), str(target), like.y)
        choices = Choices(source.header, drop, categorical, keep, groups)
        return _read(source, str(target), task, choices, decimal, dates)
