"""A text as lines and statements, which can be printed with any of them left out."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby

from foretype.prompt.formats import commented
from foretype.syntax.languages import Language
from foretype.syntax.statements import Kind, Statement, divide


class Listing:
    def __init__(self, text: str, language: Language, path: str = "") -> None:
        self.language, self.path = language, path
        self.lines = text.removesuffix("\n").split("\n")
        self.rows = range(len(self.lines))
        self.whole = divide(self.lines, language)
        self._outer = {inner: statement for statement in self.whole.walk() for inner in statement.inner}
        self._owners = {row: statement for statement in self.whole.walk() for row in statement.own_rows}

    @property
    def header(self) -> str:
        return commented(f"File: {self.path}", self.language)

    def owner(self, row: int) -> Statement:
        """The innermost statement that the row is in."""
        return self._owners[row]

    def around(self, statement: Statement | None) -> Iterator[Statement]:
        """The statement, then each one that it is in."""
        while statement:
            yield statement
            statement = self._outer.get(statement)

    def needed(self, rows: Iterable[int]) -> set[int]:
        """The rows, and those without which they would not parse."""
        owners = {self.owner(row) for row in rows}
        statements = {outer for owner in owners for outer in self.around(owner)}
        return {row for statement in statements for row in statement.own_rows}

    def text(self, rows: Iterable[int]) -> str:
        return "".join(f"{self.lines[row]}\n" for row in rows).lstrip("\n")

    def abridged(self, kept: Collection[int]) -> str:
        """The kept rows, with a placeholder for each run of the others."""
        lines: list[str] = []
        for is_kept, run in groupby(self.rows, kept.__contains__):
            rows = list(run)
            lines += [f"{self.lines[row]}\n" for row in rows] if is_kept else [self.placeholder(rows)]
        return "".join(lines)

    def placeholder(self, rows: Iterable[int]) -> str:
        # A comment's indentation means nothing to a parser, and a block of comments is still empty.
        first = min(map(self.owner, rows), key=lambda statement: statement.kind is Kind.COMMENT)
        return first.indent + (f"{first.filler}\n" if first.filler else commented("...", self.language))


def printed(kept: Mapping[Listing, Collection[int]]) -> str:
    """Each listing that has rows kept, under a header if there could be several."""
    return "\n".join(
        listing.header * (len(kept) > 1) + listing.abridged(rows) for listing, rows in kept.items() if rows
    )
