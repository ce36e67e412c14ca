"""From typed columns to the matrix that the model takes: the one preprocessing."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arrays import Floats
from rffcast.tables._categories import keys, restore_gaps
from rffcast.tables._names import positions
from rffcast.tables._pandas import Frame, Series, pd
from rffcast.tables._schema import Schema
from rffcast.tables._table import Table
from rffcast.tables._target import has_classes
from rffcast.tables._treatments import Date, Effect, Number, OneHot, Plain, Treatment

_MOST_ONE_HOT = 50  # more inputs than this for one column would drown the others
_MOST_EFFECTS = 8  # of one column: on the largest classes
_FOLDS = 10  # so that the effects of the training rows rest on nearly as many rows as those of new ones
_REPEATS_OF_CATEGORIES = 10  # rows for each distinct one: fresh rows of such a table will be the same ones
_HARDLY_REPEATED = 0.9  # distinct values for each distinct row: at this share, few rows can be equal by chance


@dataclass(frozen=True)
class Encoding:
    """All that was learnt from a training table."""

    schema: Schema
    treatments: dict[str, Treatment]

    @classmethod
    def plain(cls, estimator: Any) -> Self:
        """Passes on the columns of numbers that a scikit-learn estimator was fitted to."""
        names = list(getattr(estimator, "feature_names_in_", positions(estimator.n_features_in_)))
        schema = Schema(dict.fromkeys(names, "number"), names, named=hasattr(estimator, "feature_names_in_"))
        return cls(schema, dict.fromkeys(names, Plain()))

    def __call__(self, X: Frame) -> Floats:
        """The matrix for columns that the schema has typed."""
        return np.hstack([treat(X[name]) for name, treat in self.treatments.items()])

    def transform(self, X: Any) -> Floats:
        """The same for a frame or an array as the user holds it."""
        typed = self.schema.conform(X)
        for name, treat in self.treatments.items():
            if isinstance(treat, OneHot | Effect):
                typed[name] = restore_gaps(typed[name], treat.categories)
        return self(typed)

    @property
    def names(self) -> list[str]:
        """One for each column of the matrix."""
        return [label for name, treat in self.treatments.items() for label in treat.names(name)]

    def count(self, X: Frame) -> Counter[tuple[str, str]]:
        """How many cells were gaps, outliers or unseen categories, by column and by which of these."""
        counts = {name: treat.count(X[name]) for name, treat in self.treatments.items()}
        return +Counter({(name, what): int(n) for name, count in counts.items() for what, n in count.items()})


def count_notes(counts: Counter[tuple[str, str]]) -> list[str]:
    return [f"Column {name!r}: {count} {what}." for (name, what), count in counts.items()]


def _units(train: Table) -> NDArray[Any]:
    """Labels that copies of a row share. Where X and y both repeat a lot, rows are equal by chance and stand alone."""
    X, rows = (
        pd.util.hash_pandas_object(part, index=False) for part in (train.X, pd.concat([train.X, train.y], axis=1))
    )
    are_copies = max(X.nunique(), train.y.nunique()) >= _HARDLY_REPEATED * rows.nunique()
    if set(train.schema.kinds.values()) == {"text"} and len(rows) >= _REPEATS_OF_CATEGORIES * rows.nunique():
        are_copies = False
    return np.asarray(rows) if are_copies else np.arange(len(rows))


def _folds(train: Table) -> NDArray[np.intp]:
    units, distinct = pd.factorize(_units(train) if train.groups is None else np.asarray(train.groups))
    return np.asarray(np.random.default_rng(0).permutation(len(distinct))[units] % _FOLDS)


def _targets(y: Series) -> Floats:
    """One column, or with over two classes a matrix of 1 and 0."""
    if not has_classes(y):
        return np.asarray(y)
    codes = y.cat.codes.to_numpy()
    present, counts = np.unique(codes, return_counts=True)
    largest = present[np.argsort(-counts, kind="stable")[:_MOST_EFFECTS]]
    return np.asarray(codes[:, None] == largest if len(present) > 2 else codes == present[-1], np.float64)


def _residuals(inputs: list[Floats], y: Floats) -> Floats:
    """What a linear model of the inputs leaves unexplained."""
    design = np.column_stack([np.ones(len(y)), *inputs])
    return np.asarray(y - design @ np.linalg.lstsq(design.T @ design, design.T @ y, rcond=None)[0])


class Encoder:
    """Learns the `encoding` of a training table. Called on that table, or one read like it, it gives the matrix."""

    def __init__(self, train: Table) -> None:
        treatments: dict[str, Treatment] = {}
        many: dict[str, list[str]] = {}
        for name, kind in train.schema.kinds.items():
            if kind != "text":
                treatments[name] = (Number if kind == "number" else Date).fit(train.X[name])
            elif len(categories := sorted(keys(train.X[name]).unique())) <= _MOST_ONE_HOT:
                treatments[name] = OneHot(categories)
            else:
                many[name] = categories
        inputs = {name: treat(train.X[name]) for name, treat in treatments.items()}
        for name, categories in many.items():
            if train.y is None or train.y.ndim != 1:
                raise ValueError(f"column {name!r} has {len(categories)} categories, so it needs y, as one column")
            residuals = _residuals(list(inputs.values()), _targets(train.y))
            treatments[name], inputs[name] = Effect.fit(train.X[name], categories, residuals, _folds(train))
        self.encoding = Encoding(train.schema, {name: treatments[name] for name in train.schema.kinds})
        self._train, self._matrix = train, np.hstack([inputs[name] for name in train.schema.kinds])

    def __call__(self, table: Table) -> Floats:
        return self._matrix if table is self._train else self.encoding(table.X)

    @property
    def notes(self) -> list[str]:
        """A line on the treatment of each column."""
        notes = []
        for name, treat in self.encoding.treatments.items():
            counts = (f"{count} {what}" for what, count in treat.count(self._train.X[name]).items() if count)
            notes.append(f"Column {name!r}: {'; '.join([treat.describe(), *counts])}.")
        return notes
