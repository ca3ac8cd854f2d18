"""An engine whose model runs in a child process, so that a crash or a long decode never blocks the editor."""

import asyncio
import itertools
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

from msgspec import msgpack

from foretype.engine.interface import Description, EngineError, Line, Passage, Progress, Prompt, Scores, Urgency
from foretype.engine.messages import (
    HEADER_BYTES,
    Anticipate,
    Cancel,
    Done,
    Failed,
    Generate,
    Job,
    Load,
    Loaded,
    Loading,
    Reply,
    Request,
    Result,
    Score,
    Warm,
    frame,
)
from foretype.settings import Settings

# -P keeps the working directory, which is the user's project, off the module path.
WORKER = (sys.executable, "-P", "-m", "foretype.engine.worker")
_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # numpy's idle threads would compete with the model's.
    "OPENBLAS_NUM_THREADS": "1",
    # By default a thread spins for milliseconds while it waits for another. When a compiler or a second model
    # has taken that one's core, the spinning slows every token further. This count costs nothing when idle.
    "GOMP_SPINCOUNT": "500",
}


class EngineProcess:
    """Use with `async with`, which downloads and loads the model, and ends the worker afterwards."""

    def __init__(self, settings: Settings, on_progress: Callable[[Progress], None]) -> None:
        self._load = Load.of(settings)
        self._on_progress = on_progress
        self._ids = itertools.count()
        self._waiting: dict[int, asyncio.Future[Result]] = {}
        self._loaded: asyncio.Future[Description] = asyncio.Future()

    async def __aenter__(self) -> Self:
        self._worker = await asyncio.create_subprocess_exec(
            *WORKER,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
        )
        self._listener = asyncio.create_task(self._listen())
        self._send(self._load)
        try:
            await self._loaded
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._worker.stdin:
            self._worker.stdin.close()
        await self._worker.wait()
        await self.failure()

    def describe(self) -> Description:
        return self._loaded.result()

    async def generate(self, prompt: Prompt, confidence: float, urgency: Urgency = Urgency.KEY) -> Line:
        line = await self._ask(Generate(next(self._ids), prompt, confidence, urgency))
        assert isinstance(line, Line)
        return line

    async def anticipate(self, prompt: Prompt, confidence: float) -> None:
        await self._ask(Anticipate(next(self._ids), prompt, confidence))

    async def warm(self, prompt: Prompt) -> None:
        await self._ask(Warm(next(self._ids), prompt))

    async def score(self, passages: Sequence[Passage], urgency: Urgency = Urgency.KEY) -> list[Scores]:
        scores = await self._ask(Score(next(self._ids), tuple(passages), urgency))
        assert isinstance(scores, list)
        return scores

    async def failure(self) -> EngineError:
        """Wait for the worker to end, and say why it did."""
        return await asyncio.shield(self._listener)

    async def _ask(self, request: Job) -> Result:
        if self._listener.done():
            raise self._listener.result()
        self._waiting[request.id] = asyncio.Future()
        self._send(request)
        try:
            return await self._waiting[request.id]
        except asyncio.CancelledError:
            self._send(Cancel(request.id))
            raise
        finally:
            del self._waiting[request.id]

    def _send(self, request: Request) -> None:
        if self._worker.stdin and not self._worker.stdin.is_closing():
            self._worker.stdin.write(frame(request))

    async def _listen(self) -> EngineError:
        error = EngineError(await self._receive())
        futures: list[asyncio.Future[Any]] = [self._loaded, *self._waiting.values()]
        for future in futures:
            if not future.done():
                future.set_exception(error)
        return error

    async def _receive(self) -> str:
        """Pass on the worker's replies until it ends, and return the reason."""
        assert self._worker.stdout
        read, decoder = self._worker.stdout.readexactly, msgpack.Decoder(Reply)
        with suppress(asyncio.IncompleteReadError):
            while True:
                match decoder.decode(await read(int.from_bytes(await read(HEADER_BYTES)))):
                    case Loading(progress):
                        self._on_progress(progress)
                    case Loaded(description) if not self._loaded.done():
                        self._loaded.set_result(description)
                    case Done(id, result) if id in self._waiting and not self._waiting[id].done():
                        self._waiting[id].set_result(result)
                    case Failed(reason):
                        return str(reason)
        return (
            f"The process that runs {self._load.model} stopped (exit status {await self._worker.wait()}). "
            "If memory is short, choose a smaller model; if its file may be damaged, download it again."
        )
