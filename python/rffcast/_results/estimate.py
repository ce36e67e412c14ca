"""The error on fresh rows, with bounds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rffcast import _core, _plot
from rffcast._inputs.arrays import Floats
from rffcast._results.grid import NOT_ON_GRID, GridResult
from rffcast._results.simulation import Simulation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SOURCES = ("forecast", "simulated", "extrapolated")  # in the order of the core's Source


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Estimate(GridResult):
    """The error on the test set, or else on rows left out. The bounds hold its mean over the draw of the features."""

    mse: Floats
    mse_low: Floats
    mse_high: Floats
    error_rate: Floats | None = None  # of a classification
    error_rate_low: Floats | None = None
    error_rate_high: Floats | None = None
    source: NDArray[np.str_]

    @property
    def _headline(self) -> str:
        return "mse" if self.error_rate is None else "error_rate"

    @property
    def _printed(self) -> tuple[str, ...]:
        return (self._headline, f"{self._headline}_low", f"{self._headline}_high", "mse", "source")

    def _rank(self, planes: dict[str, NDArray[Any]]) -> _core.Best:
        return _core.best_estimate({name: values for name, values in planes.items() if name != "source"})

    def best(self) -> BestEstimate:
        """The point of least upper bound, of the error rate if there is one; of least error if none has bounds."""
        return BestEstimate(**self._best(Estimate))

    def plot(self, simulation: Simulation | None = None, ax: Axes | None = None) -> Axes:
        """Curves in the band of their bounds, with the points of `simulation` laid over them; or a heat map."""
        return _plot.grid(ax, self._planes(), simulation._planes() if simulation else None)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BestEstimate(Estimate):
    """The estimate at a grid's best point. `per_size` has each size at its own best penalty."""

    per_size: Estimate = field(metadata=NOT_ON_GRID)
