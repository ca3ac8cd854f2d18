"""Typing through: the last draft answers for as long as the keys follow it."""

from dataclasses import dataclass, replace

from foretype.suggest.draft import Draft
from foretype.suggest.fitting import is_closers
from foretype.suggest.selection import Selection
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace


@dataclass(frozen=True)
class Offer:
    selection: Selection
    place: Place
    draft: Draft

    def remainder(self, place: Place, workspace: Workspace) -> Draft | None:
        """None once anything has happened to the text other than typing the draft's start."""
        if not (self.selection.covers(place) and self.selection.has_seen(workspace.neighbours(place.location.uri))):
            return None
        same_rest = place.after == self.place.after or (is_closers(place.after) and is_closers(self.place.after))
        if self.draft.dedents or not same_rest or place.below != self.place.below:
            return None
        then, now = self.selection.text_above(self.place), self.selection.text_above(place)
        if not now.startswith(then) or not (then + self.draft.text).startswith(now):
            return None
        text = self.draft.text[len(now) - len(then) :]
        return replace(self.draft, text=text) if text.strip() else None
