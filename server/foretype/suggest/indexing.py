"""Keeps the index in step with the disk, in the time that keys leave free."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from foretype.suggest.errand import Errand
from foretype.workspace.index import Index

_SLICE_SECONDS = 0.003
# The disk is looked at only while the user is at work, and for at most this share of the time.
_DUTY = 0.05
_SHORTEST_REST = 1.0


class Indexer:
    def __init__(self, index: Index, tell: Callable[[str], None]) -> None:
        self._index, self._tell = index, tell
        self._errand = Errand()
        self._steps: Iterator[None] | None = None
        self._due = 0.0
        self._told = False
        self._requests = 0
        self._free = asyncio.Event()
        self._free.set()

    def follow(self, near: str, *, now: bool = False) -> None:
        """The user is at work in this file."""
        if not self._errand.running and (now or self._steps or time.monotonic() >= self._due):
            self._steps = self._steps or self._index.follow_disk(near)
            self._errand.start(self._run(self._steps))

    async def caught_up(self, patience: float) -> None:
        await self._errand.finished(patience)

    def stop(self) -> None:
        self._errand.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """It would take a core from the model."""
        self._requests += 1
        self._free.clear()
        try:
            yield
        finally:
            self._requests -= 1
            if not self._requests:
                self._free.set()

    async def _run(self, steps: Iterator[None]) -> None:
        started, revision = time.monotonic(), self._index.revision
        pause = started + _SLICE_SECONDS
        for _ in steps:
            if time.monotonic() > pause:
                await asyncio.sleep(0.0005)
                await self._free.wait()
                pause = time.monotonic() + _SLICE_SECONDS
        # Only a look that found nothing new shows what looking costs.
        cost = time.monotonic() - started if revision == self._index.revision else 0
        self._steps, self._due = None, time.monotonic() + max(cost / _DUTY, _SHORTEST_REST)
        if self._index.notice and not self._told:
            self._told = True
            self._tell(self._index.notice)
