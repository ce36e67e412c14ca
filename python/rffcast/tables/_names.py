"""Finding columns by the names that people type."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

_MOST_LISTED = 12


def fold(text: str) -> str:
    """Text without letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def name_key(name: str) -> str:
    return fold(name.replace("_", " ")).removeprefix("#").lstrip()


def listing(names: Sequence[object]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(map(repr, names[:_MOST_LISTED])) + (f" and {more} more" if more > 0 else "")


def positions(count: int) -> list[str]:
    """The names of columns that have none."""
    return list(map(str, range(count)))


class Header:
    """The columns of a table. If it is not `named`, their names are their positions."""

    def __init__(self, names: Iterable[object], named: bool = True) -> None:
        self.names = [str(name) or f"unnamed {j}" for j, name in enumerate(names)]
        self.named = named
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise ValueError(f"the header has {listing(repeated)} more than once: give each column its own name")
        self._spellings: dict[str, list[str]] = {}
        for name in self.names:
            self._spellings.setdefault(name_key(name), []).append(name)

    def get(self, wanted: str) -> str | None:
        matches = self._spellings.get(name_key(wanted), [])
        if wanted in matches:
            return wanted
        if len(matches) > 1:
            raise ValueError(f"{wanted!r} could be {listing(matches)}: spell the name exactly")
        return matches[0] if matches else None

    def find(self, wanted: str | int, argument: str) -> str:
        """The column with this name, or else at this position."""
        wanted, count = str(wanted), len(self.names)
        if (name := self.get(wanted)) is not None:
            return name
        if re.fullmatch(r"-?\d+", wanted) and -count <= int(wanted) < count:
            return self.names[int(wanted)]
        choices = f"one of {listing(self.names)}, or " if self.named else "(there is no header) "
        raise ValueError(
            f"{argument} is {wanted!r}, but must be {choices}a position from 0 to {count - 1}, or -1 for the last"
        )

    def find_all(self, wanted: str | Iterable[str | int], argument: str) -> list[str]:
        """A text that is no name may be several, with commas between them."""
        found = []
        for text in map(str, [wanted] if isinstance(wanted, str) else wanted):
            found += [self.find(part, argument) for part in ([text] if self.get(text) else text.split(","))]
        return found
