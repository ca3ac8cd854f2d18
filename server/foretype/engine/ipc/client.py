"""One client's use of the shared engine: it joins the one for its model, or starts it if nobody has."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import cast

from msgspec import structs

from foretype.engine.catalogue import HubModel, look_up
from foretype.engine.interface import (
    Calibration,
    Description,
    EngineError,
    EngineLost,
    EngineResting,
    Line,
    Observation,
    Passage,
    Priority,
    Progress,
    Prompt,
    Scores,
    Trial,
)
from foretype.engine.ipc import protocol as m
from foretype.engine.ipc.process import address_of, kill, launch, log_file, model_name
from foretype.settings import Settings

# An engine that is on its way out keeps its address until its memory is freed.
_ATTEMPTS = 50
# A working engine speaks after every batch, at most once a second. It has hung after this long, plus the time
# that it should take to prefill so many tokens. Until it is loaded, it is taken to be slow.
HANG_SECONDS = 15
_HANG_TOKENS = 2048
_SLOW_PREFILL = 100


class SharedEngine:
    def __init__(self, address: Path, join: m.Join, on_progress: Callable[[Progress], None]) -> None:
        self.channel: m.Channel[m.Reply] = m.Channel(m.Reply, self._receive, self._lose)
        self._address, self._join, self._on_progress = address, join, on_progress
        self._ids = itertools.count()
        self._waiting: dict[int, asyncio.Future[object]] = {}
        self._description: Description | None = None
        self._end: asyncio.Future[EngineError] = asyncio.Future()
        self._has_spoken = False
        self._silent_seconds = 0
        self._tick: asyncio.TimerHandle | None = None

    async def join(self) -> None:
        """Wait until the model is loaded."""
        await self._ask(self._join)

    def leave(self) -> None:
        self._finish(EngineResting())

    def describe(self) -> Description:
        assert self._description
        return self._description

    async def generate(
        self,
        prompt: Prompt,
        confidence: float,
        priority: Priority = Priority.KEY,
        max_prefill: int | None = None,
        lead: str = "",
    ) -> Line:
        return cast(Line, await self._ask(m.Generate(next(self._ids), prompt, confidence, priority, max_prefill, lead)))

    async def anticipate(self, prompt: Prompt, confidence: float, lead: str = "") -> None:
        await self._ask(m.Anticipate(next(self._ids), prompt, confidence, lead))

    async def prefill(self, prompt: Prompt) -> None:
        await self._ask(m.Prefill(next(self._ids), prompt))

    async def score(self, passages: Sequence[Passage], priority: Priority = Priority.BULK) -> list[Scores]:
        return cast(list[Scores], await self._ask(m.Score(next(self._ids), tuple(passages), priority)))

    def set_text(self, name: str, text: str) -> None:
        self.channel.send(m.SetText(name, text))

    def set_calibration(self, calibration: Calibration) -> None:
        self.channel.send(m.SetCalibration(calibration))

    async def observe(self, trial: Trial) -> list[Observation]:
        return cast(list[Observation], await self._ask(m.Observe(next(self._ids), trial)))

    async def failure(self) -> EngineError:
        return await asyncio.shield(self._end)

    async def _ask(self, request: m.Join | m.Job) -> object:
        if self._end.done():
            raise self._end.result().with_traceback(None)
        self.channel.send(request)
        self._waiting[request.id] = asyncio.Future()
        self._watch()
        try:
            return await self._waiting[request.id]
        except asyncio.CancelledError:
            self.channel.send(m.Cancel(request.id))
            raise
        finally:
            del self._waiting[request.id]

    def _receive(self, reply: m.Reply) -> None:
        self._has_spoken, self._silent_seconds = True, 0
        match reply:
            case m.Loading(progress):
                self._on_progress(progress)
            case m.Loaded(description, load):
                self._description = _with_notice(description, load.differences(self._join.load))
                self._answer(m.Join.id, None)
            case m.Done(id, result) | m.Observed(id, result):
                self._answer(id, result)
            case m.Resting():
                self._finish(EngineResting())
            case m.Failed(reason, passing):
                self._finish(EngineLost(reason) if passing else EngineError(reason))

    def _answer(self, id: int, result: object) -> None:
        if (future := self._waiting.get(id)) and not future.done():
            future.set_result(result)

    def _lose(self) -> None:
        # An engine that closes without a word was already on its way out.
        if not self._has_spoken:
            self._finish(EngineResting())
        elif not self._end.done():
            advice = f"If memory is short, choose a smaller model. {log_file()} may say more."
            self._finish(EngineLost(f"The engine for {self._join.load.model} stopped. {advice}"))

    def _watch(self) -> None:
        if self._waiting and not self._tick and not self._end.done():
            self._tick = asyncio.get_running_loop().call_later(1, self._count_silence)

    def _count_silence(self) -> None:
        """Ticks are counted, not time, so a laptop's sleep is one second."""
        self._tick = None
        self._silent_seconds += bool(self._waiting)
        speed = self._description.speed.prefill if self._description else _SLOW_PREFILL
        if self._silent_seconds > HANG_SECONDS + _HANG_TOKENS / speed:
            self._finish(EngineLost(f"The engine for {self._join.load.model} hung, and was stopped."))
            kill(self._address)
        self._watch()

    def _finish(self, error: EngineError) -> None:
        if self._end.done():
            return
        self._end.set_result(error)
        self.channel.transport.abort()
        if self._tick:
            self._tick.cancel()
        for future in self._waiting.values():
            if not future.done():
                future.set_exception(error)


@asynccontextmanager
async def joined(settings: Settings, on_progress: Callable[[Progress], None]) -> AsyncIterator[SharedEngine]:
    name = await asyncio.to_thread(model_name, settings)
    model = look_up(name)
    # The engine has another working directory.
    name, path = (name, model.path) if isinstance(model, HubModel) else (str(model), model)
    address, join = address_of(path), m.Join(structs.replace(m.Load.of(settings), model=name), settings.idle_minutes)
    try:
        engine = await _join(address, join, on_progress)
    except OSError as error:
        raise EngineError(f"Could not reach the engine at {address}: {error}. Check XDG_RUNTIME_DIR.") from error
    try:
        yield engine
    finally:
        engine.leave()


async def _join(address: Path, join: m.Join, on_progress: Callable[[Progress], None]) -> SharedEngine:
    for _ in range(_ATTEMPTS):
        engine = SharedEngine(address, join, on_progress)
        try:
            await m.dial(address, engine.channel)
        except (FileNotFoundError, ConnectionError):
            await asyncio.to_thread(launch, address)
            continue
        try:
            await engine.join()
            return engine
        except EngineResting:
            continue
        except asyncio.CancelledError:
            engine.leave()
            raise
    kill(address)
    raise EngineLost(f"The engine for {join.load.model} could not be reached, and was stopped.")


def _with_notice(description: Description, differences: list[str]) -> Description:
    if not differences:
        return description
    notice = (
        f"Another editor or command has this model loaded, so its {' and '.join(differences)} will be used. "
        "To use yours, give it the same settings or close it, and start again."
    )
    return replace(description, notices=(*description.notices, notice))
