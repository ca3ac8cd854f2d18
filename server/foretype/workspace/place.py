"""The text around a cursor, copied so that a request's input cannot change under it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from foretype.syntax.languages import Language
from foretype.workspace.document import Document, Encoding, Position, clean, is_readable
from foretype.workspace.paths import Location

_LONGEST_WORD = 200


@dataclass(frozen=True)
class Place:
    location: Location
    language: Language
    line: int
    # Whole lines, as far as the reach asked for; then the two halves of the cursor's line.
    above: tuple[str, ...]
    below: tuple[str, ...]
    before: str
    after: str

    @property
    def top(self) -> int:
        """The number of the first line of `above`."""
        return self.line - len(self.above)

    @cached_property
    def word(self) -> str:
        """The part of a name that is typed so far."""
        return re.split(r"\W", self.before[-_LONGEST_WORD:])[-1]

    @property
    def is_inside_a_word(self) -> bool:
        return bool(re.match(r"\w", self.after))

    def text_from(self, line: int) -> str:
        """From the start of that line to the cursor."""
        return "\n".join((*self.above[max(line - self.top, 0) :], self.before))


def place_in(document: Document, position: Position, encoding: Encoding, reach: int) -> Place | None:
    if position.line >= len(document) or not is_readable(line := document.line(position.line)):
        return None
    if position.column > encoding.units(line):
        return None
    column = encoding.characters(line, position.column)
    above = document.lines(max(position.line - reach, 0), position.line)
    below = document.lines(position.line + 1, position.line + 1 + reach // 3)
    # Whether the file ends in a line break makes no difference.
    while below and not below[-1]:
        below.pop()
    return Place(
        document.location,
        document.language,
        position.line,
        above=_readable(above[::-1])[::-1],
        below=_readable(below),
        before=clean(line[:column]),
        after=clean(line[column:]),
    )


def _readable(lines: list[str]) -> tuple[str, ...]:
    return tuple(lines if is_readable(*lines) else takewhile(is_readable, lines))
