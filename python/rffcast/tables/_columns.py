"""From raw columns to numbers or text. A column that is mostly numbers is read as numbers or refused."""

import re
from typing import Any, Literal, TypeAlias

import numpy as np

from rffcast.tables._layout import MISSING, MISSING_NUMBER, NUMBER_LIKE

Decimal: TypeAlias = Literal[".", ","] | None

_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{group}' \u00a0\u202f]\d{{3}})+(?:[{mark}]\d*)?"
_PLAIN = r"[-+]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?"
_OTHER = {".": ",", ",": "."}
_WITH_UNIT = re.compile(r"[-+]?\d*[.,]?\d+ ?[^\d\s]{1,6}")


def _spelling(mark: str) -> str:
    return f"{_PLAIN}|{_GROUPED}".format(mark=mark, group=_OTHER[mark])


def refuse(column: Any, bad: Any, rule: str) -> None:
    if bad.any():
        where = bad.idxmax()
        raise ValueError(f"column {column.name!r}, {column.index.name} {where} has {str(column[where])!r}, {rule}")


def _text(column: Any, missing: frozenset[str]) -> Any:
    text = column.dropna().astype(str).str.strip().astype(object)
    return text[~text.str.casefold().isin(missing)]


def _is_typed(column: Any) -> bool:
    return column.dtype.kind in "biuf"


def _spelt_numbers(column: Any) -> Any:
    """The cells of an untyped column that is mostly numbers, or else None."""
    text = _text(column, MISSING_NUMBER)
    numbers = text.str.fullmatch(NUMBER_LIKE).sum()
    # Measurements with a unit are numbers too; a few labels like "1st" or "4WD" are not.
    measures = text[text.str.fullmatch(_WITH_UNIT).astype(bool)]
    if measures.nunique() > 12 or measures.str.contains(r"\d[.,]\d| ").any():
        numbers = max(numbers, len(measures))
    return text.str.replace("−", "-") if 2 * numbers >= len(text) else None


def _decimal_mark(spelt: list[Any]) -> str:
    """The mark that some value needs. With none, 1,234 could be either."""
    votes = dict.fromkeys(_OTHER, 0)
    for text in spelt:
        fits = {mark: text.str.fullmatch(_spelling(mark)).astype(bool) for mark in _OTHER}
        for mark, other in _OTHER.items():
            votes[mark] += (fits[mark] & ~fits[other]).sum()
    if not any(votes.values()):
        for text in spelt:
            unclear = text.str.fullmatch(_spelling(",")).astype(bool) & text.str.contains(",")
            refuse(text, unclear, "which can be read two ways: give the decimal mark, as --decimal , or --decimal .")
    return "," if votes[","] > votes["."] else "."


def _parse(text: Any, mark: str) -> Any:
    rule = f"but the column is mostly numbers (with the decimal mark {mark!r}): correct the cell or remove its row"
    refuse(text, ~text.str.fullmatch(_spelling(mark)).astype(bool), rule)
    return text.str.replace(f"[{_OTHER[mark]}' \u00a0\u202f]", "", regex=True).str.replace(mark, ".").astype(np.float64)


def has_commas(frame: Any) -> bool:
    """Whether a column of numbers has commas. Then 1.234 in another column may be a thousand."""
    spelt = (_spelt_numbers(column) for _, column in frame.items() if not _is_typed(column))
    return any(text is not None and text.str.contains(",").any() for text in spelt)


def parse_columns(frame: Any, decimal: Decimal) -> dict[str, Any]:
    """Each column as float64 or as strings, with NaN where a value is missing."""
    spelt = {name: _spelt_numbers(column) for name, column in frame.items() if not _is_typed(column)}
    mark = decimal or _decimal_mark([text for text in spelt.values() if text is not None])
    columns = {}
    for name, column in frame.items():
        if name in spelt and spelt[name] is None:
            text = _text(column, MISSING)
            truth = text.str.casefold().map({"true": 1.0, "false": 0.0})
            columns[name] = (truth if truth.notna().all() else text).reindex(frame.index)
            continue
        numbers = _parse(spelt[name], mark).reindex(frame.index) if name in spelt else column.astype(np.float64)
        refuse(column, np.isinf(numbers), "but numbers must be finite")
        columns[name] = numbers
    return columns
