"""From labels of any type to the numbers of their classes."""

import numbers
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rffcast._inputs.arrays import Floats, as_matrix

Task: TypeAlias = Literal["regression", "classification"]
Labels: TypeAlias = NDArray[Any]


def _is_missing(label: Any) -> bool:
    return label is None or (not isinstance(label, str) and str(label) in ("nan", "NaN", "NaT", "<NA>"))


def _column(y: Any) -> Labels:
    """NumPy would turn a list of numbers and text into text, and drop a mask."""
    if np.ma.isMaskedArray(y):
        return np.where(np.ma.getmaskarray(y), np.array(None), y.data.astype(object))
    return np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)


def _distinct(y: Any, name: str) -> tuple[Labels, NDArray[np.intp]]:
    """The labels in any order, and each row's place among them."""
    labels = _column(y)
    if labels.ndim == 0 or labels.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} has shape {labels.shape}, but a classification needs one label for each row")
    if labels.dtype == object:  # hashing is faster than sorting these, and needs no order
        places: dict[Any, int] = {}
        codes = np.array([places.setdefault(label, len(places)) for label in labels.flat], np.intp)
        distinct = np.fromiter(places, object)
    else:
        distinct, codes = np.unique(labels.ravel(), return_inverse=True)
    for code, label in enumerate(distinct):
        if _is_missing(label):
            raise ValueError(f"{name} has {label} in row {np.argmax(codes == code)}, but every row must have a label")
    return distinct, codes


def count_labels(y: Any) -> tuple[Labels, NDArray[np.intp]]:
    """The labels in any order, and the rows of each."""
    distinct, codes = _distinct(y, "y")
    return distinct, np.bincount(codes)


def encode_labels(y: Any) -> tuple[Labels, NDArray[np.intp]]:
    """The classes, rising, and each row's place among them."""
    distinct, codes = _distinct(y, "y")
    if distinct.dtype == object and len(set(map(type, distinct))) == 1 and isinstance(distinct[0], numbers.Real):
        distinct = np.array(distinct.tolist())
    try:
        order = np.argsort(distinct)
    except TypeError:  # of several types, or of one without an order
        order = np.array(sorted(range(len(distinct)), key=lambda k: str(distinct[k])))
    if len(distinct) == 1:
        raise ValueError(f"y has only one class, {distinct.tolist()[0]!r}, but a classification needs at least 2")
    return distinct[order], np.argsort(order)[codes]


def codes_among(classes: Labels, y: Any, name: str) -> NDArray[np.intp]:
    """Each row's place among these classes, or -1."""
    distinct, codes = _distinct(y, name)
    if distinct.dtype.kind == classes.dtype.kind == "M":  # as objects, times of different units are never equal
        distinct = distinct.astype(classes.dtype)
    places = {label: place for place, label in enumerate(classes.tolist())}
    return np.array([places.get(label, -1) for label in distinct.tolist()], np.intp)[codes]


def class_targets(codes: NDArray[np.intp], classes: int) -> Floats:
    """+1 for a row's own class and -1 for the others, as the core has them."""
    return np.where(codes[:, None] == (np.arange(classes) if classes > 2 else 1), 1.0, -1.0)


def predicted_codes(scores: NDArray[Any]) -> NDArray[np.intp]:
    """From rows × targets. Two classes share one target, which is positive for the second."""
    return np.asarray(scores[:, 0] > 0 if scores.shape[1] == 1 else scores.argmax(axis=1), np.intp)


def holds_labels(y: Any) -> bool:
    """Whether y is one column of text, booleans or categories."""
    if (values := _column(y)).shape[1:] not in ((), (1,)):
        return False
    typed = y.iloc[:, 0] if hasattr(y, "iloc") and y.ndim == 2 else y
    if str(getattr(typed, "dtype", getattr(typed, "type", ""))).lower().startswith(("categor", "dictionary", "enum")):
        return True
    if values.dtype == object:
        return all(isinstance(value, str | bytes | bool | np.bool_) or _is_missing(value) for value in values.flat)
    return values.dtype.kind in "bUST"


def as_targets(y: Any) -> Floats:
    """rows × targets, for a regression."""
    try:
        return as_matrix(y, "y", vector=True)
    except ValueError as error:
        if "finite real number" in str(error) and holds_labels(y):
            raise ValueError(f"{error}. If y holds classes, give task='classification'") from None
        raise
