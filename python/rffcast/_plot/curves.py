"""Errors along one axis of a grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arrays import Floats
from rffcast._plot.canvas import MEASURES, NAMES, ROWS, Planes, as_percent, label_axis, mark_threshold

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_Series = dict[str, NDArray[Any]]

_SOURCE_MARKS: dict[str, dict[str, Any]] = {
    "forecast": {"marker": "."},
    "simulated": {"marker": "s", "markersize": 4.5},
    "extrapolated": {"marker": "^", "markersize": 5, "markerfacecolor": "white"},
}
_DOUBT_MARK: dict[str, Any] = {"marker": "x", "markersize": 5}


def _series(result: Planes, along: str, across: str, level: float | None) -> _Series:
    """The points at one level of `across`, rising in `along`."""
    columns = {name: values.ravel() for name, values in result.fields.items()}
    chosen = np.flatnonzero(np.isfinite(columns[along]) & (level is None or np.isclose(columns[across], level, atol=0)))
    return {name: values[chosen[columns[along][chosen].argsort()]] for name, values in columns.items()}


def _marks(line: _Series) -> dict[str, tuple[NDArray[np.bool_], dict[str, Any]]]:
    """For each kind of point that a line marks: its label, which points are of it, and their style."""
    marks = {name: (line["source"] == name, style) for name, style in _SOURCE_MARKS.items() if "source" in line}
    if "reliable" in line:
        marks["forecast not reliable"] = (~line["reliable"], _DOUBT_MARK)
    return {label: mark for label, mark in marks.items() if mark[0].any()}


def _fit_height(ax: Axes, shown: Floats) -> None:
    """Neither a training error that falls to zero nor a bound that runs off may flatten the rest."""
    if (shown := shown[np.isfinite(shown) & (shown > 0)]).size:
        ax.set_yscale("log")
        low, high = ax.get_ylim()
        ax.set_ylim(max(low, shown.min() / 1e3), min(high, 3 * shown.max()))


def curves(ax: Axes, lead: Planes, simulation: Planes | None, threshold: int) -> None:
    """The longer axis runs along x, with a colour for each value of the other. `lead` may be `simulation`."""
    sizes, penalties = lead.fields["N"].shape
    along, across = lead.units if sizes >= penalties else lead.units[::-1]
    several, bounded = min(sizes, penalties) > 1, "mse_high" in lead.fields
    alike = [rows + lead.measure for rows in ROWS if rows + lead.measure in lead.fields]
    errors = [lead.headline] if several or bounded else alike
    levels = np.unique(lead.fields[across]) if several else [None]

    keys = {}
    for index, (level, error) in enumerate((level, error) for level in levels for error in errors):
        color, label = f"C{index}", f"{NAMES.get(across, across)} = {level:.4g}" if several else NAMES[error]
        if lead is not simulation:
            line = _series(lead, along, across, level)
            ax.plot(line[along], line[error], color=color, label=label, marker="." if len(line[along]) == 1 else "")
            if bounded:
                low, high = np.clip([line[f"{error}_low"], line[f"{error}_high"]], line[error] / 3, line[error] * 1e3)
                ax.fill_between(line[along], low, high, color=color, alpha=0.2, linewidth=0)
            for name, (points, style) in _marks(line).items():
                ax.plot(line[along][points], line[error][points], color=color, linestyle="", **style)
                keys[name] = style
        if simulation is not None and (real := simulation.headline if bounded else error) in simulation.fields:
            dots = _series(simulation, along, across, level)
            look: dict[str, Any] = {"fmt": "o-", "label": label} if lead is simulation else {"fmt": "o", "mec": "0.1"}
            ax.errorbar(
                dots[along], dots[real], dots[f"{real}_stderr"], color=color, markersize=5, capsize=2, zorder=3, **look
            )

    if bounded:
        ax.fill([], [], color="0.3", alpha=0.2, linewidth=0, label="bounds")
    if simulation is not None and lead is not simulation:
        keys["trained models"] = {"marker": "o", "markersize": 5}
    for name, style in keys.items():
        ax.plot([], [], color="0.3", linestyle="", label=name, **style)
    if along == lead.units[0]:
        mark_threshold(ax, lead, threshold, "0.5")
    label_axis(ax, "x", along, lead.fields[along].ravel())
    ax.set_ylabel(f"{NAMES[errors[0]]} {MEASURES[lead.measure]}" if several else MEASURES[lead.measure])
    if lead.measure == "mse":
        _fit_height(ax, lead.fields[errors[0]].ravel())
    else:
        ax.set_ylim(0, min(ax.get_ylim()[1], 1.3 * np.nanmax(lead.fields[errors[0]], initial=1e-3)))
        as_percent(ax.yaxis)
