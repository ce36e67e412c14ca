"""Where the table is in a text file: its separator, its header and its first row."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

WHITESPACE = r"\s+"
MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
MISSING_NUMBER = MISSING | {"none", "-", "--", "."}  # in a text column, these can be categories

# Loose on purpose: a column of "1,5", "12 %" or "$3" must count as numbers, to be read rightly or refused.
NUMBER_LIKE = re.compile(r"[-+−(<>$€£ ]*(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)(?:[eE][-+]?\d+)?[%$€£) ]*")


def fold(name: str) -> str:
    """A column name without letter case and stray spaces."""
    return " ".join(name.casefold().split())


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str] | None  # None with no header
    skip: int  # lines before the first row
    width: int  # the most fields in a row, empty ones at the end included


def _split(line: str, separator: str) -> list[str]:
    if separator == WHITESPACE:
        line, separator = line.replace("\t", " ").strip(), " "
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _is_number(cell: str) -> bool:
    return NUMBER_LIKE.fullmatch(cell) is not None


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _separator(lines: list[str]) -> str:
    """The one that cuts most rows into equally many cells, and leaves the most of them whole numbers."""

    def merit(separator: str) -> tuple[bool, float]:
        rows = [row for line in lines if any(row := _split(line, separator))]
        width = _usual_width(rows)
        even = [row for row in rows if len(row) == width]
        if width < 2 or 2 * len(even) < len(rows):
            return False, 0
        cells = [cell for row in even for cell in row if cell]
        plain = sum(_is_number(cell) and " " not in cell for cell in cells)
        return True, round(plain / len(cells) * len(even) / len(rows), 1) + (separator in "\t;|")

    return max([",", "\t", ";", "|", WHITESPACE], key=merit)


def find_layout(lines: list[str], targets: Collection[str]) -> Layout:
    """From the first lines of a file. `targets` are names that the header is expected to hold."""
    separator = _separator(lines)
    rows = [_split(line, separator) for line in lines]
    width = _usual_width(rows)
    body = [row for row in rows if len(row) == width and any(row)]
    known = [[cell for row in body if (cell := row[j]).casefold() not in MISSING_NUMBER] for j in range(width)]
    numeric = [j for j, cells in enumerate(known) if 2 * sum(map(_is_number, cells)) >= len(cells) > 0]
    used = sum(2 * len(cells) > len(body) for cells in known)

    def is_data(row: list[str]) -> bool:
        cells = [row[j] for j in numeric if j < len(row) and row[j].casefold() not in MISSING_NUMBER]
        return 2 * sum(map(_is_number, cells)) > len(cells) and len(row) >= used and 2 * _filled(row) > min(used, 2)

    first = next((i for i, row in enumerate(rows) if is_data(row)), len(rows))
    wanted = {fold(target) for target in targets if not _is_number(target)}
    # Above the data, a title has few cells. The header may lack one, over a column of row labels.
    full = [
        i
        for i, row in enumerate(rows[: first + 1])
        if _filled(row) >= max(used - 1, min(used, 2)) and len(row) <= width + 1
    ]
    header = next((i for i in reversed(full) if wanted & set(map(fold, rows[i]))), None)
    if header is None:
        header = max((i for i in full if i < first), key=lambda i: min(_filled(rows[i]), used), default=None)
    if header is None and first < len(rows) and width > 2 and rows[first] == list(map(str, range(width))):
        header = first  # what pandas writes for unnamed columns

    skip = first if header is None else header + 1
    most = max(map(len, [*rows[skip:], [""] * width]))
    if header is None:
        return Layout(separator, None, skip, most)
    names = rows[header]
    if len(names) == width - 1 and known[-1]:
        names = ["", *names]  # what R writes above row labels
    return Layout(separator, names, skip, max(most, len(names)))
