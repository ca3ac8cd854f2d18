"""The token budget: how tokens are counted, and the selection of rows that spends them."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Literal

import tiktoken

from foretype.compression.listing import Listing, printed
from foretype.compression.request import CompressionError
from foretype.engine.interface import Engine

Count = Callable[[str], int]
# Why a row is kept: a `preserve` pattern, the outline, words shared with the query, or the model's ranking.
Reason = Literal["preserved", "outline", "words", "ami"]
_MOST_CHARACTERS_PER_TOKEN = 128


def model_count(engine: Engine) -> Count:
    vocabulary = engine.describe().vocabulary
    return lambda text: vocabulary.count((text,))


def encoding_count(name: str) -> Count:
    """tiktoken downloads an encoding on its first use."""
    if name not in (names := tiktoken.list_encoding_names()):
        raise CompressionError(f"tiktoken has no encoding named {name}. Use one of {', '.join(names)}.")
    try:
        encoding = tiktoken.get_encoding(name)
    except (OSError, ValueError) as error:
        raise CompressionError(
            f"Could not download the {name} encoding: {error}\n"
            "Point TIKTOKEN_CACHE_DIR at a folder that has it, or name no tokenizer to count in the model's tokens."
        ) from error
    return lambda text: len(encoding.encode_ordinary(text))


def tail(text: str, tokens: int, count: Count) -> str:
    """As much of the text's end as fits in `tokens`, from the start of a line or a word if one does."""
    text = text[-tokens * _MOST_CHARACTERS_PER_TOKEN :]
    for boundary in (r"(?m)^", r"\b", ""):
        starts = [match.start() for match in re.finditer(boundary, text)]
        first = bisect_left(starts, True, key=lambda start: count(text[start:]) <= tokens)
        if first < len(starts) and count(end := text[starts[first] :]) >= min(tokens // 2, count(text)):
            return end
    return ""


class Selection:
    """The rows that are kept, and the room that is left.

    Costs are estimated line by line, headers and placeholders included. `text` makes the bound exact.
    """

    def __init__(self, listings: Sequence[Listing], budget: int, count: Count) -> None:
        self.budget = self.room = budget
        self.count = count
        self.kept: dict[Listing, dict[int, Reason]] = {listing: {} for listing in listings}
        # The offers that can be undone, each with its cost.
        self._history: list[tuple[Listing, set[int], int]] = []
        # A line break joins the indentation after it in some vocabularies, and the punctuation before it in others.
        self._line_tokens = cache(lambda line: max(count(f"\n{line}\n") - 1, 0))

    def size(self, listing: Listing, rows: Iterable[int]) -> int:
        return sum(self._line_tokens(listing.lines[row]) for row in rows)

    def cost(self, listing: Listing, rows: Iterable[int]) -> int:
        """The tokens that the rows would add, with all that they need in order to parse."""
        return max(self._cost(listing, self._missing(listing, rows)), 0)

    def keep(self, listing: Listing, rows: Iterable[int], reason: Reason) -> None:
        """Keep the rows for good, whether or not they fit. The caller checks that they do."""
        self.offer(listing, rows, reason, leaving=-math.inf)
        self._history.clear()

    def offer(self, listing: Listing, rows: Iterable[int], reason: Reason, leaving: float = 0) -> bool:
        """Keep the rows, if `leaving` tokens are left afterwards."""
        missing = self._missing(listing, rows)
        if (cost := self._cost(listing, missing)) > self.room - leaving:
            return False
        self.room -= cost
        self.kept[listing].update(dict.fromkeys(missing, reason))
        if missing:
            self._history.append((listing, missing, cost))
        return True

    def text(self) -> str:
        """The kept rows, printed. Where the estimates were too low, the latest rows are given up."""
        while (excess := self.count(text := printed(self.kept)) - self.budget) > 0:
            # A large excess is made up in a few steps, and the last of it by one addition at a time.
            enough = self.room + excess // 2
            self._undo()
            while self._history and self.room + self._history[-1][2] < enough:
                self._undo()
        return text

    def _undo(self) -> None:
        listing, rows, cost = self._history.pop()
        self.room += cost
        for row in rows:
            del self.kept[listing][row]

    def _missing(self, listing: Listing, rows: Iterable[int]) -> set[int]:
        return {row for row in listing.needed(rows) if row not in self.kept[listing]}

    def _cost(self, listing: Listing, missing: Collection[int]) -> int:
        kept = self.kept[listing]
        if not missing:
            return 0
        # Only at these rows can a run of rows that are left out begin, or cease to.
        edges = {0, *missing, *(row + 1 for row in missing)} - {len(listing.lines)}

        def gaps(is_kept: Callable[[int], bool]) -> int:
            starts = (row for row in edges if not is_kept(row) and (not row or is_kept(row - 1)))
            return sum(self._line_tokens(listing.placeholder([row]).rstrip()) for row in starts)

        before = gaps(kept.__contains__) if kept else -self.count(listing.header) * (len(self.kept) > 1)
        return self.size(listing, missing) + gaps(lambda row: row in kept or row in missing) - before
