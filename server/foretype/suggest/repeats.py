"""Recognises a model that only repeats what the buffer has."""

from collections.abc import Iterable, Sequence
from itertools import islice

from rapidfuzz import fuzz

from foretype.syntax.indentation import depth

# Low enough for another quote or a comma; `assert f(1) == 1` over `assert f(2) == 2` scores 85.
_NEAR_COPY = 92


def copies_next_line(line: str, below: Sequence[str]) -> bool:
    return any(
        depth(line) == depth(following) and fuzz.ratio(_squeezed(line), _squeezed(following)) >= _NEAR_COPY
        for following in _filled(below, 1)
    )


def is_third_in_a_row(line: str, above: Sequence[str]) -> bool:
    return _filled(reversed(above), 2) == [line, line]


def _filled(lines: Iterable[str], count: int) -> list[str]:
    return list(islice(filter(str.strip, lines), count))


def _squeezed(line: str) -> str:
    return "".join(line.split()).replace("'", '"').rstrip(",;")
