"""The anchors that the model has read, and the best one that a key can afford."""

from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import Prefix

from foretype.context.scene import Found
from foretype.prompt.wishes import Section
from foretype.suggest.anchor import Anchor, At, drop_anchor
from foretype.suggest.budgets import Budgets
from foretype.suggest.selection import Selection
from foretype.suggest.selector import Selector
from foretype.workspace.place import Place

# Fewer than the engine keeps.
_ANCHORS = 4
# The longest that a key waits for the sources to prepare.
_PATIENCE = 0.01
# How far the text may outgrow a budget: this much makes new context due, and twice this much forces it.
_GROWTH_TOKENS = 150
# A key waits this much longer than for a first prompt if that gets it a full one.
_WORTH_WAITING = 1.5


class Anchorage:
    def __init__(self, selector: Selector, budgets: Budgets) -> None:
        self._selector, self._budgets = selector, budgets
        self._format, self._count = selector.format, selector.count
        self._standard = selector.settings.layout == "standard"
        # The latest first, each with the text that was last sent from it.
        self._anchors: list[tuple[Anchor, str]] = []

    @property
    def is_provisional(self) -> bool:
        """Whether the prompt in use is a short one."""
        return bool(self._anchors) and self._anchors[0][0].selection.budget < self._budgets.full

    @property
    def max_prefill(self) -> int | None:
        """More than this is unread in a key's prompt only if the engine has forgotten it."""
        return None if self._standard else int(2 * _WORTH_WAITING * self._budgets.first)

    def afresh(self, place: Place) -> Anchor:
        self._anchors = []
        return self.for_key(place)

    def for_key(self, place: Place) -> Anchor:
        last = self._anchors[0][0] if self._anchors else None
        if last and self._selector.serves(last.selection, place):
            if self._at(last.selection) is At.LINE_START and last.holds(place):
                return self.remember(last, place)
            if self._is_affordable(moved := self._drop(last.selection, place), place):
                return self.remember(moved, place)
        found = self._selector.find(place, _PATIENCE)
        affordable = (anchor for anchor in self._candidates(place, found) if self._is_affordable(anchor, place))
        anchor = next(affordable, None) or self._drop(self._selector.select(place, self._budgets.first, found), place)
        return self.remember(anchor, place)

    def for_explicit_request(self, place: Place, found: Found) -> Anchor:
        selection = self._selector.select(place, self._budgets.full, found)
        return self._drop(selection, place, At.LAST_PIECE)

    def improvement(self, place: Place, found: Found) -> Anchor:
        """The anchor worth reading in idle time. New context means reading it all again, so it must earn that."""
        fresh = self._selector.select(place, self._budgets.full, found)
        for selection in self._usable(place):
            anchor, has_best = self._drop(selection, place), selection.has_best_of(fresh)
            reaches = selection.first_line <= (fresh.first_line + place.line) // 2
            if selection.budget == fresh.budget and has_best and reaches and self._growth(anchor) <= _GROWTH_TOKENS:
                return anchor
        return self._drop(fresh, place)

    def full(self, place: Place, found: Found) -> Anchor:
        return self._drop(self._selector.select(place, self._budgets.full, found), place)

    def remember(self, anchor: Anchor, place: Place) -> Anchor:
        """Make it the first to be tried, in place of any other from the same selection."""
        others = [entry for entry in self._anchors if entry[0].selection.granted is not anchor.selection.granted]
        self._anchors = [(anchor, self._spelled(anchor, place)), *others][:_ANCHORS]
        return anchor

    def _candidates(self, place: Place, found: Found) -> Iterator[Anchor]:
        yield self.full(place, found)
        for selection in self._usable(place):
            yield self._drop(selection, place)

    def _usable(self, place: Place) -> Iterator[Selection]:
        for anchor, _ in self._anchors:
            if anchor.selection.covers(place) and self._selector.is_true(anchor.selection):
                yield replace(anchor.selection, tabs=self._selector.tabs(place))

    def _is_affordable(self, anchor: Anchor, place: Place) -> bool:
        prompt = self._spelled(anchor, place)
        read = max((Prefix.similarity(prompt, sent) for _, sent in self._anchors), default=0)
        # Whoever asks for the standard layout has chosen to wait.
        unread = 0 if self._standard else self._count((prompt[read:],))
        return unread <= self._budgets.first * _WORTH_WAITING and self._growth(anchor) <= 2 * _GROWTH_TOKENS

    def _growth(self, anchor: Anchor) -> int:
        return self._count(anchor.frozen) - self._budgets.full

    def _drop(self, selection: Selection, place: Place, at: At | None = None) -> Anchor:
        return drop_anchor(selection, self._format, place, At.CURSOR if self._standard else at or self._at(selection))

    def _at(self, selection: Selection) -> At:
        """The nearer the cursor, the more the prompt is like those that the model was trained on."""
        if self._standard:
            return At.CURSOR
        suffix = sum(wish.tokens for wish in selection.granted if wish.section is Section.BELOW)
        return At.LAST_PIECE if 0 < suffix <= self._budgets.unnoticed else At.LINE_START

    def _spelled(self, anchor: Anchor, place: Place) -> str:
        return self._format.spelled(anchor.prompt(anchor.typed(place)))
