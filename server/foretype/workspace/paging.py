"""Takes text from a document in amounts that are bounded by characters, since lines can be of any length."""

from collections.abc import Generator, Iterable, Iterator
from itertools import accumulate, takewhile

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
    """A page at each step, with a space for a line that is too long to quote. A binary or minified file has none."""
    lines: list[str] = []
    # The document may be edited between steps.
    rows = takewhile(lambda row: row < len(document), range(len(document)))
    for page in pages(len(document.line(row)) for row in rows):
        if not is_readable(*(more := document.lines(page.start, page.stop))):
            return []
        lines += [line if len(line) <= LONGEST_QUOTED_LINE else " " for line in more]
        yield
    return lines


def quotable(document: Document, rows: Iterable[int]) -> list[int]:
    return [row for row in rows if row < len(document) and len(document.line(row)) <= LONGEST_QUOTED_LINE]


def excerpt_of(document: Document, rows: Iterable[int]) -> Excerpt:
    """As many of the rows as are worth quoting. The most telling come first."""
    short = quotable(document, rows)
    sizes = accumulate(len(document.line(row)) for row in short)
    return Excerpt.of(document, (row for row, size in zip(short, sizes, strict=True) if size <= EXCERPT_CHARACTERS))
