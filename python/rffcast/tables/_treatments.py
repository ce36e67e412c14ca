"""What turns one column into inputs of the model. Saved models hold the fields of these classes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arrays import Floats
from rffcast.tables._categories import GAP, codes
from rffcast.tables._cells import refuse
from rffcast.tables._names import listing
from rffcast.tables._pandas import Series, pd
from rffcast.tables._screening import is_constant

_BULK = 0.9  # the share of distinct values that are never taken for outliers
_JUMP = 6  # an outlier lies this many times as far out as the value before it, which long tails hardly do
_LARGEST = sys.float_info.max  # JSON has no infinity
_BEND = 2  # the scale turns logarithmic at about this many times the reach of the bulk
_DAY = 86_400.0
_CYCLES = {"time of day": _DAY, "day of the week": 7 * _DAY, "time of year": 365.2425 * _DAY}
_FEWEST_CYCLES = 1.5  # before a cycle has repeated, it only restates the time
_PRIOR_ROWS = 2  # each category counts this many more rows of no effect, which tames the rare ones


@dataclass(frozen=True)
class Plain:
    """The numbers as they are, for a model that was trained without an encoder."""

    def __call__(self, column: Series) -> Floats:
        refuse(column, column.isna(), "but this model cannot fill gaps: train it after a TableEncoder")
        return np.asarray(column)[:, None]

    def names(self, name: str) -> list[str]:
        return [name]

    def describe(self) -> str:
        return "numbers"

    def count(self, column: Series) -> dict[str, int]:
        return {}


def _plausible(known: Floats) -> tuple[float, float]:
    """A range that ends at the first jump in the tails. A code like -9999 counts once, however common it is."""
    values = np.unique(known)
    middle = np.median(values)
    distances = np.unique(np.abs(values[values != middle] - middle))
    tail = distances[int(_BULK * (len(distances) - 1)) :]
    reach = _JUMP * tail[np.argmax(np.r_[tail[1:] > _JUMP * tail[:-1], True])]
    return float(middle - reach), float(middle + reach)


@dataclass(frozen=True)
class Number:
    """gain · asinh((x − median) / bend). A gap, or a value outside low to high, becomes the median."""

    low: float
    high: float
    median: float
    bend: float
    gain: float
    flagged: bool  # a second input marks the values that were filled in

    @classmethod
    def fit(cls, column: Series) -> Self:
        low, high = (-_LARGEST, _LARGEST) if is_constant(column) else _plausible(column.dropna().to_numpy())
        known = column[column.between(low, high)]
        if is_constant(known):
            return cls(low, high, 0.0, 1.0, 0.0, len(known) < len(column))
        median = float(np.median(known))
        offsets = known.to_numpy() - median
        bend = _BEND * float(np.quantile(np.abs(offsets[offsets != 0]), _BULK))
        return cls(low, high, median, bend, float(1 / np.arcsinh(offsets / bend).std()), len(known) < len(column))

    def __call__(self, column: Series) -> Floats:
        known = column.between(self.low, self.high)
        scaled = self.gain * np.arcsinh(np.where(known, column - self.median, 0) / self.bend)
        return np.column_stack([scaled, ~known] if self.flagged else [scaled])

    def names(self, name: str) -> list[str]:
        return [name, f"{name} is missing"] if self.flagged else [name]

    def describe(self) -> str:
        return "numbers, scaled"

    def count(self, column: Series) -> dict[str, int]:
        filled = "filled and flagged" if self.flagged else "filled"
        far = (column < self.low) | (column > self.high)
        return {f"gaps {filled}": column.isna().sum(), f"far-off values {filled} like gaps": far.sum()}


def _seconds(column: Series) -> Series:
    return (column - pd.Timestamp(0).as_unit("s")).dt.total_seconds()


@dataclass(frozen=True)
class Date:
    """The seconds since 1970 as a number, and a point on a circle for each cycle."""

    time: Number
    cycles: dict[str, float]  # their lengths in seconds

    @classmethod
    def fit(cls, column: Series) -> Self:
        time = Number.fit(seconds := _seconds(column))
        seconds = seconds[seconds.between(time.low, time.high)]
        span = seconds.max() - seconds.min()
        cycles = {name: s for name, s in _CYCLES.items() if span >= _FEWEST_CYCLES * s and (seconds % s).std() > 0}
        return cls(time, cycles)

    def __call__(self, column: Series) -> Floats:
        seconds = _seconds(column)
        angles = [2 * np.pi * (seconds.to_numpy() % length) / length for length in self.cycles.values()]
        circles = (np.nan_to_num(wave(angle)) for angle in angles for wave in (np.cos, np.sin))
        return np.column_stack([self.time(seconds), *circles])

    def names(self, name: str) -> list[str]:
        return self.time.names(name) + [f"{name}: {cycle} ({wave})" for cycle in self.cycles for wave in ("cos", "sin")]

    def describe(self) -> str:
        return f"dates, as {', '.join(['time', *self.cycles])}"

    def count(self, column: Series) -> dict[str, int]:
        return self.time.count(_seconds(column))


@dataclass(frozen=True)
class _Categorical:
    categories: Sequence[str]

    def _labels(self) -> list[str]:
        return ["(gap)" if category == GAP else category for category in self.categories]

    def count(self, column: Series) -> dict[str, int]:
        return {"values unseen in training": int((codes(column, self.categories) < 0).sum())}


@dataclass(frozen=True)
class OneHot(_Categorical):
    """An input of 0 or 1 for each category."""

    def __call__(self, column: Series) -> Floats:
        return np.asarray(codes(column, self.categories)[:, None] == np.arange(len(self.categories)), np.float64)

    def names(self, name: str) -> list[str]:
        return [f"{name} = {label}" for label in self._labels()]

    def describe(self) -> str:
        return f"{len(self.categories)} categories, one-hot: {listing(self._labels())}"


@dataclass(frozen=True)
class Effect(_Categorical):
    """How far the targets of a category lie from what the other columns predict: an input for each target."""

    effects: Sequence[float] | Sequence[Sequence[float]]

    @classmethod
    def fit(
        cls, column: Series, categories: Sequence[str], residuals: Floats, folds: NDArray[np.intp]
    ) -> tuple[Self, Floats]:
        """Also the inputs of these rows, each from the other folds: with its own target in it, errors look too low."""
        at = codes(column, categories)
        targets = residuals.reshape(len(at), -1)
        sums, counts = np.zeros((2, len(categories), folds.max() + 1, targets.shape[1]))
        np.add.at(sums, (at, folds), targets)
        np.add.at(counts, (at, folds), 1)
        total, count = sums.sum(axis=1), counts.sum(axis=1) + _PRIOR_ROWS
        held_out = (total[at] - sums[at, folds]) / (count[at] - counts[at, folds])
        spread = residuals.std() or 1.0  # so that a column of no effect stays small
        return cls(categories, (total / count / spread).reshape(-1, *residuals.shape[1:]).tolist()), held_out / spread

    def __call__(self, column: Series) -> Floats:
        effects = np.reshape(self.effects, (len(self.categories), -1))
        return np.pad(effects, ((0, 1), (0, 0)))[codes(column, self.categories)]

    def names(self, name: str) -> list[str]:
        count = np.size(self.effects[0])
        return [name] if count == 1 else [f"{name}: effect {k + 1}" for k in range(count)]

    def describe(self) -> str:
        return f"{len(self.categories)} categories, each replaced by its effect on the target"


Treatment: TypeAlias = Plain | Number | Date | OneHot | Effect
