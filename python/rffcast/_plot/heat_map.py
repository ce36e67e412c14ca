"""An error over both axes of a grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arrays import Floats
from rffcast._plot.canvas import MEASURES, NAMES, Planes, as_percent, label_axis, mark_threshold
from rffcast._runtime.optional import need

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_KNEE = 0.1  # colours are even in the error up to this share above the least, and ever denser beyond
_LEAST_RATE = 1e-4  # smaller error rates, and zero, take its colour
_HATCHES = {"forecast not reliable": "//", "simulated": "..", "extrapolated": "\\\\"}


def _edges(centres: Floats, axis: Any) -> Any:
    scaled = np.pad(axis.get_transform().transform(centres), 1, mode="reflect", reflect_type="odd")
    return axis.get_transform().inverted().transform((scaled[1:] + scaled[:-1]) / 2)


def _colours(ax: Axes, x: Floats, y: Floats, error: Any, label: str) -> Any:
    """The peak is narrow and very high, so the scale is the logarithm of a logarithm: it shows the valley too."""
    least, most = (error.min(), max(error.max(), 1.01 * error.min())) if error.count() else (1, 10)
    stretch = (
        lambda e: np.arcsinh(np.log(np.maximum(e, 1e-300) / least) / _KNEE),
        lambda s: least * np.exp(_KNEE * np.sinh(s)),
    )
    norm = need("matplotlib.colors", "plotting").FuncNorm(stretch, vmin=least, vmax=most)
    mesh = ax.pcolormesh(x, y, error.T, norm=norm, cmap="viridis")
    ticks = np.clip(norm.inverse(np.linspace(0, 1, 7)), least, most)
    return ax.figure.colorbar(mesh, ax=ax, ticks=ticks, format="%.3g", label=label)


def _hatch(ax: Axes, x: Floats, y: Floats, marked: NDArray[np.bool_], label: str) -> None:
    """One shape for each run of cells in a column. White shows on all but the top of the peak."""
    look: dict[str, Any] = {"hatch": _HATCHES[label], "facecolor": "none", "linewidth": 0}
    for column, cells in enumerate(marked):
        for start, end in np.flatnonzero(np.diff(cells, prepend=False, append=False)).reshape(-1, 2):
            ax.fill(x[[column, column + 1, column + 1, column]], y[[start, start, end, end]], edgecolor="white", **look)
    ax.fill([], [], label=label, hatch=_HATCHES[label], facecolor="#31688e", edgecolor="white")


def heat_map(ax: Axes, result: Planes, threshold: int) -> None:
    size_name, penalty_name = result.units
    sizes, penalties = result.fields[size_name][:, 0], result.fields[penalty_name][0]
    rows, columns = np.argsort(sizes)[: np.isfinite(sizes).sum()], np.argsort(penalties)
    sizes, penalties = sizes[rows], penalties[columns]
    fields = {name: values[np.ix_(rows, columns)] for name, values in result.fields.items()}
    label_axis(ax, "x", size_name, sizes)
    label_axis(ax, "y", penalty_name, penalties)
    x, y = _edges(sizes, ax.xaxis), _edges(penalties, ax.yaxis)
    error, is_rate = np.ma.masked_invalid(fields[result.headline]), result.measure == "error_rate"
    error = np.ma.maximum(error, _LEAST_RATE) if is_rate else np.ma.masked_less_equal(error, 0)
    bar = _colours(ax, x, y, error, f"{NAMES[result.headline]} {MEASURES[result.measure]}")
    if is_rate:
        as_percent(bar.ax.yaxis)

    best = result.best_penalties[rows]
    ax.plot(sizes[best >= 0], result.fields[penalty_name][0, best[best >= 0]], color="tab:orange", label="best penalty")
    mark_threshold(ax, result, threshold, "red")
    kinds = {name: fields["source"] == name for name in ("simulated", "extrapolated") if "source" in fields}
    if "reliable" in fields:
        kinds["forecast not reliable"] = ~fields["reliable"]
    for label, marked in kinds.items():
        if marked.any():
            _hatch(ax, x, y, marked, label)
    ax.set(xlim=x[[0, -1]], ylim=y[[0, -1]])
