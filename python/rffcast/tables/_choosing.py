"""Which rows and columns of a table are used, with a note on each thing that is left out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from rffcast.tables._dates import settle_order
from rffcast.tables._names import Header
from rffcast.tables._numbers import Mark, require_mark
from rffcast.tables._pandas import Frame
from rffcast.tables._schema import Kind, Schema, as_frame, kind_of
from rffcast.tables._screening import COUNTER, why_useless
from rffcast.tables._target import Form, is_missing
from rffcast.tables._threads import by_column
from rffcast.tables._totals import without_totals

Columns: TypeAlias = str | Sequence[str | int]


class Choices:
    """What the user asked for each column."""

    def __init__(
        self, header: Header, drop: Columns, categorical: Columns, keep: Columns, groups: str | int | None = None
    ) -> None:
        self.drop = header.find_all(drop, "drop")
        self.categorical = header.find_all(categorical, "categorical")
        self.keep = header.find_all(keep, "keep") + self.categorical
        self.groups = [] if groups is None else [header.find(groups, "groups")]
        self.as_text = {*self.drop, *self.categorical, *self.groups}


def choose_columns(cells: Frame, schema: Schema, choices: Choices) -> tuple[Frame, Schema, list[str]]:
    """The useful columns, the schema with their kinds, and notes."""
    cells = cells.drop(columns=choices.drop + choices.groups)
    kinds: dict[str, Kind] = {
        name: "text" if name in choices.categorical else kind_of(column) for name, column in cells.items()
    }
    order, assumed = schema.dates, False
    if order is None:
        order, assumed = settle_order(cells[name] for name, kind in kinds.items() if kind == "date")
    schema = replace(schema, kinds=kinds, dates=order)
    X = schema.typed(cells, {name: name for name in kinds})

    reasons = {name: why for name, why in by_column(why_useless, X).items() if why and name not in choices.keep}
    if len(reasons) == len(kinds):  # with nothing else to go by, the counter is the variable
        reasons = {name: reason for name, reason in reasons.items() if reason != COUNTER}
    notes = [f"Left out column {name!r}: {reason}." for name, reason in reasons.items()]
    if len(reasons) == len(kinds):
        raise ValueError(" ".join(["it has no usable column: add columns of numbers, dates or categories.", *notes]))
    notes += [f"Left out column {name!r}, as asked." for name in choices.drop]
    if assumed:
        notes.append("No dotted date tells day and month apart, so they were read day-first; see --dates.")
    used = {name: kind for name, kind in kinds.items() if name not in reasons}
    return X[list(used)], replace(schema, kinds=used), notes


def choose_rows(cells: Frame, target: str, form: Form, mark: Mark) -> tuple[Frame, list[str]]:
    """The rows that have a target and are no total, and notes."""
    notes = []
    if (gaps := is_missing(cells[target], form)).all():
        raise ValueError(f"it has no rows with a value of the target {target!r}")
    if gaps.any():
        cells, lost = cells[~gaps], cells[gaps].dropna(how="all")
        if len(lost):
            notes.append(f"Left out {len(lost)} of {len(lost) + len(cells)} rows: the target {target!r} is missing.")
    if form == "named classes":
        lone = cells[~cells[target].duplicated(keep=False)]
        footnotes = lone.index[lone.drop(columns=target).isna().all(axis=1)]
        cells = cells.drop(index=footnotes)
        notes += [f"Left out {cells.index.name} {at}: it holds only a label that no other row has." for at in footnotes]
    cells, totals = without_totals(cells, mark)
    return cells, notes + [f"Left out {cells.index.name} {at}: it sums up the other rows." for at in totals]


def infer_schema(X: Any, drop: Columns, categorical: Columns, keep: Columns) -> Schema:
    """What read_table would make of these columns."""
    header, cells = as_frame(X)
    choices = Choices(header, drop, categorical, keep)
    mark = require_mark(cells.drop(columns=choices.as_text))
    return choose_columns(cells, Schema({}, header.names, header.named, decimal=mark), choices)[1]
