"""Text as categories."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rffcast.tables._cells import each_value
from rffcast.tables._names import fold
from rffcast.tables._pandas import Series, pd

GAP = ""
_WHOLE_NUMBER = re.compile(r"^(-?)0*(\d+?)(?:\.0+)?$")  # one program's 007 is another's 7 or 7.0
_READ_AS_GAPS = ("na", "n/a", "none", "null")


def key(cell: str) -> str:
    return _WHOLE_NUMBER.sub(r"\1\2", fold(cell).removesuffix(".") or cell)


def keys(cells: Series) -> Series:
    """The category of each cell, whatever its letter case, its spaces and a full stop at its end."""
    return each_value(cells, lambda text: text.map(key)).fillna(GAP)


def codes(cells: Series, categories: Sequence[str]) -> NDArray[np.intp]:
    """The position of each cell among the categories, or -1."""
    return np.asarray(pd.Index(categories).get_indexer(keys(cells)))


def restore_gaps(cells: Series, categories: Sequence[str]) -> Series:
    """pandas.read_csv takes NA for a gap. Undo that where training had such a category, and no gaps."""
    return cells.fillna(next((key for key in (GAP, *_READ_AS_GAPS) if key in categories), GAP))


def group_labels(cells: Series) -> NDArray[np.intp]:
    """A number for each row. A row with a gap is a group of its own."""
    found = keys(cells)
    return np.asarray(np.where(found == GAP, -1 - np.arange(len(found)), pd.factorize(found)[0]))
