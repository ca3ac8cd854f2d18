"""The latest changes to a document, each as whole lines before and after."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

_KEPT = 6
# A larger change is a paste, a reformat or a reload, which nobody repeats by hand.
_LONGEST = 8

_clock = itertools.count()


@dataclass(frozen=True)
class Edit:
    # Where the new lines are now, and the lines that they replaced, with their endings.
    rows: range
    replaced: tuple[str, ...]
    time: int


class History:
    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self.edits = list(edits)

    def record(self, lines: Sequence[str], start: int, stop: int, new: Sequence[str]) -> None:
        """`lines[start:stop]` is about to become `new`. Keys on the lines of an earlier edit belong to that edit."""
        growth = len(new) - (stop - start)
        touched = [edit for edit in self.edits if edit.rows.start < stop and start < edit.rows.stop]
        first = min([start, *(edit.rows.start for edit in touched)])
        last = max([stop, *(edit.rows.stop for edit in touched)])
        self.edits = [_moved(edit, stop, growth) for edit in self.edits if edit not in touched]
        if max(last - first, last - first + growth) > _LONGEST:
            return
        original = list(lines[first:last])
        for edit in sorted(touched, key=lambda edit: -edit.rows.start):
            original[edit.rows.start - first : edit.rows.stop - first] = edit.replaced
        if original != [*lines[first:start], *new, *lines[stop:last]] and last + growth > first:
            self.edits = [*self.edits, Edit(range(first, last + growth), tuple(original), next(_clock))][-_KEPT:]


def _moved(edit: Edit, row: int, growth: int) -> Edit:
    if not growth or edit.rows.start < row:
        return edit
    return replace(edit, rows=range(edit.rows.start + growth, edit.rows.stop + growth))
