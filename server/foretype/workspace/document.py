"""Our copy of an open document, kept equal to the editor's."""

import io
import itertools
from enum import Enum
from typing import NamedTuple

from foretype.syntax.languages import Language
from foretype.workspace.history import History
from foretype.workspace.paths import Location
from foretype.workspace.privacy import veiled

# A longer line is minified code or data: it gets no suggestions and is never context.
MAX_LINE_LENGTH = 10_000

_revisions = itertools.count()


class Position(NamedTuple):
    """Both count from 0, and the column is in the units of an `Encoding`."""

    line: int
    column: int


class Change(NamedTuple):
    text: str
    # What it replaces: all of the document, if None.
    span: tuple[Position, Position] | None = None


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


class Document:
    def __init__(self, location: Location, language: Language, text: str) -> None:
        self.location = location
        self.language = language
        # Where the last edit ended, or the last request was made.
        self.cursor: Position | None = None
        self.history = History()
        self._lines = _split(text)
        # In characters.
        self.size = len(text)
        # Unique across documents, so one number stands for one text.
        self.revision = next(_revisions)
        # The line that the latest changes were all within, and the revision before them.
        self._typing = -1, self.revision

    def __len__(self) -> int:
        return len(self._lines)

    @property
    def text(self) -> str:
        """With its secrets redacted."""
        lines = [self.line(row) for row in range(len(self))]
        shown = zip(veiled(lines), lines, self._lines, strict=True)
        return "".join(redacted + whole[len(line) :] for redacted, line, whole in shown)

    @property
    def has_secrets(self) -> bool:
        return self.text != "".join(self._lines)

    @property
    def line_ending(self) -> str:
        return self._lines[0][len(self.line(0)) :] or "\n"

    def line(self, number: int) -> str:
        """As the editor has it, without its ending."""
        return self._lines[number].rstrip("\r\n")

    def lines(self, start: int, stop: int) -> list[str]:
        """As a prompt should have them. See `clean`."""
        lines = self._lines[start:stop]
        return clean("".join(lines)).replace("\r\n", "\n").replace("\r", "\n").split("\n")[: len(lines)]

    def revision_around(self, row: int) -> tuple[int, int]:
        """Stays the same while only that line changes."""
        return self._typing if row == self._typing[0] >= 0 else (row, self.revision)

    def apply(self, change: Change, encoding: Encoding) -> None:
        if change.span:
            self.replace(*change.span, change.text, encoding)
        else:
            self.replace_all(change.text)

    def replace_all(self, text: str) -> None:
        self._splice(0, len(self), _split(text))

    def replace(self, start: Position, end: Position, text: str, encoding: Encoding) -> None:
        (first, left), (last, right) = sorted((self._locate(start, encoding), self._locate(end, encoding)))
        changed = self._lines[first][:left] + text + self._lines[last][right:]
        if first and changed.startswith("\n") and self._lines[first - 1].endswith("\r"):
            first -= 1
            changed = self._lines[first] + changed
        lines = _split(changed)
        *whole, tail = _split(text)
        self.cursor = Position(start.line + len(whole), (0 if whole else start.column) + encoding.units(tail))
        self._splice(first, last + 1, lines if last == len(self) - 1 else lines[:-1])

    def _splice(self, start: int, stop: int, lines: list[str]) -> None:
        self.history.record(self._lines, start, stop, lines)
        self._typing = self.revision_around(start) if stop - start == len(lines) == 1 else (-1, self.revision)
        self.size += sum(map(len, lines)) - sum(map(len, self._lines[start:stop]))
        self._lines[start:stop] = lines
        self.revision = next(_revisions)

    def _locate(self, position: Position, encoding: Encoding) -> tuple[int, int]:
        """As LSP has it, a position past an end means that end."""
        if position.line >= len(self):
            return len(self) - 1, len(self._lines[-1])
        return position.line, encoding.characters(self.line(position.line), position.column)


def clean(text: str) -> str:
    """Without a byte order mark, and with `?` for each lone surrogate, which has no UTF-8."""
    return text if text.isascii() else text.removeprefix("\ufeff").encode(errors="replace").decode()


def is_readable(*lines: str) -> bool:
    return max(map(len, lines), default=0) <= MAX_LINE_LENGTH and "\0" not in "".join(lines)


def _split(text: str) -> list[str]:
    """Lines with their endings, then what follows the last ending. `str.splitlines` also splits at form feeds."""
    lines = io.StringIO(text, newline="").readlines()
    return lines if text and text[-1] not in "\r\n" else [*lines, ""]
