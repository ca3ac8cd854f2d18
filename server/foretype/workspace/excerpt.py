"""Reading a document in bounded amounts: an excerpt for a prompt, or all of it in short steps.

The bounds are in characters, since lines can be of any length.
"""

from collections.abc import Container, Generator, Iterable, Iterator
from dataclasses import dataclass, replace

from foretype.workspace.document import Document, is_readable

# A longer line is data or minified code. It is not indexed, parsed or quoted.
LONGEST_QUOTED_LINE = 1000
# An excerpt has at most about a thousand tokens.
EXCERPT_CHARACTERS = 4000
# How many lines edits above an excerpt may move it before it counts as changed.
_DRIFT = 200
# A page is about a millisecond of work, and each line costs some characters' worth besides its text.
PAGE_CHARACTERS, _PER_LINE = 8000, 8
_LINES_PER_READ = 100
# An open document with more than this is not indexed, and gives no definitions.
_MOST_LINES, _MOST_CHARACTERS = 20_000, 1_000_000


@dataclass(frozen=True)
class Excerpt:
    document: Document
    revision: int
    document_lines: int
    # Each line with its row, the most telling first. Rows may be left out between them.
    lines: tuple[tuple[int, str], ...]
    # For a function's signature, the rows of the whole function.
    body: range = range(0)

    @classmethod
    def of(cls, document: Document, rows: Iterable[int]) -> "Excerpt":
        """The rows that are not blank, or none if one is not readable."""
        taken = [(row, line) for row in dict.fromkeys(rows) for line in document.lines(row, row + 1) if line.strip()]
        lines = taken if is_readable(*(line for _, line in taken)) else []
        return cls(document, document.revision, len(document), tuple(lines))

    @property
    def file(self) -> str:
        return self.document.location.file

    @property
    def rows(self) -> list[int]:
        return [row for row, _ in self.lines]

    @property
    def code(self) -> str:
        return "".join(f"{line}\n" for _, line in sorted(self.lines))

    def without(self, rows: Container[int]) -> "Excerpt":
        return replace(self, lines=tuple(line for line in self.lines if line[0] not in rows))

    def is_in(self, document: Document) -> bool:
        # After edits in one place, it has moved by none of the new lines or by all of them.
        for shift in {0, len(document) - self.document_lines}:
            if all(0 <= row + shift < len(document) and document.line(row + shift) == line for row, line in self.lines):
                return True
        around = iter(document.lines(max(min(self.rows) - _DRIFT, 0), max(self.rows) + _DRIFT))
        return all(line in around for _, line in sorted(self.lines))


def excerpt_of(document: Document, rows: Iterable[int]) -> Excerpt:
    """As many of the rows as are worth quoting. The most telling come first."""
    taken, size = [], 0
    for row, line in quotable(document, rows):
        if (size := size + len(line)) > EXCERPT_CHARACTERS:
            break
        taken.append(row)
    return Excerpt.of(document, taken)


def quotable(document: Document, rows: Iterable[int]) -> Iterator[tuple[int, str]]:
    return ((row, line) for row in rows for line in _short_lines(document, row, 1))


def outward(rows: range, centre: int) -> list[int]:
    """The rows in order of their distance from `centre`."""
    return sorted(rows, key=lambda row: abs(row - centre - 0.25))


def is_large(document: Document) -> bool:
    return len(document) > _MOST_LINES or document.size > _MOST_CHARACTERS


def pages(lengths: Iterable[int]) -> Iterator[range]:
    """The rows of lines that have these lengths, a step's worth at a time."""
    start = stop = size = 0
    for stop, length in enumerate(lengths, 1):
        if (size := size + length + _PER_LINE) >= PAGE_CHARACTERS:
            yield range(start, stop)
            start, size = stop, 0
    if start < stop:
        yield range(start, stop)


def read_lines(document: Document) -> Generator[None, None, list[str]]:
    """All lines, a few at each step, with a space for one that is too long to quote. A binary file has none."""
    lines: list[str] = []
    while len(lines) < len(document):
        lines += (more := _short_lines(document, len(lines), _LINES_PER_READ) or [" "])
        if not is_readable(*more):
            return []
        yield
    return lines


def redact_ahead(document: Document) -> Iterator[None]:
    """Redact the document in short steps, after which reading all its lines at once is quick."""
    row = 0
    while row < len(document):
        row += len(_short_lines(document, row, _LINES_PER_READ) or document.lines(row, row + 1))
        yield


def _short_lines(document: Document, row: int, count: int) -> list[str]:
    """The lines from a row on. Empty if the first is too long to quote, which is then not even searched for secrets."""
    return document.below(row - 1, count, LONGEST_QUOTED_LINE)
