"""The raw text of a document, kept equal to the editor's. It holds secrets, so only `workspace` may import this."""

import io
import itertools
from enum import Enum
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

_revisions = itertools.count()


class Position(NamedTuple):
    """Lines and columns count from 0. A column is in the units of an `Encoding`."""

    line: int
    column: int


class Change(NamedTuple):
    text: str
    # What the text replaces: all of the document, if None.
    span: tuple[Position, Position] | None = None


class Splice(NamedTuple):
    """The rows from `start` up to `stop` are to become `lines`."""

    start: int
    stop: int
    lines: list[str]
    # The one row that the editor's change is within, or -1.
    typed_row: int

    @property
    def growth(self) -> int:
        return len(self.lines) - (self.stop - self.start)


class Encoding(Enum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def units(self, text: str) -> int:
        if self is Encoding.UTF32 or text.isascii():
            return len(text)
        if self is Encoding.UTF8:
            return len(text.encode("utf-8", "surrogatepass"))
        return len(text.encode("utf-16-le", "surrogatepass")) // 2

    def characters(self, line: str, units: int) -> int:
        """How many whole characters of `line` lie within its first `units` units."""
        low, high = 0, min(units, len(line))
        if self.units(line[:high]) <= units:
            return high
        while high - low > 1:
            middle = (low + high) // 2
            if (size := self.units(line[low:middle])) <= units:
                low, units = middle, units - size
            else:
                high = middle
        return low


class Buffer:
    def __init__(self, text: str) -> None:
        # The lines keep their endings.
        self.lines = _split(text)
        # The size is in characters.
        self.size = len(text)
        # Revisions are unique across documents, so one number stands for one text.
        self.revision = next(_revisions)
        # The line that the latest changes were all within, and the revision before them.
        self._typing = -1, self.revision

    def line(self, row: int) -> str:
        return self.lines[row].rstrip("\r\n")

    def revision_around(self, row: int) -> tuple[int, int]:
        return self._typing if row == self._typing[0] >= 0 else (row, self.revision)

    def splice_of_all(self, text: str) -> Splice:
        return self._narrowed(0, len(self.lines), _split(text))

    def splice_of(self, start: Position, end: Position, text: str, encoding: Encoding) -> Splice:
        (first, left), (last, right) = sorted((self._locate(start, encoding), self._locate(end, encoding)))
        changed = self.lines[first][:left] + text + self.lines[last][right:]
        if first and changed.startswith("\n") and self.lines[first - 1].endswith("\r"):
            first -= 1
            changed = self.lines[first] + changed
        lines = _split(changed)
        return self._narrowed(first, last + 1, lines if last == len(self.lines) - 1 else lines[:-1])

    def apply(self, splice: Splice) -> None:
        start, stop, lines, typed_row = splice
        self._typing = self.revision_around(typed_row)
        self.size += sum(map(len, lines)) - sum(map(len, self.lines[start:stop]))
        self.lines[start:stop] = lines
        self.revision = next(_revisions)

    def _narrowed(self, start: int, stop: int, lines: list[str]) -> Splice:
        """The splice without the lines that stay the same, since some editors send the whole text for each key."""
        typed_row = start if stop - start == len(lines) == 1 else -1
        same = Prefix.similarity(self.lines[start:stop], lines)
        start, lines = start + same, lines[same:]
        same = Postfix.similarity(self.lines[start:stop], lines)
        return Splice(start, stop - same, lines[: len(lines) - same], typed_row)

    def _locate(self, position: Position, encoding: Encoding) -> tuple[int, int]:
        """As LSP has it, a position past an end means that end."""
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        return position.line, encoding.characters(self.line(position.line), position.column)


def position_after(start: Position, text: str, encoding: Encoding) -> Position:
    *whole, tail = _split(text)
    return Position(start.line + len(whole), (0 if whole else start.column) + encoding.units(tail))


def _split(text: str) -> list[str]:
    """Lines with their endings, then what follows the last ending. `str.splitlines` also splits at form feeds."""
    lines = io.StringIO(text, newline="").readlines()
    return lines if text and text[-1] not in "\r\n" else [*lines, ""]
