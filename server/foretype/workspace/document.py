"""A document as every other layer sees it: all text that it hands out has its secrets redacted."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from foretype.syntax.languages import Language
from foretype.workspace.buffer import Buffer, Change, Encoding, Position, Splice, position_after
from foretype.workspace.paths import Location
from foretype.workspace.privacy.redaction import MAX_LINE_LENGTH, PLACEHOLDER, Redaction, clean

__all__ = ["MAX_LINE_LENGTH", "PLACEHOLDER", "Change", "Document", "Encoding", "Position", "clean", "is_readable"]


class Document:
    def __init__(self, location: Location, language: Language, text: str) -> None:
        self.location = location
        self.language = language
        # Where the last edit ended, or the last request was made.
        self.cursor: Position | None = None
        # One level of the indentation that the editor is set to, if it has said.
        self.indentation = ""
        self._buffer = Buffer(text)
        self._redaction = Redaction(self._buffer, language)
        # The edit log is told of each change here, before it is made.
        self.on_splice: Callable[[Document, Sequence[str], Splice], None] = lambda *_: None

    def __len__(self) -> int:
        return len(self._buffer.lines)

    @property
    def size(self) -> int:
        """The number of characters."""
        return self._buffer.size

    @property
    def revision(self) -> int:
        """A number that stands for one text, across all documents."""
        return self._buffer.revision

    def revision_around(self, row: int) -> tuple[int, int]:
        """A revision that stays the same while only that line changes."""
        return self._buffer.revision_around(row)

    @property
    def text(self) -> str:
        """All the lines, with the editor's line endings."""
        return "".join(self.line(row) + _ending(line) for row, line in enumerate(self._buffer.lines))

    @property
    def line_ending(self) -> str:
        return _ending(self._buffer.lines[0]) or "\n"

    def line(self, row: int) -> str:
        """A line without its ending. If it has no secret, it is as the editor has it, with the same columns."""
        [shown], line = self.lines(row, row + 1), self._buffer.line(row)
        return line if shown == clean(line) else shown

    def lines(self, start: int, stop: int) -> list[str]:
        """Lines as a prompt should have them: see `clean`. A line over the limit on length is one NUL."""
        return self._redaction.lines(start, stop)

    def has_secret(self, row: int) -> bool:
        [shown] = self.lines(row, row + 1)
        return PLACEHOLDER in shown and shown != clean(self._buffer.line(row))

    @property
    def has_secrets(self) -> bool:
        return any(self.has_secret(row) for row, line in enumerate(self.lines(0, len(self))) if PLACEHOLDER in line)

    def above(self, row: int, count: int, characters: int) -> list[str]:
        """The lines that end at a row, as many as fit within both limits."""
        return self.lines(row - _fitting(self._buffer.lines[max(row - count, 0) : row][::-1], characters), row)

    def below(self, row: int, count: int, characters: int) -> list[str]:
        """The lines after a row, as many as fit within both limits."""
        return self.lines(row + 1, row + 1 + _fitting(self._buffer.lines[row + 1 : row + 1 + count], characters))

    def apply(self, change: Change, encoding: Encoding) -> None:
        if change.span:
            self.replace(*change.span, change.text, encoding)
        else:
            self.replace_all(change.text)

    def replace_all(self, text: str) -> None:
        self._splice(self._buffer.splice_of_all(text))

    def replace(self, start: Position, end: Position, text: str, encoding: Encoding) -> None:
        self._splice(self._buffer.splice_of(start, end, text, encoding))
        self.cursor = position_after(start, text, encoding)

    def _splice(self, splice: Splice) -> None:
        self.on_splice(self, self._buffer.lines, splice)
        self._buffer.apply(splice)
        self._redaction.follow(splice)


def is_readable(*lines: str) -> bool:
    return max(map(len, lines), default=0) <= MAX_LINE_LENGTH and "\0" not in "".join(lines)


def _fitting(lines: list[str], characters: int) -> int:
    """How many of the first lines have no more than so many characters together."""
    if sum(map(len, lines)) <= characters:
        return len(lines)
    return bisect_right(list(accumulate(map(len, lines))), characters)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
