"""Lines taken from a document, which can say whether the document still has them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from foretype.workspace.document import Document, is_readable

# How far edits above an excerpt may move it before it counts as changed.
_DRIFT = 200


@dataclass(frozen=True)
class Excerpt:
    document: Document
    revision: int
    document_lines: int
    # With their rows, the most telling first. Rows may be left out between them.
    lines: tuple[tuple[int, str], ...]
    # For a function's signature, the rows of the whole function.
    body: range = range(0)

    @classmethod
    def of(cls, document: Document, rows: Iterable[int]) -> "Excerpt":
        """Without blank lines, and empty if a line is not readable."""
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


def outward(rows: range, centre: int) -> list[int]:
    """The nearest to `centre` first."""
    return sorted(rows, key=lambda row: abs(row - centre - 0.25))
