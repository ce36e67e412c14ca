"""The error against the size, with the choice."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rffcast._inputs.arrays import Floats
from rffcast._plot.canvas import MEASURES, add_legend, as_percent, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def recommendation(
    ax: Axes | None,
    sizes: Floats,
    curve: tuple[Any, ...],
    kernel: tuple[float, ...],
    point: tuple[int, float],
    chosen: str,
    measure: str,
) -> Axes:
    """`curve` and `kernel` are each an error with its lower and upper bound."""
    ax = axes_or_new(ax)
    ax.plot(sizes, curve[0], ".-", label="mean over draws")
    if curve[1] is not None:
        ax.fill_between(sizes, curve[1], np.minimum(curve[2], 2 * curve[0]), alpha=0.2, linewidth=0, label="bounds")
    ax.axhline(kernel[0], color="0.4", linestyle="--", label="full kernel")
    if np.isfinite(kernel).all():
        ax.axhspan(*kernel[1:], color="0.4", alpha=0.1, linewidth=0)
    ax.plot(*point, "*", color="C3", markersize=14, label=chosen)
    ax.set(xscale="log", xlabel="n_components", ylabel=f"{MEASURES[measure]} on fresh rows")
    if measure == "error_rate":
        as_percent(ax.yaxis)
    add_legend(ax, columns=2)
    return ax
