"""Dask arrays and frames, as blocks of rows that stay on their workers."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from rffcast._runtime.optional import need

_Result = TypeVar("_Result")
_FAN_IN = 4  # results that one task merges: each waits in memory for the others


def is_dask(values: Any) -> bool:
    return hasattr(values, "__dask_graph__") and hasattr(values, "ndim")


def _is_frame(values: Any) -> bool:
    return hasattr(values, "map_partitions")


def _lengths(values: Any) -> tuple[Any, ...]:
    """Of the blocks; NaN where Dask does not know."""
    return (np.nan,) * values.npartitions if _is_frame(values) else tuple(values.chunks[0])


def _delayed(values: Any) -> list[Any]:
    if _is_frame(values):
        return list(values.to_delayed())
    split = values.ndim == 2 and values.numblocks[1] > 1
    return list((values.rechunk({1: -1}) if split else values).to_delayed().flat)


def _counted(values: Any) -> tuple[int, ...]:
    if not np.isnan(lengths := _lengths(values)).any():
        return lengths
    dask = need("dask", "Dask input")
    return tuple(dask.compute(*(dask.delayed(np.shape)(block)[0] for block in _delayed(values))))


def _aligned(values: Any, name: str, X: Any) -> list[Any]:
    """Cut as X is."""
    ours = _lengths(X)
    if values is None or np.isscalar(values):
        return [values] * len(ours)
    theirs = _lengths(values) if is_dask(values) else ()
    if len(ours) == len(theirs) and not (np.abs(np.subtract(ours, theirs)) > 0).any():
        return _delayed(values)
    arrays, ours = need("dask.array", "Dask input"), _counted(X)
    if _is_frame(values):
        values = values.to_dask_array(lengths=True)
    values = values.copy().compute_chunk_sizes() if np.isnan(theirs).any() else values
    if len(values) != sum(ours):
        raise ValueError(f"{name} has {len(values)} rows, but must have the {sum(ours)} of X")
    if is_dask(values):
        return _delayed(values.rechunk({0: ours}))
    return _delayed(arrays.from_array(np.asarray(values), (ours, *np.shape(values)[1:]), name=False))


def _on_block(number: int, task: Callable[..., _Result], if_empty: _Result, X: Any, *rest: Any) -> _Result:
    try:
        return task(X, *rest) if X.shape[0] else if_empty
    except ValueError as error:
        raise ValueError(f"In block {number}: {error}") from error


def _merged(merge: Callable[[_Result, _Result], _Result], *results: _Result | None) -> _Result | None:
    present = [result for result in results if result is not None]
    return reduce(merge, present) if present else None


class Blocks:
    """The rows of X, with their entries of other arrays, which may be Dask's or not."""

    def __init__(self, X: Any, **others: Any) -> None:
        if X.ndim != 2:
            raise ValueError(f"X has shape {X.shape}, but must have 2 dimensions, rows by columns")
        self._dask, self._lengths = need("dask", "Dask input"), _lengths(X)
        self._blocks = list(
            zip(_delayed(X), *(_aligned(value, name, X) for name, value in others.items()), strict=True)
        )
        self.no_rows = X._meta if _is_frame(X) else np.empty((0, X.shape[1]))  # it has the columns

    def _each(self, task: Callable[..., Any], if_empty: Any = None) -> list[Any]:
        shared = self._dask.delayed([task], traverse=False)[0]  # so that it travels once to each worker
        return [
            self._dask.delayed(_on_block)(number, shared, if_empty, *block) for number, block in enumerate(self._blocks)
        ]

    def reduce(self, task: Callable[..., _Result | None], merge: Callable[[_Result, _Result], _Result]) -> _Result:
        """task(X, *others) where each block lies, merged in their order. A task that has nothing gives None."""
        level = self._each(task)
        while len(level) > 1:
            level = [
                self._dask.delayed(_merged)(merge, *level[at : at + _FAN_IN]) for at in range(0, len(level), _FAN_IN)
            ]
        result: _Result | None = level[0].compute()
        if result is None:
            raise ValueError("X has no row of positive weight, but must have at least one")
        return result

    def map(self, task: Callable[[Any], Any], no_rows: Any) -> Any:
        """A lazy array of task(X), whose type and columns are those of `no_rows`."""
        arrays = need("dask.array", "Dask input")
        return arrays.concatenate(
            [
                arrays.from_delayed(block, (length, *no_rows.shape[1:]), no_rows.dtype)
                for block, length in zip(self._each(task, no_rows), self._lengths, strict=True)
            ]
        )
