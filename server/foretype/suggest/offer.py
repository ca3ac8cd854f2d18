"""Typing through: the last draft answers for as long as the keys follow it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foretype.suggest.draft import Draft
from foretype.suggest.fitting import is_closers
from foretype.suggest.selection import Selection
from foretype.workspace.document import Document
from foretype.workspace.place import Place


@dataclass(frozen=True)
class Offer:
    selection: Selection
    place: Place
    draft: Draft

    def remainder(self, place: Place, neighbours: Sequence[Document]) -> Draft | None:
        """None once anything has happened to the text other than typing the draft's start."""
        if not self.selection.serves(place, neighbours):
            return None
        same_rest = place.after == self.place.after or (is_closers(place.after) and is_closers(self.place.after))
        if self.draft.dedents or not same_rest or place.below != self.place.below:
            return None
        then, now = self.selection.text_above(self.place), self.selection.text_above(place)
        if not now.startswith(then) or not (then + self.draft.text).startswith(now):
            return None
        text = self.draft.text[len(now) - len(then) :]
        return replace(self.draft, text=text) if text.strip() else None
