"""What all pictures share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arrays import Floats
from rffcast._runtime.optional import need

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# What the start and the end of the name of an error say.
ROWS = {
    "test_": "test",
    "loo_": "leave-one-out",
    "train_": "training",
    "": "estimated",
}
MEASURES = {"mse": "mean squared error", "error_rate": "error rate"}
NAMES = {"lam": "λ"} | {rows + measure: name for rows, name in ROWS.items() for measure in MEASURES}


class Planes(NamedTuple):
    """A result on a grid, as a picture needs it."""

    fields: dict[str, NDArray[Any]]  # each sizes × penalties
    units: tuple[str, str]  # the names of the size and of the penalty
    headline: str  # the error to show where there is room for one
    best_size: int  # the index of the one that best() takes, or -1
    best_penalties: NDArray[np.intp]  # for each size, the index of the one that best() takes, or -1

    @property
    def measure(self) -> str:
        return next(measure for measure in MEASURES if self.headline.endswith(measure))


def axes_or_new(ax: Axes | None) -> Axes:
    return ax or need("matplotlib.pyplot", "plotting").subplots(figsize=(7.5, 4.8), layout="constrained")[1]


def label_axis(ax: Axes, which: str, name: str, values: Floats) -> None:
    """Logarithmic, with a linear stretch if it has to show zero."""
    positive = values[(values > 0) & np.isfinite(values)]
    scale = (
        {"value": "symlog", "linthresh": positive.min()} if positive.size and (values == 0).any() else {"value": "log"}
    )
    if positive.size:
        getattr(ax, f"set_{which}scale")(**scale)
    getattr(ax, f"set_{which}label")(NAMES.get(name, name))


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda rate, _: f"{100 * rate:.3g}%")


def mark_threshold(ax: Axes, planes: Planes, n_components: int, color: str) -> None:
    sizes, at = planes.fields[planes.units[0]], n_components / (2 if planes.units[0] == "N" else 1)
    if sizes.min() <= at <= sizes.max():
        ax.axvline(at, color=color, linestyle=":", linewidth=1.2, label="interpolation threshold")


def add_legend(ax: Axes, columns: int = 3) -> None:
    """Under the picture, where it covers nothing, if the figure's layout can make room there."""
    if not ax.get_legend_handles_labels()[0]:
        return
    below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.14), "ncols": columns, "frameon": False}
    ax.legend(fontsize="small", **below if ax.figure.figure.get_layout_engine() else {})
