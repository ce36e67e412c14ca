"""The rows that the search sees, and real fits on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rffcast import _core
from rffcast._inputs import arguments
from rffcast._inputs.arguments import Features
from rffcast._inputs.arrays import Floats, Matrix, is_sparse
from rffcast._runtime import jobs

_MOST_OF_A_GROUP = 128  # leaving a group out takes the cube of its size
_WILD = 100  # spreads from the median: further than the tail of any measured quantity
_MOST_WILD = 0.05  # of the rows, as many as a column's spread ignores
_ROWS_FOR_A_MEDIAN = 1000
RIDGES = 10.0 ** np.arange(-11, 1.1, 0.5)  # alpha over the total weight: from what float64 allows to nearly the mean


class Fit(NamedTuple):
    """One draw of the features at one gamma, for each of the ridges."""

    gamma: Any
    losses: Floats  # groups × ridges: each group's share of the left-out error; NaN where rounding decides
    norm2: Floats  # ‖coef‖²
    excursion: Floats  # the mean square by which predictions outside the data leave the range of y
    gradients: Floats  # mean ∇f ∇fᵀ at the best ridge, or its diagonal as a column, if asked for

    @property
    def errors(self) -> Floats:
        errors = self.losses.sum(axis=0)
        return np.where(np.isnan(errors), np.inf, errors)

    @property
    def error(self) -> float:
        return float(self.errors.min())

    @property
    def best_losses(self) -> Floats:
        return self.losses[:, self.errors.argmin()]


@dataclass(frozen=True)
class Rows:
    """Rows, and the model apart from what is to be chosen."""

    X: Matrix
    y: Floats
    weights: Floats
    groups: NDArray[np.int64]  # from 0; -1 for a row of no weight. In a sample they rise
    features: Features
    fit_intercept: bool
    seed: int
    classifies: bool = False  # y is then the targets of ±1, which hold in a sample that lacks a class too
    population: int | None = None  # the rows that these were drawn from, unless they are all
    ridges: Floats = field(default_factory=RIDGES.copy)

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def total_weight(self) -> float:
        """Of all the rows that a model will be fitted to."""
        return float(self.weights.mean() * self.population if self.population else self.weights.sum())

    def _take(self, rows: NDArray[np.intp]) -> Self:
        """`rows` go group by group."""
        groups = np.cumsum(np.diff(self.groups[rows], prepend=-1) != 0) - 1
        return replace(self, X=self.X[rows], y=self.y[rows], weights=self.weights[rows], groups=groups)

    def sample(self, most: int) -> Self:
        """About `most` rows of random groups, which come in random order."""
        random, sizes = np.random.default_rng(self.seed), np.bincount(self.groups[self.groups >= 0])
        order = random.permutation(len(sizes))
        chosen = order[: max(2, np.searchsorted(np.minimum(sizes, _MOST_OF_A_GROUP)[order].cumsum(), most, "right"))]
        rank = np.full(len(sizes) + 1, -1)  # the last is for rows of no weight
        rank[chosen] = np.arange(len(chosen))
        rows = random.permutation(np.flatnonzero(rank[self.groups] >= 0))
        rows = rows[np.argsort(ranks := rank[self.groups[rows]], kind="stable")]
        ranks.sort()
        return self._take(rows[np.arange(len(rows)) - np.searchsorted(ranks, ranks) < _MOST_OF_A_GROUP])

    def without_wild_rows(self, scales: Floats) -> Self:
        """A few rows with an absurd value, such as 99999 for a gap, get no weight. No model can predict them."""
        if is_sparse(self.X):  # any stored value is far from the zeros
            return self
        centre = np.median(self.X[:: 1 + len(self.X) // _ROWS_FOR_A_MEDIAN], axis=0)
        limits = np.where(scales > 0, _WILD * scales, np.inf)
        columns = np.maximum(self.X.max(axis=0) - centre, centre - self.X.min(axis=0)) > limits
        wild = (np.abs(self.X[:, columns] - centre[columns]) > limits[columns]).any(axis=1)
        if not 0 < wild.mean() <= _MOST_WILD:
            return self
        kept = np.where(wild, -1, self.groups)
        numbers = np.unique(np.append(kept, -1), return_inverse=True)[1][:-1] - 1
        return replace(self, weights=np.where(wild, 0, self.weights), groups=numbers) if numbers.max() > 0 else self

    def halves(self) -> tuple[Self, Self]:
        """Of a sample."""
        first = self.groups < self.count // 2
        return self._take(np.flatnonzero(first)), self._take(np.flatnonzero(~first))

    def baseline_losses(self) -> Floats:
        """Each group's share of the left-out error of the mean; of zero with no intercept. groups × targets."""
        kept, total = self.groups >= 0, self.weights.sum()
        y = self.y[kept] - (self.y[kept][0] if self.fit_intercept else 0)  # so that a constant has no error at all

        def sums(values: Floats) -> Floats:
            return np.column_stack([np.bincount(self.groups[kept], self.weights[kept] * column) for column in values.T])

        if self.fit_intercept:
            own = sums(y)
            y = y - ((own.sum(axis=0) - own) / (total - sums(np.ones_like(y))))[self.groups[kept]]
        return sums(y**2 / total)

    def fit(
        self, gammas: Sequence[Any], size: int, draw: int = 0, gradients: str = "none", workers: int = 1
    ) -> list[Fit]:
        if min(workers, len(gammas)) > 1:
            calls = [([gamma], size, draw, gradients) for gamma in gammas]
            return [fit for (fit,) in jobs.run(self.fit, calls, min(workers, len(gammas)))]
        model = arguments.model_options(self.X, 1, self.features, self.fit_intercept, self.weights, groups=self.groups)
        resolved = [arguments.resolve_gamma(gamma, self.X) for gamma in gammas]
        alphas, wanted = self.ridges * self.weights.sum(), _core.Gradients.__members__[gradients]
        found = _core.validate(self.X, self.y, model, resolved, size, alphas, self.seed, draw, wanted)
        fits = [Fit(gamma, *fit) for gamma, fit in zip(gammas, found, strict=True)]
        # A score that runs wild costs one wrong class at most.
        return [fit._replace(excursion=0 * fit.excursion) for fit in fits] if self.classifies else fits
