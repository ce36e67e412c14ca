"""Rows from all the blocks of a Dask collection, for the calls that need only a sample."""

import operator
import zlib
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rffcast import _core
from rffcast._inputs.arrays import as_rows, as_weights
from rffcast._parts.blocks import Blocks, is_dask
from rffcast._parts.sample import Sample
from rffcast._runtime.optional import need

# A pilot trains and is judged on up to some 37,000 rows, and on fewer if they are wide.
_MOST_ROWS, _FEWEST_ROWS, _MOST_VALUES = 65_536, 24_576, 2**24


class Drawing(NamedTuple):
    X: Any
    y: Any
    sample_weight: Any
    groups: Any
    population: int | None  # the rows that these were drawn from, unless they are all


def _sample(most: int, seed: int, X: Any, y: Any, sample_weight: Any, groups: Any) -> Sample:
    rows, by = as_rows(X, "X"), None
    _core.require_values(rows, "X")
    more = {"y": y, "sample_weight": as_weights(sample_weight, rows.shape[0]), "groups": groups}
    given = {name: np.asarray(values) for name, values in more.items() if values is not None}
    for name, values in given.items():
        if len(values) != rows.shape[0]:
            raise ValueError(f"{name} has {len(values)} rows, but must have the {rows.shape[0]} of X")
    if groups is not None:
        labels = given["groups"].ravel()
        numbers = labels if labels.dtype.kind in "biuf" else [zlib.crc32(str(label).encode()) for label in labels]
        by = np.array(numbers, np.float64)[:, None]
    return Sample.of(most, rows, None, *given.values(), seed=seed, by=by)


def draw_rows(X: Any, y: Any, sample_weight: Any = None, groups: Any = None, seed: int = 0) -> Drawing:
    """Anything but Dask's rows passes as it is. Copies stay together, or the rows of a group."""
    if not is_dask(X):
        return Drawing(X, y, sample_weight, groups, None)
    blocks = Blocks(X, y=y, sample_weight=sample_weight, groups=groups)
    most = int(np.clip(_MOST_VALUES // max(blocks.no_rows.shape[1], 1), _FEWEST_ROWS, _MOST_ROWS))
    sample = blocks.reduce(partial(_sample, most, seed), operator.add)
    more = iter(sample.more)
    some_y, weights, labels = (None if values is None else next(more) for values in (y, sample_weight, groups))
    if str(getattr(y, "dtype", "")) == "category":  # so that it is still taken for classes
        some_y = need("pandas", "Dask input").Categorical(some_y)
    return Drawing(sample.X, some_y, weights, labels, sample.seen if sample.seen > len(sample.rows) else None)
