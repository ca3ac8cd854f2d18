"""Splits a listing into chunks at its definitions, and a chunk into blocks where its perplexity spikes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import pstdev

from foretype.compression.listing import Listing
from foretype.syntax.statements import Kind, Statement

# A function with more characters is split as a class is, so that the model can read each part with the query.
_LONGEST_FUNCTION = 4000
# The statements between definitions are gathered into chunks of about so many characters.
_RUN = 600
# A chunk with fewer lines is kept whole or not at all.
_SHORTEST_DIVIDED = 5
# How far a spike stands above both its neighbours, in standard deviations over the function.
_SPIKE = 0.2


@dataclass(frozen=True, eq=False)
class Chunk:
    """A definition with the comments above it, or a run of other statements."""

    listing: Listing
    statements: Sequence[Statement]

    @property
    def rows(self) -> range:
        return range(self.statements[0].start, self.statements[-1].stop)

    @cached_property
    def text(self) -> str:
        return self.listing.text(self.rows)

    @property
    def signature(self) -> list[int]:
        last = self.statements[-1]
        return last.own_rows if last.defines else []

    @property
    def is_divisible(self) -> bool:
        parts = len(self.statements) + sum(len(statement.inner) for statement in self.statements)
        return parts > 1 and self.text.count("\n") >= _SHORTEST_DIVIDED

    @property
    def name(self) -> str:
        names = [statement.name for statement in self.listing.around(self.statements[-1])]
        return ".".join(filter(None, reversed(names)))


def split(listing: Listing) -> list[Chunk]:
    groups = _groups(listing, listing.whole.inner or [listing.whole])
    return [Chunk(listing, group) for group in groups if group]


def _groups(listing: Listing, statements: Sequence[Statement]) -> Iterator[Sequence[Statement]]:
    run: list[Statement] = []
    for statement in statements:
        if _is_opened(listing, statement):
            yield run
            yield from _groups(listing, statement.inner)
            run = []
        elif statement.defines:
            cut = len(run)
            while cut and run[cut - 1].kind is Kind.COMMENT and listing.lines[run[cut - 1].stop].strip():
                cut -= 1
            yield from (run[:cut], [*run[cut:], statement])
            run = []
        elif run and _is_full(listing, run, statement):
            yield run
            run = [statement]
        else:
            run.append(statement)
    yield run


def _is_opened(listing: Listing, statement: Statement) -> bool:
    """Whether the statement is no chunk itself, but holds chunks, as a class does."""
    if statement.kind is not Kind.FUNCTION and any(inner.kind is Kind.FUNCTION for inner in statement.walk()):
        return True
    return bool(statement.inner) and _length(listing, statement.start, statement.stop) > _LONGEST_FUNCTION


def _is_full(listing: Listing, run: Sequence[Statement], following: Statement) -> bool:
    """A run ends at a blank line, or without one at twice its usual length."""
    return _length(listing, run[0].start, following.stop) > _RUN * (2 if listing.lines[following.start].strip() else 1)


def _length(listing: Listing, start: int, stop: int) -> int:
    return sum(map(len, listing.lines[start:stop]))


def blocks(chunk: Chunk, perplexities: Mapping[int, float]) -> list[list[int]]:
    """The rows of each block. A block is whole statements, and the signature is in none."""
    owner, signature = chunk.listing.owner, set(chunk.signature)
    body = {row: perplexities[row] for row in perplexities if row not in signature}
    starts = sorted(owner(row).start for row in (*spikes(body), *signature))
    found = defaultdict(list)
    for row in chunk.rows:
        if row not in signature:
            found[bisect_right(starts, owner(row).start)].append(row)
    return list(found.values())


def spikes(perplexities: Mapping[int, float]) -> list[int]:
    rows, values = list(perplexities), list(perplexities.values())
    margin = _SPIKE * pstdev(values or [0])
    return [rows[at] for at in range(1, len(rows) - 1) if values[at] > max(values[at - 1], values[at + 1]) + margin]
