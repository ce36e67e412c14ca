"""The errors that the theory expects."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from rffcast import _plot
from rffcast._inputs.arrays import Floats
from rffcast._results.grid import ERRORS, NOT_ON_GRID, ErrorGrid
from rffcast._results.simulation import Simulation

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Info:
    """How a forecast was computed."""

    engine: Literal["cholesky", "spectral"]
    factorizations: int  # Cholesky factorizations and band reductions in this call
    cholesky_points: int  # points that the Cholesky engine solved
    threshold: int  # the n_components at which the model starts to interpolate
    unconverged: int = 0  # points that are NaN because the fixed point was not found, and not from rounding


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Forecast(ErrorGrid):
    """The errors that the theory expects, on average over the draw of the features."""

    test_bias2: Floats | None
    test_variance: Floats | None
    delta_cos: Floats
    delta_sin: Floats
    lam_delta_cos: Floats
    lam_delta_sin: Floats
    det_omega_inv: Floats
    effective_ridge: Floats
    numerical_error: Floats
    dispersion: Floats | None
    drift: Floats | None
    reliable: NDArray[np.bool_] | None
    info: Info = field(metadata=NOT_ON_GRID)

    @property
    def _printed(self) -> tuple[str, ...]:
        if self._headline.endswith("error_rate"):
            return (*ERRORS, "reliable")
        return ("train_mse", "test_mse", "test_bias2", "test_variance", "loo_mse", "reliable")

    def best(self) -> Best:
        """The reliable point of least test error, or else of least leave-one-out error. A NaN never wins.

        A classification goes by its error rate. If no point is reliable it is the least of all, and its field
        `reliable` says so.
        """
        if self._headline == "train_mse":
            raise ValueError("loo is False and there is no test set, but best() needs one of the two errors")
        return Best(**self._best(Forecast, info=self.info))

    def plot(self, simulation: Simulation | None = None, ax: Axes | None = None) -> Axes:
        """Curves, with the points of `simulation` laid over them, or a heat map for a plane."""
        return _plot.grid(ax, self._planes(), simulation._planes() if simulation else None, self.info.threshold)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Best(Forecast):
    """The forecast at a grid's best point. `per_size` has each size at its own best penalty, unless all are NaN."""

    per_size: Forecast = field(metadata=NOT_ON_GRID)
