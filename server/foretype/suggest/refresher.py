"""Reads a better prompt in the background, and swaps it in once a key would not have to wait for it."""

from foretype.engine.interface import Engine
from foretype.suggest.anchor import Anchor
from foretype.suggest.anchorage import Anchorage
from foretype.suggest.errand import Errand
from foretype.suggest.selection import revisions
from foretype.suggest.selector import Selector
from foretype.workspace.place import Place


class Refresher:
    """Works once for each line that the user comes to, so the processor then goes idle."""

    def __init__(self, engine: Engine, selector: Selector, anchorage: Anchorage) -> None:
        self._engine, self._selector, self._anchorage = engine, selector, anchorage
        self._errand = Errand()
        self._reading: Anchor | None = None
        self._done_for: object = None

    def follow(self, place: Place) -> None:
        """The user is here now. What is being read goes on, if typing has only added to it."""
        self._place = place
        if not self._errand.running or (self._reading and not self._leads_here(self._reading)):
            self._reading = None
            self._errand.start(self._refresh())

    def stop(self) -> None:
        self._errand.stop()

    async def _refresh(self) -> None:
        while self._anchorage.is_provisional or self._situation() != self._done_for:
            await self._selector.catch_up(self._place)
            self._reading = anchor = self._anchorage.improvement(self._place)
            situation, place = self._situation(), None
            # Keys that came during one reading are caught up with in the next.
            while place is not self._place:
                place = self._place
                await self._engine.warm(anchor.prompt(anchor.typed(place)))
            self._anchorage.remember(anchor, self._place)
            self._reading, self._done_for = None, situation

    def _situation(self) -> object:
        return self._place.location, self._place.line, revisions(self._selector.neighbours(self._place))

    def _leads_here(self, anchor: Anchor) -> bool:
        return anchor.selection.serves(self._place, self._selector.neighbours(self._place)) and anchor.leads_to(
            self._place
        )
