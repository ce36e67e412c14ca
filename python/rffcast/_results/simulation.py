"""The errors of really trained models."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rffcast import _plot
from rffcast._inputs.arrays import Floats
from rffcast._results.grid import ERRORS, NOT_ON_GRID, ErrorGrid

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Simulation(ErrorGrid):
    """Means over really trained models. The `_trials` fields have one more axis in front, for the trial."""

    train_mse_stderr: Floats
    test_mse_stderr: Floats | None
    loo_mse_stderr: Floats | None
    test_error_rate_stderr: Floats | None = None
    loo_error_rate_stderr: Floats | None = None
    train_mse_trials: Floats = field(metadata=NOT_ON_GRID)
    test_mse_trials: Floats | None = field(metadata=NOT_ON_GRID)
    loo_mse_trials: Floats | None = field(metadata=NOT_ON_GRID)
    test_error_rate_trials: Floats | None = field(default=None, metadata=NOT_ON_GRID)
    loo_error_rate_trials: Floats | None = field(default=None, metadata=NOT_ON_GRID)

    @property
    def _printed(self) -> tuple[str, ...]:
        measure = "error_rate" if self._headline.endswith("error_rate") else "mse"
        return tuple(name + suffix for name in ERRORS for suffix in ("", "_stderr") if not suffix or measure in name)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Points with error bars, or a heat map for a plane."""
        planes = self._planes()
        return _plot.grid(ax, planes, planes)
