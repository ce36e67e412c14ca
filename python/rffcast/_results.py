"""Typed, immutable results. Each field has the grid's shape, (sizes, penalties), less the axes given as scalars."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from rffcast import _core, _plot, _text
from rffcast._arrays import Floats
from rffcast._optional import need

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_NOT_ON_GRID = {"on_grid": False}


@dataclass(frozen=True, eq=False, repr=False)
class Frozen:
    """Its arrays are read-only too, also after pickling."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GridResult(Frozen):
    """What a forecast and a simulation share. A field that does not apply is None."""

    N: Floats
    n_components: Floats
    lam: Floats
    alpha: Floats
    train_mse: Floats
    test_mse: Floats | None
    loo_mse: Floats | None
    units: tuple[str, str] = field(metadata=_NOT_ON_GRID)  # the names that the size and the penalty were given under
    axes: tuple[str, ...] = field(metadata=_NOT_ON_GRID)  # those of them that are axes of the fields

    _PRINTED: ClassVar[tuple[str, ...]]

    @classmethod
    def _grid_fields(cls) -> Iterator[str]:
        return (item.name for item in fields(cls) if item.metadata.get("on_grid", True))

    def columns(self) -> dict[str, NDArray[Any]]:
        """The fields that apply, flattened to one entry for each point."""
        return {name: np.ravel(values) for name in self._grid_fields() if (values := getattr(self, name)) is not None}

    def to_frame(self) -> pd.DataFrame:
        """A pandas frame with one row for each point."""
        return need("pandas", "to_frame").DataFrame(self.columns())

    def _table(self, most_rows: int | None = 60) -> str:
        columns = self.columns()
        return _text.table({name: columns[name] for name in self.units + self._PRINTED if name in columns}, most_rows)

    def __repr__(self) -> str:
        return self._table()


@dataclass(frozen=True)
class Info:
    """How a forecast was computed."""

    engine: Literal["cholesky", "spectral"]
    factorizations: int  # Cholesky factorizations and tridiagonal reductions in this call
    cholesky_points: int  # points that the Cholesky engine solved
    threshold: int  # the n_components at which the model starts to interpolate


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Simulation(GridResult):
    """Means over really trained models. The `_trials` fields have one more axis in front, for the trial."""

    train_mse_stderr: Floats
    test_mse_stderr: Floats | None
    loo_mse_stderr: Floats | None
    train_mse_trials: Floats = field(metadata=_NOT_ON_GRID)
    test_mse_trials: Floats | None = field(metadata=_NOT_ON_GRID)
    loo_mse_trials: Floats | None = field(metadata=_NOT_ON_GRID)

    _PRINTED = ("train_mse", "train_mse_stderr", "test_mse", "test_mse_stderr", "loo_mse", "loo_mse_stderr")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Points with error bars, or a heat map for a plane."""
        return _plot.grid(ax, simulation=self)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Forecast(GridResult):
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
    info: Info = field(metadata=_NOT_ON_GRID)

    _PRINTED = ("train_mse", "test_mse", "test_bias2", "test_variance", "loo_mse", "reliable")

    def best(self) -> Best:
        """The point of least test error, or else of least leave-one-out error. A NaN never wins."""
        error = self.loo_mse if self.test_mse is None else self.test_mse
        if error is None:
            raise ValueError("loo is False and there is no test set, but best() needs one of the two errors")
        has_sizes = self.units[0] in self.axes
        shape = (len(error) if has_sizes else 1, -1)
        size, penalty, penalties = _core.best(np.reshape(error, shape))
        if size < 0:
            raise ValueError("every point is NaN, but best() needs one that is not: use larger penalties")
        solved = np.flatnonzero(np.array(penalties) >= 0)

        def at(rows: Any, columns: Any, axes: tuple[str, ...]) -> dict[str, Any]:
            picked = dict.fromkeys(Forecast._grid_fields()) | {
                name: values.reshape(shape)[rows, columns] for name, values in self.columns().items()
            }
            return picked | {"units": self.units, "axes": axes, "info": self.info}

        per_size = Forecast(**at(solved, np.take(penalties, solved), self.units[:1]))
        return Best(**at(size, penalty, ()), per_size=per_size)

    def plot(self, simulation: Simulation | None = None, ax: Axes | None = None) -> Axes:
        """Curves, with the points of `simulation` laid over them, or a heat map for a plane."""
        return _plot.grid(ax, forecast=self, simulation=simulation)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Best(Forecast):
    """The forecast at a grid's best point. `per_size` has each size at its own best penalty, unless all are NaN."""

    per_size: Forecast = field(metadata=_NOT_ON_GRID)


@dataclass(frozen=True, eq=False, repr=False)
class Pointwise(Frozen):
    """Mean and variance of each test prediction over the draw of the features; a column for each of several targets."""

    mean: Floats
    variance: Floats

    def _columns(self) -> dict[str, Floats]:
        if self.mean.ndim == 1:
            return dict(vars(self))
        return {f"{name}_{t}": column for name, values in vars(self).items() for t, column in enumerate(values.T)}

    def to_frame(self) -> pd.DataFrame:
        """A pandas frame with one row for each test row."""
        return need("pandas", "to_frame").DataFrame(self._columns())

    def plot(self, ax: Axes | None = None) -> Axes:
        """The predictions in rising order, in a band of two standard deviations."""
        return _plot.pointwise(ax, self.mean, self.variance)

    def __repr__(self) -> str:
        return _text.table(self._columns(), 20)
