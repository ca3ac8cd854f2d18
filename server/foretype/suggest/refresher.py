"""Reads a better prompt in the background, and swaps it in once a key would not have to wait for it."""

import re

from foretype.compression.judge import Judge
from foretype.engine.interface import Engine, Priority
from foretype.suggest.anchor import Anchor
from foretype.suggest.anchorage import Anchorage
from foretype.suggest.budgets import Budgets
from foretype.suggest.errand import Errand
from foretype.suggest.selector import Selector
from foretype.workspace.place import Place

_REACHED_INTO = re.compile(r"\b\w+(?=\.|->|::|\()")


class Refresher:
    """Works once for each new line, and each name that is called or reached into. Then the processor goes idle."""

    def __init__(self, engine: Engine, selector: Selector, anchorage: Anchorage, budgets: Budgets) -> None:
        self._engine, self._selector, self._anchorage, self._budgets = engine, selector, anchorage, budgets
        self._errand, self._reranking = Errand(), Errand()
        self._reading: Anchor | None = None
        self._done_for: object = None

    def arrive(self, place: Place) -> None:
        """The user was elsewhere, and the engine may have made room for other prompts."""
        self._done_for = None
        self.follow(place)

    def follow(self, place: Place) -> None:
        """The user is here now. What is being read goes on, if typing has only added to it."""
        self._place = place
        if not self._errand.running or (self._reading and not self._leads_here(self._reading)):
            self._reading = None
            self._errand.start(self._refresh())

    def stop(self) -> None:
        self._errand.stop()
        self._reranking.stop()

    async def _refresh(self) -> None:
        while self._anchorage.is_provisional or self._situation() != self._done_for:
            self._reranking.stop()
            situation, place = self._situation(), self._place
            found = await self._selector.find_gently(place)
            if self._place.location != place.location or abs(self._place.line - place.line) > 1:
                continue
            self._reading = anchor = self._anchorage.improvement(self._place, found)
            await self._swap_in(anchor)
            self._reading, self._done_for = None, situation
            if self._budgets.reranks:
                self._reranking.start(self._rerank())

    async def _rerank(self) -> None:
        found = await self._selector.rerank(self._place, self._budgets.full, Judge(self._engine, Priority.IDLE))
        await self._swap_in(self._anchorage.full(self._place, found))

    async def _swap_in(self, anchor: Anchor) -> None:
        place = None
        # Keys that came during one reading are caught up with in the next.
        while place is not self._place:
            place = self._place
            await self._engine.prefill(anchor.prompt(anchor.typed(place)))
        self._anchorage.remember(anchor, self._place)

    def _situation(self) -> object:
        place = self._place
        reached = _REACHED_INTO.findall(place.before[-200:])[-1:]
        return place.location, place.line, reached, self._selector.tabs(place), self._selector.index.revision

    def _leads_here(self, anchor: Anchor) -> bool:
        return self._selector.serves(anchor.selection, self._place) and anchor.leads_to(self._place)
