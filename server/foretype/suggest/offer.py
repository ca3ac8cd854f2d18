"""Typing through: the last draft answers for as long as the keys follow it."""

from dataclasses import dataclass, replace

from foretype.suggest.draft import Draft
from foretype.suggest.drafting import Drafter
from foretype.suggest.fitting import is_closers
from foretype.workspace.place import Place


@dataclass(frozen=True)
class Offer:
    drafter: Drafter
    draft: Draft

    def remainder(self, place: Place) -> Draft | None:
        """None once anything has happened to the text other than typing the draft's start."""
        made_at, selection = self.drafter.place, self.drafter.anchor.selection
        same_rest = place.after == made_at.after or (is_closers(place.after) and is_closers(made_at.after))
        if self.draft.dedents or not same_rest or place.below != made_at.below:
            return None
        then, now = selection.text_above(made_at), selection.text_above(place)
        if not now.startswith(then) or not (then + self.draft.text).startswith(now):
            return None
        text = self.draft.text[len(now) - len(then) :]
        return replace(self.draft, text=text) if text.strip() else None
