"""Work that is done while the user thinks, on the server's own thread."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress

from foretype.engine.interface import EngineError

_SLICE_SECONDS = 0.0007
# A key's edit and request take this many turns of the event loop to reach the model.
_TURNS = 10


class BackgroundTask:
    """Runs at most one coroutine: starting another stops the last."""

    def __init__(self) -> None:
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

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

    def start_later(self, seconds: float, work: Callable[[], Coroutine[object, None, None]]) -> None:
        """Unless other work is started first."""
        self._timer = asyncio.get_running_loop().call_later(seconds, lambda: self.start(work()))

    async def finished(self, patience: float) -> None:
        """The work goes on if it takes longer."""
        if self._task:
            await asyncio.wait([self._task], timeout=patience)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        if self._timer:
            self._timer.cancel()
        self._task = self._timer = None


class TimeSlicer:
    """Runs slow Python in slices too short for a key to notice."""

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
        """No slice runs while a request waits for the model, which needs the core."""
        self._requests += 1
        self._free.clear()
        try:
            yield
        finally:
            self._requests -= 1
            if not self._requests:
                self._free.set()
