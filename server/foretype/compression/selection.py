"""The rows that are kept so far, and the tokens that are left for more."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Literal

from foretype.compression.listing import Listing, printed

Count = Callable[[str], int]
Reason = Literal["preserved", "outline", "words", "ami"]


class Selection:
    """Costs are estimated line by line, headers and placeholders included. `text` makes the bound exact."""

    def __init__(self, listings: Sequence[Listing], budget: int, count: Count) -> None:
        self.budget = self.room = budget
        self.count = count
        self.kept: dict[Listing, dict[int, Reason]] = {listing: {} for listing in listings}
        self._history: list[tuple[Listing, set[int], int]] = []
        # A line break joins the indentation after it in some vocabularies, and the punctuation before it in others.
        self._line_tokens = cache(lambda line: max(count(f"\n{line}\n") - 1, 0))

    def size(self, listing: Listing, rows: Iterable[int]) -> int:
        return sum(self._line_tokens(listing.lines[row]) for row in rows)

    def cost(self, listing: Listing, rows: Iterable[int]) -> int:
        """Of adding the rows, and all that they need."""
        return max(self._cost(listing, self._missing(listing, rows)), 0)

    def keep(self, listing: Listing, rows: Iterable[int], reason: Reason) -> None:
        """For good, whether or not they fit. The caller checks that they do."""
        self.offer(listing, rows, reason, leaving=-math.inf)
        self._history.clear()

    def offer(self, listing: Listing, rows: Iterable[int], reason: Reason, leaving: float = 0) -> bool:
        """Keep the rows, if so many tokens are left afterwards."""
        missing = self._missing(listing, rows)
        if (cost := self._cost(listing, missing)) > self.room - leaving:
            return False
        self.room -= cost
        self.kept[listing].update(dict.fromkeys(missing, reason))
        if missing:
            self._history.append((listing, missing, cost))
        return True

    def text(self) -> str:
        """Where the estimates were too low, the latest rows are given up."""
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
