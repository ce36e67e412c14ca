"""A random sample of rows that come in parts. It does not depend on how they are cut, nor on their order."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rffcast import _core
from rffcast._inputs.arrays import Floats, Matrix, is_sparse

_MOST_TOGETHER = 64  # more equal rows are a category, not copies, and are drawn one by one


def _keys(identity: Matrix, seed: int) -> NDArray[np.uint64]:
    keys = _core.hash_rows(identity, seed)
    _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    common = np.flatnonzero(counts[which] > _MOST_TOGETHER)
    keys[common] = _core.hash_rows(np.column_stack([keys[common], common]).astype(np.float64), seed)
    return keys


def _stack(a: Any, b: Any) -> Any:
    if is_sparse(a) or is_sparse(b):
        from scipy import sparse

        return sparse.vstack([sparse.csr_array(part, dtype=np.float64) for part in (a, b)], "csr")
    return np.concatenate([a, b])


@dataclass(frozen=True)
class Sample:
    """The rows of least keys. A key is a hash of the row, so copies are drawn together."""

    most: int
    rows: NDArray[np.intp]  # their places among all the rows
    keys: NDArray[np.uint64]
    X: Matrix
    weights: Floats
    more: tuple[NDArray[Any], ...]  # other arrays with an entry for each row, such as y
    seen: int  # rows

    @classmethod
    def of(
        cls, most: int, X: Matrix, weights: Floats | None, *more: NDArray[Any], seed: int = 0, by: Matrix = None
    ) -> Self:
        """Of the rows of positive weight. Those that are equal in `by`, or else in X, stay together."""
        rows = np.arange(X.shape[0])
        weights = np.ones(len(rows)) if weights is None else weights
        whole = cls(most, rows, _keys(X if by is None else by, seed), X, weights, more, len(rows))
        return whole._least(np.flatnonzero(weights))

    def _least(self, among: NDArray[np.intp]) -> Self:
        at = (
            among
            if len(among) <= self.most
            else np.sort(among[np.argpartition(self.keys[among], self.most)[: self.most]])
        )
        taken = {name: getattr(self, name)[at] for name in ("rows", "keys", "X", "weights")}
        return replace(self, **taken, more=tuple(values[at] for values in self.more))

    def __add__(self, later: Self) -> Self:
        both = replace(
            self,
            **{name: _stack(getattr(self, name), getattr(later, name)) for name in ("keys", "X", "weights")},
            rows=_stack(self.rows, self.seen + later.rows),
            more=tuple(map(_stack, self.more, later.more)),
            seen=self.seen + later.seen,
        )
        return both._least(np.arange(len(both.rows)))

    def __sizeof__(self) -> int:
        """Dask goes by it."""
        return int((self.X.data if is_sparse(self.X) else self.X).nbytes)
