"""The normal equations of rows that come in batches, or lie in the blocks of a Dask collection."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from rffcast import _core
from rffcast._inputs.arguments import Features, choice
from rffcast._inputs.arrays import Floats, Matrix
from rffcast._parts.sample import Sample


class Batch(NamedTuple):
    X: Matrix
    y: Floats  # rows × targets
    weights: Floats | None

    @property
    def counts(self) -> bool:
        """Whether any row has weight."""
        return self.weights is None or bool(self.weights.any())

    @property
    def total(self) -> float:
        return float(self.X.shape[0] if self.weights is None else self.weights.sum())

    def stand_ins(self) -> tuple[Floats, Floats]:
        """Two rows, and their weights, with the mean and the variance of each column of X."""
        mean, variance = _core.column_moments(self.X, self.weights)
        return mean + np.outer([-1, 1], np.sqrt(variance)), np.full(2, self.total / 2)


class Drawn(NamedTuple):
    """The features."""

    features: Features
    n_components: int
    frequencies: Floats
    phases: Floats
    center: Floats

    def map(self) -> _core.Map:
        return _core.Map(choice(self.features, "features", _core.Features.__members__), *self[1:])


class Solution(NamedTuple):
    drawn: Drawn
    coef: Floats  # targets × n_components
    intercept: Floats
    left_out: Floats  # what the model would predict for each witness, had it not seen it
    witnesses: Sample | None


@dataclass(frozen=True)
class Totals:
    sums: _core.Sums
    witnesses: Sample | None

    def __add__(self, later: Self) -> Self:
        witnesses = self.witnesses and later.witnesses and self.witnesses + later.witnesses
        return replace(self, sums=self.sums.merge(later.sums), witnesses=witnesses)

    def __sizeof__(self) -> int:
        """Dask goes by it."""
        return sum(part.__sizeof__() for part in (self.sums, self.witnesses))


@dataclass(frozen=True)
class Stream:
    drawn: Drawn
    witnesses: int  # how many rows to keep, for their left-out predictions
    recentres: bool  # at the mean of all the rows in the end, as fit does; only whole pairs of cosines allow that
    leeway: float = 0  # alpha/√(total weight), if rounding far below alpha is allowed: that of batches adds in squares
    totals: Totals | None = None

    def _summed(self) -> _core.Map:
        pairs = self.drawn._replace(features="cos_sin", n_components=2 * len(self.drawn.phases))
        return (pairs if self.recentres else self.drawn).map()

    def sum(self, batch: Batch, show: Any = lambda _: None) -> Totals | None:
        if not batch.counts:
            return None
        sums = _core.Sums(self._summed(), *batch, self.leeway * abs(batch.total) ** 0.5, show)
        return Totals(sums, Sample.of(self.witnesses, batch.X, batch.weights, batch.y) if self.witnesses else None)

    def add(self, totals: Totals | None) -> Self:
        return replace(self, totals=self.totals + totals if self.totals and totals else self.totals or totals)

    def solve(self, alpha: float, fit_intercept: bool) -> Solution:
        assert self.totals
        sums, some, drawn = self.totals.sums, self.totals.witnesses, self.drawn
        if self.recentres:
            drawn = drawn._replace(center=sums.x_mean.copy())
            sums = sums.turn(self._summed(), drawn.map())
        rows = Batch(some.X, some.more[0], some.weights) if some else Batch(np.empty((0, 0)), np.empty((0, 0)), None)
        return Solution(drawn, *sums.solve(drawn.map(), alpha, fit_intercept, *rows), some)
