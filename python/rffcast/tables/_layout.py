"""Where the table is among the first rows of a file: its separator, its header and its first row."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import TypeAlias

from rffcast.tables._cells import GAPS
from rffcast.tables._names import Header, name_key, positions
from rffcast.tables._numbers import NUMBER

Row: TypeAlias = list[str]
Wanted: TypeAlias = Collection[str] | None  # names that a header is expected to hold; None if there is no header

WHITESPACE = r"\s+"
YEARS = range(1800, 2101)
_REMEMBERED = 2**13  # cells: each of the first rows is looked at several times
_MOST_YEARS_APART = 10  # in a header of only two
_FEWEST_REPEATS = 3  # of a category, on average


def split(lines: list[str], separator: str) -> dict[int, Row]:
    """Each row under the number of its last line."""
    if separator == WHITESPACE:
        lines, separator = [line.replace("\t", " ").strip() + "\n" for line in lines], " "
    limit = csv.field_size_limit(sys.maxsize)
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = {}
        for row in reader:
            rows[reader.line_num] = [cell.strip() for cell in row]
        return rows
    finally:
        csv.field_size_limit(limit)


@lru_cache(_REMEMBERED)
def _is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _found(row: Row, keys: set[str]) -> int:
    return len(keys.intersection(map(name_key, row)))


def find_separator(lines: list[str], wanted: Wanted) -> str:
    """The one that brings out the wanted names, cuts most rows into equally many cells, and leaves numbers whole."""
    keys = {name_key(name) for name in wanted or ()}

    def merit(separator: str) -> tuple[int, bool, float]:
        rows = [row for row in split(lines, separator).values() if any(row)]
        width = _usual_width(rows)
        even = [row for row in rows if len(row) == width]
        headers = (row for row in rows if len(row) >= min(width, 2) and not any(map(_is_number, row)))
        found = max((_found(row, keys) for row in headers), default=0)
        if width < 2 or 2 * len(even) < len(rows):
            return found, False, 0
        cells = [cell for row in even for cell in row if cell]
        plain = sum(_is_number(cell) and " " not in cell for cell in cells)
        return found, True, round(plain / len(cells) * len(even) / len(rows), 1) + (separator in "\t;|")

    return max([",", "\t", ";", "|", WHITESPACE], key=merit)


class Shape:
    """What the rows of data look like."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = _usual_width(rows)
        body = [row for row in rows if len(row) == self.width and any(row)]
        known = [[cell for cell in cells if cell.lower() not in GAPS] for cells in zip(*body, strict=True)]
        self.numeric = [j for j, cells in enumerate(known) if 2 * sum(map(_is_number, cells)) >= len(cells) > 0]
        self.used = sum(2 * len(cells) > len(body) for cells in known)
        self.end = max((j + 1 for row in body for j, cell in enumerate(row) if cell), default=0)

    def numeric_cells(self, row: Row) -> Row:
        return [row[j] for j in self.numeric if j < len(row) and row[j].lower() not in GAPS]

    def is_data(self, row: Row) -> bool:
        cells = self.numeric_cells(row)
        return 2 * sum(map(_is_number, cells)) > len(cells) and len(row) >= self.used

    def is_full(self, row: Row) -> bool:
        """A title has few cells. A header may lack one, over a column of row labels."""
        return _filled(row) >= max(self.used - 1, min(self.used, 2)) and len(row) <= self.width + 1

    def is_preamble(self, row: Row) -> bool:
        return len(row) < self.used or ("".join(row).startswith("#") and not self.is_data(row))

    def is_series(self, row: Row) -> bool:
        """Whether its numbers are years, or the 0, 1, 2, … that pandas writes over unnamed columns."""
        cells = list(filter(_is_number, self.numeric_cells(row)))
        if len(cells) > 2 and cells == positions(len(cells)):
            return True
        years = [int(cell) for cell in cells if len(cell) == 4 and cell.isdigit() and int(cell) in YEARS]
        return (
            len(years) == len(set(years)) == len(cells) > 1
            and years in (sorted(years), sorted(years, reverse=True))
            and min(abs(a - b) for a, b in pairwise(years)) <= _MOST_YEARS_APART
        )


@dataclass(frozen=True)
class Layout:
    header: Header
    start: int  # the position of the first row of data
    shape: Shape


def _row_with_names(rows: list[Row], shape: Shape, wanted: Collection[str], first: int | None) -> int | None:
    """Details of an export may look like the `first` row of data, so the header may be below that too."""
    keys = set(map(name_key, wanted))
    merits = {}
    for i, row in enumerate(rows):
        is_above = first is not None and i <= first
        found = _found(row, keys) if is_above or not shape.is_data(row) else 0
        if found > 1 or (found and shape.is_full(row)):
            looks = min(_filled(row), shape.used), len(row) == shape.width, not shape.is_data(row)
            merits[i] = found, *looks, i if is_above else -i
    return max(merits, key=merits.__getitem__, default=None)


def _row_of_unique_words(rows: list[Row], shape: Shape) -> int | None:
    """In a table of nothing but categories, the header is the one row whose words do not recur below it."""
    full = [i for i, row in enumerate(rows) if len(row) == shape.width and shape.is_full(row)]
    columns = list(zip(*(rows[i] for i in full), strict=True))
    recur = any(_FEWEST_REPEATS * len(set(cells)) <= len(cells) for cells in columns)
    return full[0] if recur and all(cells[0] not in cells[1:] for cells in columns) else None


def _header_row(rows: list[Row], shape: Shape, wanted: Collection[str]) -> int | None:
    data = [i for i, row in enumerate(rows) if shape.is_data(row)]
    first = data[0] if data else None
    if (named := _row_with_names(rows, shape, wanted, first)) is not None:
        return named
    if not shape.numeric:
        return _row_of_unique_words(rows, shape)
    series = [i for i in data if shape.is_series(rows[i])]
    if first in series and 2 * len(series) <= len(data):
        return first
    above = [i for i, row in enumerate(rows[:first]) if shape.is_full(row) and shape.numeric_cells(row)]
    above.sort(key=lambda i: -i if rows[i][0].startswith("#") else 0)  # of comments, the last is the header
    return max(above, key=lambda i: min(_filled(rows[i]), shape.used), default=None)


def _names(row: Row, shape: Shape) -> Row:
    if row[0] == "#" and len(row) > shape.width:  # what numpy.savetxt writes before a header
        row = row[1:]
    if len(row) == shape.end - 1 > 1:  # what R writes above row labels
        row = ["", *row]
    end = max(j + 1 for j, name in enumerate(row) if name)
    return [re.sub(r"^#\s*(?=\S+$)", "", row[0]), *row[1:end]]


def find_layout(rows: list[Row], wanted: Wanted) -> Layout:
    if not any(map(any, rows)):
        raise ValueError("it has no rows: give a table with a row for each sample")
    shape = Shape(rows)
    if wanted is not None and (at := _header_row(rows, shape, wanted)) is not None:
        return Layout(Header(_names(rows[at], shape)), at + 1, shape)
    start = sum(1 for _ in takewhile(shape.is_preamble, rows))
    return Layout(Header(positions(shape.end), named=False), start, shape)
