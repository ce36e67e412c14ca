"""Numbers as people spell them."""

import re
from numbers import Number
from typing import Literal, TypeAlias

import numpy as np

from rffcast.tables._cells import as_text, each_value, refuse, sample, without_gaps
from rffcast.tables._pandas import Frame, Series

Mark: TypeAlias = Literal[".", ","]

_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}
_SPACES = " \u00a0\u202f"
_GROUPING = f"'\u2019{_SPACES}"
_SIGNS = "$€£¥₹%"
_SIGN = f"[{_SPACES}]*[{_SIGNS}][{_SPACES}]*"
TRUTH = {"true": "1", "false": "0"}
_MOST_LABELS = 12  # more values than this like "1st" or "4WD" are measurements with a unit
_FEWEST_REPEATS = 3  # of a label, on average
_SLIP_SHARE = 0.1  # words that are more common than this are no slips, but labels or codes
_MOST_SLIPS = 5  # more kinds of word than this make the numbers beside them codes


def _spelling(mark: Mark) -> str:
    plain = f"(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    grouped = f"[1-9][0-9]{{0,2}}(?:[{_OTHER[mark]}{_GROUPING}][0-9]{{3}})+"
    if mark == ".":
        grouped = f"(?:{grouped}|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"  # in India, 12,34,567
    amount = f"(?:{_SIGN})?[-+−]?(?:{plain}|{grouped}(?:[{mark}][0-9]*)?)(?:{_SIGN})?"
    return rf"(?:(?:[-+−]{_SIGN})?{amount}|(?:{_SIGN})?\({amount}\))"


NUMBER = re.compile(f"(?:{_spelling('.')}|{_spelling(',')})")
_WITH_UNIT = rf"[<>~]?{NUMBER.pattern} ?(?:[^0-9\s]{{1,6}})?|[^0-9\s]{{1,3}} [0-9]+[.,][0-9]+"


def _is_typed(cells: Series) -> bool:
    return cells.dtype.kind in "biufm"


def holds_numbers(cells: Series) -> bool:
    """Measurements count even with slips or units among them, so that they are refused and not taken for text."""
    if _is_typed(cells):
        return True
    text = sample(cells)
    if text.empty:  # NA alone may be a category, and a rare word may lie between the sampled cells
        return bool(without_gaps(as_text(cells)).empty)
    if text.str.lower().isin(TRUTH).all():
        return bool(without_gaps(as_text(cells.drop_duplicates())).str.lower().isin(TRUTH).all())
    words = text[~text.str.fullmatch(NUMBER.pattern)]
    common = _SLIP_SHARE * len(text)
    if len(words) > common and text.nunique() <= min(_MOST_LABELS, len(text) // _FEWEST_REPEATS):
        return False  # labels like 1, 2 and 3+
    measures = words[words.str.fullmatch(_WITH_UNIT)]
    if measures.nunique() > _MOST_LABELS or measures.str.contains("[0-9][.,][0-9]| ").any():
        words = words.drop(measures.index)
    return bool(len(words) <= (common if words.nunique() > _MOST_SLIPS else len(text) / 2))


def _spelt(frame: Frame) -> list[Series]:
    return [as_text(cells) for _, cells in frame.items() if not _is_typed(cells) and holds_numbers(cells)]


def evident_mark(*texts: Series) -> Mark | None:
    """The decimal mark that more of the cells need. A value like 1,234 needs neither."""
    dots, commas = (sum(text.str.fullmatch(_spelling(mark)).sum() for text in texts) for mark in _OTHER)
    return None if dots == commas else "." if dots > commas else ","


def has_commas(frame: Frame) -> bool:
    return any(text.str.contains(",").any() for text in _spelt(frame))


def require_mark(frame: Frame) -> Mark:
    texts = _spelt(frame)
    if (mark := evident_mark(*texts)) is None:
        for text in texts:
            unclear = text.str.fullmatch(NUMBER.pattern) & text.str.contains(",")
            refuse(text, unclear, "which can be read two ways: give the decimal mark, as --decimal , or --decimal .")
    return mark or "."


def _parse(text: Series, mark: Mark, strict: bool) -> Series:
    text = without_gaps(text)
    if (truth := text.str.lower()).isin(TRUTH).all():
        return truth.map(TRUTH).astype(np.float64)
    valid = text.str.fullmatch(_spelling(mark))
    if strict:
        advice = "correct the cell, give --decimal, or train with --categorical or --drop"
        refuse(text, ~valid, f"but must hold numbers with the decimal mark {mark!r}: {advice}")
    bare = text[valid].str.replace(f"[{_OTHER[mark]}{_GROUPING}{_SIGNS}+)]", "", regex=True)
    return bare.str.replace("[-−(]+", "-", regex=True).str.replace(mark, ".").astype(np.float64)


def to_numbers(cells: Series, mark: Mark, strict: bool = True) -> Series:
    """Floats, with NaN for gaps. Any other cell is refused, or is NaN too if not `strict`."""
    if cells.dtype == object:  # a spreadsheet or a frame may hold real numbers among the text
        cells = cells.map(lambda cell: str(cell).replace(".", mark) if isinstance(cell, Number) else cell, "ignore")
    if cells.dtype.kind == "m":
        return cells.dt.total_seconds()
    numbers = cells.astype(np.float64) if _is_typed(cells) else each_value(cells, lambda t: _parse(t, mark, strict))
    if strict:
        refuse(cells, np.isinf(numbers), "but numbers must be finite")
    return numbers
