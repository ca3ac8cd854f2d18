"""The text around a cursor, copied so that a request's input cannot change under it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from foretype.syntax.brackets import Nesting, nesting_under
from foretype.syntax.languages import Language
from foretype.syntax.lexing import LETTER
from foretype.workspace.document import MAX_LINE_LENGTH, Document, Encoding, Position, clean, is_readable
from foretype.workspace.paths import Location

HOLDS_A_SECRET = "seems to hold a secret, which no model is shown"
_LONGEST_WORD = 200
# A place's reach is also counted in characters, so that very long lines cannot make redacting it delay a key.
_FEWEST_CHARACTERS, _CHARACTERS_PER_LINE = 24_000, 32
_WORD = re.compile(f"^{LETTER}*")


@dataclass(frozen=True)
class Place:
    location: Location
    language: Language
    revision: int
    cursor: Position
    encoding: Encoding
    # Whole lines, as far as the reach asked for and with secrets redacted; then the two halves of the cursor's line.
    above: tuple[str, ...]
    below: tuple[str, ...]
    before: str
    after: str
    # One level of the indentation that the editor is set to, if it has said.
    indentation: str = ""

    @property
    def line(self) -> int:
        return self.cursor.line

    @property
    def top(self) -> int:
        """The number of the first line of `above`."""
        return self.line - len(self.above)

    @cached_property
    def word(self) -> str:
        """The part of a name that is typed so far."""
        return str(_WORD.findall(self.before[-_LONGEST_WORD:][::-1])[0])[::-1]

    @property
    def is_inside_a_word(self) -> bool:
        return bool(re.match(LETTER, self.after))

    @cached_property
    def nesting(self) -> Nesting:
        return nesting_under(self.above, self.language)

    def span_of(self, before: str, after: str) -> tuple[Position, Position]:
        """The range of text that stands directly before and after the cursor."""
        line, column = self.cursor
        return Position(line, column - self.encoding.units(before)), Position(line, column + self.encoding.units(after))

    def text_between(self, start: Position, end: Position) -> tuple[str, str]:
        """The reverse of `span_of`."""
        before = self.encoding.characters(self.before[::-1], self.cursor.column - start.column)
        after = self.encoding.characters(self.after, end.column - self.cursor.column)
        return self.before[len(self.before) - before :], self.after[:after]

    def text_from(self, line: int) -> str:
        """From the start of that line to the cursor."""
        return "\n".join((*self.above[max(line - self.top, 0) :], self.before))


def place_in(document: Document, position: Position, encoding: Encoding, reach: int) -> Place | None:
    """The place at a position, or None where there is an `objection`."""
    if objection(document, position, encoding):
        return None
    column = encoding.characters(line := document.line(position.line), position.column)
    characters = max(reach * _CHARACTERS_PER_LINE, _FEWEST_CHARACTERS)
    above = document.above(position.line, reach, characters)
    below = document.below(position.line, reach // 3, characters // 3)
    # Whether the file ends in a line break makes no difference.
    while below and not below[-1]:
        below.pop()
    return Place(
        document.location,
        document.language,
        document.revision,
        position,
        encoding,
        above=_readable(above[::-1])[::-1],
        below=_readable(below),
        before=clean(line[:column]),
        after=clean(line[column:]),
        indentation=document.indentation,
    )


def objection(document: Document, position: Position, encoding: Encoding) -> str:
    """What is wrong with the line that a position is in, if anything."""
    if position.line >= len(document):
        return "is past the end of the text"
    if not is_readable(line := document.line(position.line)):
        return f"is binary, or over {MAX_LINE_LENGTH:,} characters long"
    # A suggestion is fitted to the real text of its line, so the cursor's line cannot be redacted.
    if document.has_secret(position.line):
        return HOLDS_A_SECRET
    return "ends before the cursor" if position.column > encoding.units(line) else ""


def _readable(lines: list[str]) -> tuple[str, ...]:
    return tuple(takewhile(is_readable, lines) if "\0" in "".join(lines) else lines)
