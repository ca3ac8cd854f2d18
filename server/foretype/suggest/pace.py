"""Runs slow Python on the server's own thread, in slices too short for a key to notice."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SLICE_SECONDS = 0.0007
# A key's edit and request take this many turns of the event loop to reach the model.
_TURNS = 10


class Pace:
    def __init__(self) -> None:
        self._requests = 0
        self._free = asyncio.Event()
        self._free.set()

    async def run(self, steps: Iterator[None]) -> None:
        pause = time.monotonic() + _SLICE_SECONDS
        for _ in steps:
            if time.monotonic() > pause:
                # With no real pause, the thread that reads the editor's messages would never get the interpreter.
                # asyncio's own shortest is a millisecond.
                time.sleep(0.00001)
                for _ in range(_TURNS):
                    await asyncio.sleep(0)
                await self._free.wait()
                pause = time.monotonic() + _SLICE_SECONDS

    @contextmanager
    def held(self) -> Iterator[None]:
        """While a request waits for the model, which needs the core."""
        self._requests += 1
        self._free.clear()
        try:
            yield
        finally:
            self._requests -= 1
            if not self._requests:
                self._free.set()
