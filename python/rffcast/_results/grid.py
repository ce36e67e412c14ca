"""Results on a grid. Each field has its shape, (sizes, penalties), less the axes given as scalars."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rffcast import _core, _plot
from rffcast._inputs.arrays import Floats
from rffcast._results import text
from rffcast._results.frozen import Frozen
from rffcast._runtime.optional import need

if TYPE_CHECKING:
    import pandas as pd

ERRORS = ("train_mse", "test_mse", "loo_mse", "test_error_rate", "loo_error_rate")
NOT_ON_GRID = {"on_grid": False}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GridResult(Frozen):
    """Values at each size and penalty. A field that does not apply is None."""

    N: Floats
    n_components: Floats
    lam: Floats
    alpha: Floats
    train_mse: Floats
    units: tuple[str, str] = field(metadata=NOT_ON_GRID)  # the names that the size and the penalty were given under
    axes: tuple[str, ...] = field(metadata=NOT_ON_GRID)  # those of them that are axes of the fields

    @classmethod
    def _grid_fields(cls) -> Iterator[str]:
        return (item.name for item in fields(cls) if item.metadata.get("on_grid", True))

    def columns(self) -> dict[str, NDArray[Any]]:
        """The fields that apply, flattened to one entry for each point."""
        return {name: np.ravel(values) for name in self._grid_fields() if (values := getattr(self, name)) is not None}

    @property
    def _headline(self) -> str:
        """The name of the error that matters most."""
        raise NotImplementedError

    @property
    def _printed(self) -> tuple[str, ...]:
        """The fields that a table shows, where they apply."""
        raise NotImplementedError

    def _rank(self, planes: dict[str, NDArray[Any]]) -> _core.Best:
        raise NotImplementedError

    def _planes(self) -> _plot.Planes:
        shape = (len(self.N) if self.units[0] in self.axes else 1, -1)
        planes = {name: values.reshape(shape) for name, values in self.columns().items()}
        best = self._rank(planes)
        return _plot.Planes(planes, self.units, self._headline, best.size, np.array(best.penalty_for_size))

    def _best(self, kind: type[GridResult], **more: Any) -> dict[str, Any]:
        """The fields at the best point, and `per_size`, a `kind`."""
        planes, _, _, size, penalties = self._planes()
        if size < 0:
            raise ValueError("every point is NaN, but best() needs one that is not: use larger penalties")
        solved = np.flatnonzero(penalties >= 0)

        def at(rows: Any, columns: Any, axes: tuple[str, ...]) -> dict[str, Any]:
            picked = dict.fromkeys(self._grid_fields()) | {
                name: values[rows, columns] for name, values in planes.items()
            }
            return picked | {"units": self.units, "axes": axes} | more

        return at(size, penalties[size], ()) | {"per_size": kind(**at(solved, penalties[solved], self.units[:1]))}

    def to_frame(self) -> pd.DataFrame:
        """A pandas frame with one row for each point."""
        return need("pandas", "to_frame").DataFrame(self.columns())

    def _table(self, most_rows: int | None = 60) -> str:
        columns = self.columns()
        return text.table({name: columns[name] for name in self.units + self._printed if name in columns}, most_rows)

    def __repr__(self) -> str:
        return self._table()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ErrorGrid(GridResult):
    """What a forecast and a simulation share."""

    test_mse: Floats | None
    loo_mse: Floats | None
    test_error_rate: Floats | None = None  # of a classification
    loo_error_rate: Floats | None = None

    @property
    def _headline(self) -> str:
        names = ("test_error_rate", "loo_error_rate", "test_mse", "loo_mse", "train_mse")
        return next(name for name in names if getattr(self, name) is not None)

    def _rank(self, planes: dict[str, NDArray[Any]]) -> _core.Best:
        rows, absent = self._headline.partition("_")[0], np.empty((0, 0), bool)
        reliable, rate = (planes.get(name, absent) for name in ("reliable", f"{rows}_error_rate"))
        return _core.best(planes[f"{rows}_mse"], reliable, rate)
