"""scikit-learn's checks of X and y, with our messages."""

from typing import Any

from sklearn.utils.validation import validate_data

from rffcast import _core
from rffcast._inputs.arrays import Matrix, as_rows
from rffcast._parts.blocks import is_dask
from rffcast._runtime.optional import need


def validated(estimator: Any, X: Any, reset: bool, **about_y: Any) -> tuple[Matrix, Any]:
    """X and y. `about_y` is y itself with the options of its check, or nothing."""
    if is_dask(X):
        raise ValueError("X is a Dask collection, but partial_fit takes one batch in memory: give it to fit")
    # scikit-learn checks the labels of an Arrow table, but not those of a batch.
    labelled = need("pyarrow", "an Arrow batch").table(X) if hasattr(X, "itercolumns") else X
    try:
        checked = validate_data(estimator, labelled, accept_sparse="csr", reset=reset, **about_y)
    except ValueError as error:  # it says what is wrong with an array; put where it is in front
        for name, values in ({"X": X} | ({"y": about_y["y"]} if about_y.get("y_numeric") else {})).items():
            try:
                _core.require_values(as_rows(values, name, vector=name == "y"), name)
            except ValueError as ours:
                raise ValueError(f"{ours}. {error}") from None
        raise
    X, y = checked if about_y else (checked, None)
    return as_rows(X, "X"), y
