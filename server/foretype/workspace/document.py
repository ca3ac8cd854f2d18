"""A document as every other layer sees it: all text that it hands out has its secrets redacted."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from foretype.syntax.languages import Language
from foretype.workspace.buffer import Buffer, Change, Encoding, Position, position_after
from foretype.workspace.edit_log import Edit, History
from foretype.workspace.paths import Location
from foretype.workspace.privacy.redaction import MAX_LINE_LENGTH, Redaction, clean
from foretype.workspace.privacy.secret_files import PLACEHOLDER

__all__ = ["MAX_LINE_LENGTH", "Change", "Document", "Encoding", "Position", "clean", "is_readable"]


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
        # The lines that each edit replaced, redacted, by its time.
        self._replaced: dict[int, tuple[str, ...]] = {}

    def __len__(self) -> int:
        return len(self._buffer.lines)

    @property
    def size(self) -> int:
        """In characters."""
        return self._buffer.size

    @property
    def revision(self) -> int:
        """Unique across documents, so one number stands for one text."""
        return self._buffer.revision

    def revision_around(self, row: int) -> tuple[int, int]:
        """Stays the same while only that line changes."""
        return self._buffer.revision_around(row)

    @property
    def text(self) -> str:
        """With the editor's line endings."""
        return "".join(self.line(row) + _ending(line) for row, line in enumerate(self._buffer.lines))

    @property
    def line_ending(self) -> str:
        return _ending(self._buffer.lines[0]) or "\n"

    def line(self, row: int) -> str:
        """Without its ending. A line that has no secret is as the editor has it, so its columns are the editor's."""
        [shown], line = self.lines(row, row + 1), self._buffer.line(row)
        return line if shown == clean(line) else shown

    def lines(self, start: int, stop: int) -> list[str]:
        """As a prompt should have them: see `clean`. A line over the limit on length is one NUL."""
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

    @property
    def history(self) -> History:
        """A copy, in which the replaced lines are redacted."""
        edits = self._buffer.history.edits
        self._replaced = {edit.time: self._replaced.get(edit.time) or self._redacted(edit) for edit in edits}
        return History(replace(edit, replaced=self._replaced[edit.time]) for edit in edits)

    def apply(self, change: Change, encoding: Encoding) -> None:
        if change.span:
            self.replace(*change.span, change.text, encoding)
        else:
            self.replace_all(change.text)

    def replace_all(self, text: str) -> None:
        self._redaction.follow(self._buffer.replace_all(text))

    def replace(self, start: Position, end: Position, text: str, encoding: Encoding) -> None:
        self._redaction.follow(self._buffer.replace(start, end, text, encoding))
        self.cursor = position_after(start, text, encoding)

    def _redacted(self, edit: Edit) -> tuple[str, ...]:
        shown = self._redaction.former_lines(edit)
        return tuple(line + _ending(raw) for line, raw in zip(shown, edit.replaced, strict=True))


def is_readable(*lines: str) -> bool:
    return max(map(len, lines), default=0) <= MAX_LINE_LENGTH and "\0" not in "".join(lines)


def _fitting(lines: list[str], characters: int) -> int:
    """How many of the first lines have no more than so many characters together."""
    if sum(map(len, lines)) <= characters:
        return len(lines)
    return bisect_right(list(accumulate(map(len, lines))), characters)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
