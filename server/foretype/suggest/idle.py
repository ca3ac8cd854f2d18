"""Work done while the user thinks. Each piece is bounded, so the processor then goes idle."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

from foretype.engine.interface import Engine, EngineError
from foretype.suggest.anchor import Anchor
from foretype.suggest.anchorage import Anchorage
from foretype.suggest.selector import Selector
from foretype.workspace.place import Place


class Errand:
    """At most one task at a time."""

    def __init__(self) -> None:
        self._task: asyncio.Task[None] | None = None

    @property
    def running(self) -> bool:
        return bool(self._task and not self._task.done())

    def start(self, work: Coroutine[object, None, None]) -> None:
        async def quietly() -> None:
            # Whoever started the engine reports its failure.
            with suppress(EngineError):
                await work

        self.stop()
        self._task = asyncio.create_task(quietly())
        # A task that is stopped before its first step never starts the work.
        self._task.add_done_callback(lambda _: work.close())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()


class Refresher:
    """Reads a better prompt on another sequence, and swaps it in once a key would not have to wait for it."""

    def __init__(self, engine: Engine, selector: Selector, anchorage: Anchorage) -> None:
        self._engine, self._selector, self._anchorage = engine, selector, anchorage
        self._errand = Errand()
        self._place: Place | None = None
        self._reading: Anchor | None = None
        self._done_for: object = None

    def follow(self, place: Place) -> None:
        """The user is here now."""
        self._place = place
        if not (self._errand.running and (not self._reading or self._holds(self._reading, place))):
            self._reading = None
            self._errand.start(self._refresh())

    def stop(self) -> None:
        self._errand.stop()

    async def _refresh(self) -> None:
        # Context is chosen again for each new line, and when the anchor or the other tabs change.
        while self._place and self._situation(self._place) != self._done_for:
            for _ in self._selector.catch_up(self._place):
                await asyncio.sleep(0)
            self._reading = anchor = self._anchorage.improvement(self._place)
            line = self._place.line
            await self._engine.warm(anchor.frozen)
            while True:
                place = self._place
                await self._engine.warm(anchor.prompt(anchor.typed(place)))
                if place is self._place:
                    break
            self._reading = None
            self._anchorage.remember(anchor, place)
            self._done_for = (line, *self._situation(place)[1:])

    def _situation(self, place: Place) -> tuple[object, ...]:
        neighbours = self._selector.workspace.neighbours(place.location.uri)
        return place.line, place.location, self._anchorage.latest_granted, {tab.revision for tab in neighbours}

    def _holds(self, anchor: Anchor, place: Place) -> bool:
        selection, neighbours = anchor.selection, self._selector.workspace.neighbours(place.location.uri)
        return selection.covers(place) and selection.has_seen(neighbours) and anchor.leads_to(place)
