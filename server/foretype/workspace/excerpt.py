"""Lines taken from a document, which can say whether the document still has them."""

from collections.abc import Sequence
from dataclasses import dataclass

from foretype.workspace.document import Document

# How far edits above an excerpt may move it before it counts as changed.
_DRIFT = 200


@dataclass(frozen=True)
class Excerpt:
    document: Document
    start: int
    stop: int
    code: str

    @classmethod
    def of(cls, document: Document, start: int, stop: int) -> "Excerpt":
        return cls(document, start, stop, "\n".join(document.lines(start, stop)).strip("\n") + "\n")

    def is_in(self, documents: Sequence[Document]) -> bool:
        if self.document not in documents:
            return False
        around = self.document.lines(max(self.start - _DRIFT, 0), self.stop + _DRIFT)
        return f"\n{self.code}" in "\n".join(("", *around, ""))

    def overlaps(self, other: "Excerpt") -> bool:
        return self.document is other.document and self.start < other.stop and other.start < self.stop
