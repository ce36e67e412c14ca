"""Whether a target holds classes or a quantity, and what to say about its classes."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rffcast import _core
from rffcast._inputs.arguments import choice
from rffcast._inputs.arrays import Matrix, as_matrix, is_sparse
from rffcast._inputs.classes import Labels, Task, encode_labels, holds_labels, predicted_codes
from rffcast._recommend.rows import Rows

_MOST_CODES, _ROWS_PER_CODE = 50, 5  # more values, or rarer ones, are a count or a measurement
_FEWEST_TO_JUDGE = 20  # rows, to call labels too many; and confusions, to call their order meaningless
_ROWS = 1500  # whose neighbours are compared
_COPY = 1e-12  # of the largest squared distance: a row this close is no neighbour, but the same row
_DISTINCT = 0.5  # classes plainly differ if neighbours disagree at most this share as often as random rows do
_FAR = 0.7  # confused values show no order if they skip this share as many others as random pairs do
_RARE, _MOST_LISTED = 5, 8  # rows of a class, and such classes, for a note
_NO_BETTER = 0.98  # of the error rate of guessing


class Decision(NamedTuple):
    task: Task
    note: str | None = None


def _order_means_nothing(X: Matrix, codes: NDArray[np.intp]) -> bool:
    """Where nearest neighbours differ in a score, they differ by little. Classes are confused with any other."""
    if not is_sparse(X):
        X = (X - X.min(axis=0)).astype(np.float64) / np.maximum(np.ptp(X, axis=0), np.finfo(X.dtype).tiny)
    products = (X @ X.T).toarray() if is_sparse(X) else X @ X.T
    distances = products.diagonal() + products.diagonal()[:, None] - 2 * products
    distances[distances <= _COPY * distances.max()] = np.inf
    steps = np.abs(codes - codes[distances.argmin(axis=1)])
    random_steps = np.abs(codes[:, None] - codes)
    if not _FEWEST_TO_JUDGE <= np.count_nonzero(steps) <= _DISTINCT * len(codes) * (random_steps > 0).mean():
        return False
    return bool(steps[steps > 0].mean() - 1 >= _FAR * (random_steps[random_steps > 0].mean() - 1))


def decide(task: Task | Literal["auto"], X: Matrix, y: Any, option: str = "task={!r}") -> Decision:
    """`option` spells a task as the caller would give it."""
    if choice(task, "task", {"auto": False, "regression": True, "classification": True}):
        return Decision("regression" if task == "regression" else "classification")
    regress, classify = option.format("regression"), option.format("classification")
    if holds_labels(y):
        classes, codes = encode_labels(y)
        if len(codes) >= _FEWEST_TO_JUDGE and 2 * len(classes) > len(codes):
            raise ValueError(
                f"the target has {len(classes)} different labels in {len(codes)} rows, like {classes.tolist()[0]!r}, "
                f"but must hold numbers or classes that recur: choose another target, or insist with {classify}"
            )
        return Decision("classification")

    y = as_matrix(y, "y", vector=True)
    values, codes = np.unique(y, return_inverse=True)
    few = 2 <= len(values) <= min(_MOST_CODES, len(y) / _ROWS_PER_CODE)
    if y.shape != (X.shape[0], 1) or not few or (values % 1).any():
        return Decision("regression")
    found = f"The target has {len(values)} whole values"
    are_codes = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    _core.require_values(X, "X")
    some = np.random.default_rng(0).permutation(len(y))[:_ROWS]
    if are_codes and (len(values) == 2 or _order_means_nothing(X[some], codes.ravel()[some])):
        return Decision(
            "classification", f"{found} whose order means nothing, so they are classes; else give {regress}."
        )
    return Decision("regression", f"{found}, and is taken for a quantity. If they are classes, give {classify}.")


def class_notes(rows: Rows, classes: Labels, rate: float, baseline: float) -> dict[str, bool]:
    """Each note, and whether it applies."""
    counts = np.bincount(predicted_codes(rows.y), rows.weights > 0, len(classes))
    rare, useless = classes[counts < _RARE].tolist(), rate > _NO_BETTER * baseline
    listed = ", ".join(map(repr, rare[:_MOST_LISTED])) + (" and others" if rare[_MOST_LISTED:] else "")
    return {
        f"Too rare to learn, with under {_RARE} rows each: {listed}.": bool(rare),
        "It is about as often wrong as guessing the largest class. Use its probabilities, or class_weight.": useless,
    }
