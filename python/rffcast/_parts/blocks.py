"""Dask arrays and frames, as blocks of rows that stay on their workers."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from rffcast._runtime.optional import need

_Result = TypeVar("_Result")
_FAN_IN = 4  # results that one task merges: each waits in memory for the others


def is_dask(values: Any) -> bool:
    return hasattr(values, "__dask_graph__") and hasattr(values, "ndim")


def in_memory(values: Any) -> Any:
    return values.compute() if is_dask(values) else values


def _is_frame(values: Any) -> bool:
    return hasattr(values, "map_partitions")


class _Cut(NamedTuple):
    blocks: list[Any]
    lengths: tuple[Any, ...]  # NaN where Dask does not know

    @classmethod
    def of(cls, values: Any) -> Self:
        """Dask would optimise X and y apart: it would read their source twice, and merge other partitions of each."""
        if _is_frame(values):
            blocks = values.to_delayed(optimize_graph=False)
            return cls(blocks, (np.nan,) * len(blocks))
        whole_rows = values.rechunk({1: -1}) if values.ndim == 2 and values.numblocks[1] > 1 else values
        return cls(list(whole_rows.to_delayed(optimize_graph=False).flat), whole_rows.chunks[0])

    def counted(self) -> tuple[int, ...]:
        if not np.isnan(self.lengths).any():
            return self.lengths
        dask = need("dask", "Dask input")
        return tuple(dask.compute(*(dask.delayed(np.shape)(block)[0] for block in self.blocks)))


def _aligned(values: Any, name: str, X: _Cut) -> list[Any]:
    """Cut as X is."""
    if values is None or np.isscalar(values):
        return [values] * len(X.blocks)
    arrays = need("dask.array", "Dask input")
    if is_dask(values):
        own = _Cut.of(values)
        if len(own.blocks) == len(X.blocks) and not (np.abs(np.subtract(own.lengths, X.lengths)) > 0).any():
            return own.blocks
        values = values.to_dask_array() if _is_frame(values) else values.copy()
        values = values.compute_chunk_sizes() if np.isnan(values.shape[0]) else values
    if len(values) != sum(lengths := X.counted()):
        raise ValueError(f"{name} has {len(values)} rows, but must have the {sum(lengths)} of X")
    if is_dask(values):
        return _Cut.of(values.rechunk({0: lengths})).blocks
    return _Cut.of(arrays.from_array(np.asarray(values), (lengths, *np.shape(values)[1:]), name=False)).blocks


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
        self._dask, cut = need("dask", "Dask input"), _Cut.of(X)
        columns = [cut.blocks, *(_aligned(values, name, cut) for name, values in others.items())]
        self._blocks, self._lengths = list(zip(*columns, strict=True)), cut.lengths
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
