"""From arrays as people hold them to those that the core reads. It checks their shapes and values."""

import numbers
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Matrix: TypeAlias = Any  # a C-ordered array of float32 or float64, or a CSR array of float64

_MOST_STORED = 2**31 - 1  # the core counts a sparse matrix's entries and columns in 32 bits


def _float_type(dtype: np.dtype[Any]) -> type[np.floating[Any]]:
    """The smaller one that loses nothing."""
    return np.float32 if np.can_cast(dtype, np.float32) else np.float64


def _frame(values: Any) -> tuple[list[Any], Iterable[Any]]:
    """The labels and the columns of a pandas, Polars or Arrow frame; none for anything else."""
    if hasattr(values, "iloc") and values.ndim == 2:
        return list(values.columns), (column for _, column in values.items())
    if hasattr(values, "iter_columns"):
        return values.columns, values.iter_columns()
    if hasattr(values, "itercolumns"):
        return values.column_names, values.itercolumns()
    return [], []


def column_names(values: Any) -> list[Any] | None:
    """The labels of a frame."""
    return _frame(values)[0] or None


def _column(values: Any, name: str, label: Any) -> NDArray[Any]:
    """One column that may hold anything; an error names its first entry that is not a finite real number."""
    column = np.asarray(values)
    rule = "but every value must be a finite real number"
    if column.dtype.kind not in "biuf":
        for row, value in enumerate(column):
            is_number = isinstance(value, numbers.Real | np.bool_ | Decimal) and not isinstance(value, np.timedelta64)
            if not is_number:
                raise ValueError(f"{name} has {value!r} in row {row}, column {label!r}, {rule}")
    floats = column.astype(_float_type(column.dtype), copy=False)
    if (bad := np.flatnonzero(~np.isfinite(floats))).size:
        value = "NaN" if np.isnan(floats[bad[0]]) else floats[bad[0]]
        raise ValueError(f"{name} has {value} in row {bad[0]}, column {label!r}, {rule}")
    return floats


def _stack(columns: Iterable[tuple[Any, Any]], name: str) -> Matrix:
    return np.column_stack([_column(values, name, label) for label, values in columns])


def is_sparse(values: Any) -> bool:
    return hasattr(values, "tocsr")


def _compressed(values: Any, name: str) -> Matrix:
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise ValueError(f"{name} is {values!r}, but must have 2 dimensions and real numbers")
    if max(values.nnz, values.shape[1]) > _MOST_STORED:
        raise MemoryError(f"{name} is {values!r}, but may have at most {_MOST_STORED} stored entries or columns")
    rows = values.tocsr().astype(np.float64, copy=False)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def as_rows(values: Any, name: str, *, vector: bool = False) -> Matrix:
    """Copied only if need be: floats stay floats, and sparse rows sparse. With `vector`, one dimension is a column."""
    if is_sparse(values):
        return _compressed(values, name)
    names, columns = _frame(values)
    if names:
        return _stack(zip(names, columns, strict=True), name)
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths, but must be a rectangular array") from error
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        array = np.asarray(values, dtype=object)  # one string in a list has turned the numbers into strings too
    if vector and array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2:
        rule = "1 or 2 dimensions" if vector else f"2 dimensions, rows by columns; for one column use {name}[:, None]"
        raise ValueError(f"{name} has shape {array.shape}, but must have {rule}")
    if array.dtype.kind == "c" and array.imag.any():
        array = np.where(array.imag != 0, array.astype(object), array.real.astype(object))  # to find the column
    if array.dtype.kind not in "biuf" and array.size:
        return _stack(enumerate(array.T), name)
    floats = np.require(array, _float_type(array.dtype), ["C", "A"])
    return floats.ravel().reshape(array.shape)  # a lone row may have any stride


def as_matrix(values: Any, name: str, *, vector: bool = False) -> Floats:
    """As `as_rows`, but always dense and float64: for targets and settings."""
    rows = as_rows(values.toarray() if is_sparse(values) else values, name, vector=vector)
    return np.ascontiguousarray(rows, np.float64)


def require_same_columns(first: Any, first_name: str, second: Any, name: str) -> None:
    """Frames must have the same labels in the same order, as in scikit-learn."""
    expected, found = column_names(first), column_names(second)
    if expected and found and expected != found:
        raise ValueError(f"{name} has the columns {found}, but must have those of {first_name}, in order: {expected}")


def as_weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    if isinstance(sample_weight, numbers.Real):
        return np.full(rows, float(sample_weight))
    weights = as_matrix(sample_weight, "sample_weight", vector=True)
    if weights.shape[1] != 1:
        raise ValueError(f"sample_weight has shape {weights.shape}, but must have one number for each row")
    if len(weights) != rows:
        raise ValueError(
            f"sample_weight has {len(weights)} entries, but must have one for each of the {rows} rows of X"
        )
    return weights[:, 0]


def as_labels(groups: Any, rows: int) -> NDArray[np.int64]:
    """A number for each label, whatever their type."""
    labels = np.asarray(groups, dtype=None if hasattr(groups, "dtype") else object)
    if labels.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"groups has shape {labels.shape}, but must have one label for each of the {rows} rows of X")
    if labels.dtype.kind in "biu":
        return labels.ravel().astype(np.int64)
    numbered: dict[Any, int] = {}
    codes = np.array([numbered.setdefault(label, len(numbered)) for label in labels.ravel().tolist()], np.int64)
    for label, code in numbered.items():
        if label is None or (str(label) in ("nan", "NaT", "<NA>") and not isinstance(label, str)):
            raise ValueError(f"groups has {label} in row {np.argmax(codes == code)}, but every row must have a label")
    return codes
