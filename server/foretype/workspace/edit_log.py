"""The latest edits in all open documents, each as whole lines before and after, with secrets redacted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from foretype.workspace.buffer import Splice
from foretype.workspace.document import Document

_MOST_EDITS = 256
# Deletions are counted apart, so that clearing some lines does not push out what was just written.
_MOST_PER_DOCUMENT = 6
# A change of more lines is a paste, a reformat or a reload, which nobody repeats by hand.
_MOST_LINES = 8


@dataclass(frozen=True, eq=False)
class Edit:
    document: Document
    # Where the new lines are now. A deletion's rows are empty, and start where its lines were.
    rows: range
    before: tuple[str, ...]
    # The hashes of the lines before redaction, which tell an undo from a change to a secret.
    hashes: tuple[int, ...] = field(repr=False)

    @property
    def after(self) -> tuple[str, ...]:
        return tuple(self.document.lines(self.rows.start, self.rows.stop))


class EditLog:
    def __init__(self) -> None:
        # The newest edit comes first.
        self.edits: list[Edit] = []

    def record(self, document: Document, lines: Sequence[str], splice: Splice) -> None:
        """Call it before the splice is made to `lines`. Keys on the lines of an earlier edit belong to that edit."""
        touched = [edit for edit in self.edits if edit.document is document and _touches(splice, edit.rows)]
        self.edits = [_moved(edit, document, splice) for edit in self.edits if edit not in touched]
        first = min([splice.start, *(edit.rows.start for edit in touched)])
        last = max([splice.stop, *(edit.rows.stop for edit in touched)])
        rows = range(first, last + splice.growth)
        if max(last - first, len(rows)) > _MOST_LINES:
            return
        before, hashes = document.lines(first, last), list(map(hash, lines[first:last]))
        for edit in sorted(touched, key=lambda edit: (edit.rows.start, edit.rows.stop), reverse=True):
            part = slice(edit.rows.start - first, edit.rows.stop - first)
            before[part], hashes[part] = edit.before, edit.hashes
        after = [*lines[first : splice.start], *splice.lines, *lines[splice.stop : last]]
        if hashes != list(map(hash, after)) and (rows or len(before) <= _MOST_LINES):
            self._add(Edit(document, rows, tuple(before), tuple(hashes)))

    def forget(self, document: Document) -> None:
        self.edits = [edit for edit in self.edits if edit.document is not document]

    def _add(self, new: Edit) -> None:
        alike = [edit for edit in self.edits if edit.document is new.document and bool(edit.rows) == bool(new.rows)]
        if len(alike) == _MOST_PER_DOCUMENT:
            self.edits.remove(alike[-1])
        self.edits = [new, *self.edits][:_MOST_EDITS]


def _touches(splice: Splice, rows: range) -> bool:
    """Whether the splice overlaps the rows, or is a deletion next to another."""
    if not rows and splice.growth and not splice.lines:
        return splice.start <= rows.start <= splice.stop
    return rows.start < splice.stop and splice.start < rows.stop


def _moved(edit: Edit, document: Document, splice: Splice) -> Edit:
    if edit.document is not document or edit.rows.start < splice.stop or not splice.growth:
        return edit
    return replace(edit, rows=range(edit.rows.start + splice.growth, edit.rows.stop + splice.growth))
