"""Recognises a model that only repeats what the buffer has."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from foretype.syntax.indentation import depth


def copies_next_line(line: str, below: Sequence[str]) -> bool:
    return any(depth(line) == depth(following) and _gist(line) == _gist(following) for following in _filled(below, 1))


def is_third_in_a_row(line: str, above: Sequence[str]) -> bool:
    return _filled(reversed(above), 2) == [line, line]


def _filled(lines: Iterable[str], count: int) -> list[str]:
    return list(islice(filter(str.strip, lines), count))


def _gist(line: str) -> str:
    """Without what a model changes when it copies: spaces, the kind of quote and small punctuation."""
    return re.sub(r"""[\s"'.,;]""", "", line)
