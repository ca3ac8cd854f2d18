"""Work that is done while the user thinks."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

from foretype.engine.interface import EngineError


class Errand:
    """At most one background task at a time."""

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

    async def finished(self, patience: float) -> None:
        """The work goes on if it takes longer."""
        if self._task:
            await asyncio.wait([self._task], timeout=patience)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
