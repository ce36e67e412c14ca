"""Matplotlib pictures of results. It reads their fields, and imports their types only for annotations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rffcast._arrays import Floats
from rffcast._optional import need

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rffcast._recommend import Recommendation
    from rffcast._results import Forecast, GridResult, Simulation

_MOST_CURVES = 6
_NAMES = {"train_mse": "training", "test_mse": "test", "loo_mse": "leave-one-out", "lam": "λ"}


def _axes(ax: Axes | None) -> Axes:
    return ax or need("matplotlib.pyplot", "plotting").subplots(figsize=(7.5, 4.8), layout="constrained")[1]


def _plane(result: GridResult, name: str) -> Any:
    """A field as sizes × penalties."""
    values = getattr(result, name)
    return np.reshape(values, (len(values) if result.units[0] in result.axes else 1, -1))


def _headline(result: GridResult) -> str:
    return next(name for name in ("test_mse", "loo_mse", "train_mse") if getattr(result, name) is not None)


def _label_axis(ax: Axes, which: str, name: str, values: Floats) -> None:
    """Logarithmic, with a linear stretch if it has to show zero."""
    positive = values[(values > 0) & np.isfinite(values)]
    scale = (
        {"value": "symlog", "linthresh": positive.min()} if positive.size and (values == 0).any() else {"value": "log"}
    )
    if positive.size:
        getattr(ax, f"set_{which}scale")(**scale)
    getattr(ax, f"set_{which}label")(_NAMES.get(name, name))


def _threshold(ax: Axes, forecast: Forecast, sizes: Floats, color: str) -> None:
    at = forecast.info.threshold / (2 if forecast.units[0] == "N" else 1)
    if sizes.min() <= at <= sizes.max():
        ax.axvline(at, color=color, linestyle=":", linewidth=1.2, label="interpolation threshold")


def grid(ax: Axes | None, forecast: Forecast | None = None, simulation: Simulation | None = None) -> Axes:
    ax, lead = _axes(ax), forecast or simulation
    assert lead is not None
    if min(_plane(lead, "N").shape) > _MOST_CURVES:
        _heat_map(ax, lead, forecast)
    else:
        _curves(ax, lead, forecast, simulation)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize="small", framealpha=0.9)
    return ax


def _curves(ax: Axes, lead: GridResult, forecast: Forecast | None, simulation: Simulation | None) -> None:
    """The longer axis runs along x, with a colour for each value of the other."""
    sizes, penalties = _plane(lead, "N").shape
    along, across = lead.units if sizes >= penalties else lead.units[::-1]
    several = min(sizes, penalties) > 1
    errors = (
        [_headline(lead)]
        if several
        else [e for e in ("test_mse", "loo_mse", "train_mse") if getattr(lead, e) is not None]
    )
    levels = np.unique(getattr(lead, across)) if several else [None]

    def series(result: GridResult, level: float | None) -> dict[str, Any]:
        columns = result.columns()
        chosen = np.flatnonzero(
            np.isfinite(columns[along]) & (level is None or np.isclose(columns[across], level, atol=0))
        )
        return {name: values[chosen[columns[along][chosen].argsort()]] for name, values in columns.items()}

    for index, (level, error) in enumerate((level, error) for level in levels for error in errors):
        color, label = f"C{index}", f"{_NAMES.get(across, across)} = {level:.4g}" if several else _NAMES[error]
        if forecast is not None:
            line = series(forecast, level)
            ax.plot(line[along], line[error], color=color, label=label, marker="." if len(line[along]) == 1 else "")
            doubtful = ~line.get("reliable", np.isfinite(line[along]))
            ax.plot(line[along][doubtful], line[error][doubtful], "x", color=color, markersize=5)
        if simulation is not None and getattr(simulation, error) is not None:
            dots = series(simulation, level)
            style: dict[str, Any] = {"fmt": "o"} if forecast else {"fmt": "o-", "label": label}
            ax.errorbar(
                dots[along], dots[error], dots[f"{error}_stderr"], color=color, markersize=4, capsize=2, **style
            )
    if forecast is not None:
        if simulation is not None:
            ax.plot([], [], "-", color="0.3", label="forecast")
            ax.plot([], [], "o", color="0.3", markersize=4, label="trained models ± standard error")
        if forecast.reliable is not None and not np.all(forecast.reliable):
            ax.plot([], [], "x", color="0.3", markersize=5, label="forecast not reliable")
        if along == lead.units[0]:
            _threshold(ax, forecast, getattr(lead, along), "0.5")
    _label_axis(ax, "x", along, np.ravel(getattr(lead, along)))
    ax.set_ylabel(f"{_NAMES[errors[0]]} mean squared error" if several else "mean squared error")
    shown = np.ravel(getattr(lead, errors[0]))
    if (shown := shown[np.isfinite(shown) & (shown > 0)]).size:
        ax.set_yscale("log")
        if ax.get_ylim()[0] < shown.min() / 1e3:  # a training error that falls to zero would flatten the rest
            ax.set_ylim(shown.min() / 1e3, 2 * shown.max())


def _heat_map(ax: Axes, result: GridResult, forecast: Forecast | None) -> None:
    size_name, penalty_name = result.units
    sizes, penalties = _plane(result, size_name)[:, 0], _plane(result, penalty_name)[0]
    rows, columns = np.argsort(sizes)[: np.isfinite(sizes).sum()], np.argsort(penalties)
    sizes, penalties, cells = sizes[rows], penalties[columns], np.ix_(rows, columns)
    error = np.ma.masked_less_equal(np.ma.masked_invalid(_plane(result, _headline(result))[cells]), 0)
    _label_axis(ax, "x", size_name, sizes)
    _label_axis(ax, "y", penalty_name, penalties)

    def edges(centres: Floats, axis: Any) -> Any:
        scaled = np.pad(axis.get_transform().transform(centres), 1, mode="reflect", reflect_type="odd")
        return axis.get_transform().inverted().transform((scaled[1:] + scaled[:-1]) / 2)

    x, y = edges(sizes, ax.xaxis), edges(penalties, ax.yaxis)
    # The peak is narrow and very high; the colours are for the rest.
    limits = np.quantile(error.compressed(), [0, 0.97]) if error.count() else (1, 10)
    mesh = ax.pcolormesh(x, y, error.T, norm="log", vmin=limits[0], vmax=limits[1], cmap="viridis")
    ax.figure.colorbar(mesh, ax=ax, extend="max", label=f"{_NAMES[_headline(result)]} mean squared error")
    ax.plot(sizes, penalties[error.argmin(axis=1)], color="tab:orange", label="best penalty")
    if forecast is None:
        return
    _threshold(ax, forecast, sizes, "red")
    if forecast.reliable is not None and (doubtful := ~_plane(forecast, "reliable")[cells]).any():
        ax.pcolor(x, y, np.ma.masked_equal(doubtful.T, 0), hatch="///", facecolor="none", edgecolor="0.8", linewidth=0)
        ax.fill([], [], hatch="///", facecolor="none", edgecolor="0.5", label="forecast not reliable")


def pointwise(ax: Axes | None, mean: Floats, variance: Floats) -> Axes:
    ax = _axes(ax)
    for centre, spread in zip(np.atleast_2d(mean.T), 2 * np.sqrt(np.atleast_2d(variance.T)), strict=True):
        order = np.argsort(centre)
        (line,) = ax.plot(centre[order])
        ax.fill_between(
            range(len(order)),
            (centre - spread)[order],
            (centre + spread)[order],
            color=line.get_color(),
            alpha=0.25,
            linewidth=0,
        )
    ax.set(xlabel="test rows, by mean prediction", ylabel="prediction ± 2 standard deviations")
    return ax


def recommendation(ax: Axes | None, result: Recommendation) -> Axes:
    ax = _axes(ax)
    source = "forecast" if result.method == "forecast" else "trained models"
    ax.plot(result.sizes, result.size_mse, ".-", label=f"{source}, each at its best alpha")
    ax.axhline(result.kernel_mse, color="0.4", linestyle="--", label="full kernel")
    chosen = f"real fit: {result.n_components} components, alpha {result.alpha:.3g}, gamma {result.gamma:.3g}"
    ax.plot(result.n_components, result.expected_mse, "*", color="C3", markersize=14, label=chosen)
    ax.set(xscale="log", xlabel="n_components", ylabel="leave-one-out mean squared error")
    ax.legend(fontsize="small")
    return ax
