"""Takes text from a document in amounts that are bounded by characters, since lines can be of any length."""

from collections.abc import Generator, Iterable, Iterator

from foretype.workspace.document import Document, is_readable
from foretype.workspace.excerpt import Excerpt

# A longer line is data or minified code. It is not indexed, parsed or quoted.
LONGEST_QUOTED_LINE = 1000
# About a millisecond of work.
PAGE_CHARACTERS = 8000
# About a thousand tokens.
EXCERPT_CHARACTERS = 4000
# What a line costs besides its text, in characters.
_PER_LINE = 8
_LINES_PER_READ = 100
# Of an open document. A larger one is not indexed, and gives no definitions.
_MOST_LINES = 20_000
_MOST_CHARACTERS = 1_000_000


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
    """A few at each step, with a space for a line that is too long to quote. A binary file has none."""
    lines: list[str] = []
    while len(lines) < len(document):
        lines += (more := _from(document, len(lines), _LINES_PER_READ) or [" "])
        if not is_readable(*more):
            return []
        yield
    return lines


def redact_ahead(document: Document) -> Iterator[None]:
    """In short steps, after which reading all the lines at once is quick."""
    row = 0
    while row < len(document):
        row += len(_from(document, row, _LINES_PER_READ) or document.lines(row, row + 1))
        yield


def quotable(document: Document, rows: Iterable[int]) -> Iterator[tuple[int, str]]:
    return ((row, line) for row in rows for line in _from(document, row, 1))


def excerpt_of(document: Document, rows: Iterable[int]) -> Excerpt:
    """As many of the rows as are worth quoting. The most telling come first."""
    taken, size = [], 0
    for row, line in quotable(document, rows):
        if (size := size + len(line)) > EXCERPT_CHARACTERS:
            break
        taken.append(row)
    return Excerpt.of(document, taken)


def _from(document: Document, row: int, count: int) -> list[str]:
    """None if the first is too long to quote, which then is not even searched for secrets."""
    return document.below(row - 1, count, LONGEST_QUOTED_LINE)
