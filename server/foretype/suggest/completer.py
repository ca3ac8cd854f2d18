"""The way into suggestions, for the server, the commands and the benchmarks alike."""

import asyncio
import re

from foretype.context.surroundings import most_lines
from foretype.engine.interface import Engine, Urgency
from foretype.prompt.counting import TokenCounter
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.suggest.anchor import Anchor
from foretype.suggest.anchorage import Anchorage
from foretype.suggest.budgets import Budgets
from foretype.suggest.draft import Draft, Suggestion
from foretype.suggest.drafting import Drafter
from foretype.suggest.errand import Errand
from foretype.suggest.fitting import fit
from foretype.suggest.offer import Offer
from foretype.suggest.refresher import Refresher
from foretype.suggest.repeats import is_third_in_a_row
from foretype.suggest.selector import Selector
from foretype.workspace.document import Position
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace

# Seconds from a hint to the work: most edits are followed by a request, and most tabs by another tab.
_AFTER_EDIT = 0.01
_AFTER_FOCUS = 0.15
# The editor gets the processor to draw the reply.
_AFTER_REPLY = 0.001
# A place reaches this much further up than a new prompt does, so that the prompt lasts while lines are added.
_LINES_TYPED = 50


class Completer:
    """Call `close` before the engine closes."""

    def __init__(self, workspace: Workspace, engine: Engine, settings: Settings) -> None:
        self._workspace, self._engine = workspace, engine
        self._count = TokenCounter(engine.describe().vocabulary)
        self._next_key = Errand()
        self._set_up(settings)

    def configure(self, settings: Settings) -> None:
        self.close()
        self._set_up(settings)

    def close(self) -> None:
        self._next_key.stop()
        self._refresher.stop()

    def place(self, uri: str, position: Position) -> Place | None:
        return self._workspace.place(uri, position, self._reach)

    def explain(self, place: Place) -> Anchor:
        """The prompt that an explicit request here would get."""
        return self._anchorage.for_explicit_request(place)

    def expect(self, uri: str, *, typing: bool) -> None:
        """A request in this document is likely soon."""
        self._next_key.start(self._prepare(uri, typing))

    async def suggest(self, place: Place, *, explicit: bool) -> Suggestion | None:
        """An explicit request waits for the full context, and is never held back for low confidence."""
        self._next_key.stop()
        if explicit:
            await self._selector.catch_up(place)
            draft = await self._draft(self._anchorage.for_explicit_request(place), place, 0, Urgency.KEY)
            return fit(draft, place) if draft else None
        draft = await self._unasked(place, Urgency.KEY)
        self._next_key.start(self._look_ahead(place, draft))
        suggestion = fit(draft, place) if draft else None
        return None if not suggestion or is_third_in_a_row(suggestion.line_at(place), place.above) else suggestion

    def _set_up(self, settings: Settings) -> None:
        model = self._engine.describe()
        selector = Selector(self._workspace, settings, Format(model.vocabulary, settings.format), self._count)
        budgets = Budgets.of(model, settings)
        self._settings, self._selector = settings, selector
        self._reach = most_lines(budgets.full) + _LINES_TYPED
        self._anchorage = Anchorage(selector, budgets)
        self._refresher = Refresher(self._engine, selector, self._anchorage)
        self._offer: Offer | None = None

    async def _unasked(self, place: Place, urgency: Urgency) -> Draft | None:
        if _is_inside_a_word(place):
            return None
        if self._offer and (remainder := self._offer.remainder(place, self._selector.neighbours(place))):
            return remainder
        return await self._draft(self._anchorage.for_key(place), place, self._settings.confidence, urgency)

    async def _draft(self, anchor: Anchor, place: Place, confidence: float, urgency: Urgency) -> Draft | None:
        draft = await Drafter(self._engine, anchor, place, confidence, self._settings.block_lines, urgency).draft()
        self._offer = Offer(anchor.selection, place, draft) if draft else None
        return draft

    async def _prepare(self, uri: str, typing: bool) -> None:
        await asyncio.sleep(_AFTER_EDIT if typing else _AFTER_FOCUS)
        if not (place := self._workspace.likely_place(uri, self._reach)):
            return
        if typing:
            # Neovim asks 200 ms after a key. By then this is the answer.
            await self._look_ahead(place, await self._unasked(place, Urgency.NEXT_KEY))
        else:
            self._refresher.follow(place)

    async def _look_ahead(self, place: Place, draft: Draft | None) -> None:
        """The engine remembers its predictions, so a request that was foreseen is answered without the model."""
        await asyncio.sleep(_AFTER_REPLY)
        if _is_inside_a_word(place):
            return
        anchor = self._anchorage.for_key(place)
        self._refresher.follow(place)
        # Reading the full prompt comes first: it makes more suggestions right.
        if self._anchorage.is_provisional or self._settings.layout == "standard":
            return
        typed = anchor.typed(place)
        if draft and draft.text and not draft.dedents:
            await self._engine.anticipate(anchor.prompt(typed + draft.text), self._settings.confidence)
        await self._engine.anticipate(anchor.prompt(typed), self._settings.confidence)


def _is_inside_a_word(place: Place) -> bool:
    return bool(re.match(r"\w", place.after))
