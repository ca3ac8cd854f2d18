"""The engine's process: `--listen ADDRESS`. One thread serves the clients, and another runs the model."""

import asyncio
import faulthandler
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, NoReturn

from filelock import FileLock, Timeout

from foretype.engine.interface import EngineError, EngineLost, Progress
from foretype.engine.ipc import protocol as m
from foretype.engine.ipc.process import log_file
from foretype.engine.ngrams import Guide
from foretype.engine.worker.scheduler import Forget, Interrupted, Scheduler

if TYPE_CHECKING:
    from foretype.engine.worker.model import Model

# An engine outlives its last client, for an editor that restarts its server or for a script's next command.
_LINGER_SECONDS = 3


class ModelThread(Thread):
    """Loads the model and does the scheduler's jobs. `report` takes a reply, and its client or None for all."""

    def __init__(self, load: m.Load, scheduler: Scheduler, report: Callable[[m.Reply, int | None], object]) -> None:
        super().__init__(daemon=True)
        self.load, self._scheduler, self._report = load, scheduler, report
        self._model: Model | None = None
        self._runs = 0
        # Each client's n-grams and calibration. The service's thread replaces them.
        self.guides: dict[int, Guide] = {}

    @property
    def steps(self) -> int:
        """A count that grows for as long as work goes on."""
        batchers = (self._model.batcher, self._model.scorer.batcher) if self._model else ()
        return self._runs + sum(batcher.tokens_fed for batcher in batchers)

    def is_outdated(self, *, if_missing: bool) -> bool:
        return bool(self._model and self._model.is_outdated(if_missing=if_missing))

    def run(self) -> None:
        try:
            # Imported here, llama.cpp does not keep the first client from joining.
            from foretype.engine.worker.model import Model

            self._model = model = Model(self.load, lambda progress: self._tell_all(m.Loading(progress)))
            self._tell_all(m.Loaded(model.description, self.load))
            while True:
                with suppress(Interrupted):
                    self._work(model)
                self._runs += 1
        except EngineError as error:
            self._tell_all(m.Failed(str(error), passing=isinstance(error, EngineLost)))
        except MemoryError:
            self._tell_all(m.Failed("The engine ran out of memory. Choose a smaller model.", passing=True))
        except Exception as error:
            self._log(error)
            self._tell_all(m.Failed(f"The engine failed ({type(error).__name__}). See {log_file()}.", passing=True))

    def _work(self, model: "Model") -> None:
        job, context = self._scheduler.next()
        guide = self.guides.get(context.client, Guide())
        reply: m.Reply = m.Done(job.id, None)
        match job:
            case m.Generate():
                guide = guide.at(job.prompt, job.lead)
                reply = m.Done(job.id, model.generate(job.prompt, job.confidence, context, job.max_prefill, guide))
            case m.Anticipate():
                model.anticipate(job.prompt, job.confidence, context, guide.at(job.prompt, job.lead))
            case m.Prefill():
                model.prefill(job.prompt, context)
            case m.Score():
                reply = m.Done(job.id, model.scorer.score(job.passages, context))
            case m.Observe():
                reply = m.Observed(job.id, model.observe(job.trial, context, guide))
            case Forget():
                model.kv_cache.forget(context.client)
        self._scheduler.remove(context.client, job.id)
        self._report(reply, context.client)

    def _tell_all(self, reply: m.Reply) -> None:
        self._report(reply, None)

    def _log(self, error: Exception) -> None:
        """Once there are prompts, an error's own words may quote one."""
        with suppress(OSError):
            traceback.print_tb(error.__traceback__)
            print(type(error).__name__, "" if self._model else error, file=sys.stderr, flush=True)


class Service:
    """The engine's clients, and how long it lives for them."""

    def __init__(self) -> None:
        self._channels: dict[int, m.Channel[m.Request]] = {}
        self._joins: dict[int, m.Join] = {}
        self._clients_greeted = 0
        self._scheduler = Scheduler(is_shared=lambda: len(self._joins) > 1)
        self._thread: ModelThread | None = None
        # What a client is told when it joins.
        self._state: m.Loading | m.Loaded = m.Loading(Progress("Starting"))
        self._stirred = asyncio.Event()

    def greet(self) -> m.Channel[m.Request]:
        client = self._clients_greeted = self._clients_greeted + 1
        self._channels[client] = m.Channel(m.Request, partial(self._receive, client), partial(self._leave, client))
        return self._channels[client]

    async def run(self) -> NoReturn:
        """Exiting is what frees the model: nothing less gives back all of a GPU's memory."""
        while True:
            self._stirred.clear()
            if self._thread and self._waiting():
                await self._reassure(self._thread)
                continue
            # A deleted file still serves those who have it loaded. Only a newcomer has it downloaded again.
            if self._thread and self._thread.is_outdated(if_missing=False):
                self._end(m.Resting())
            try:
                await asyncio.wait_for(self._stirred.wait(), self._patience())
            except TimeoutError:
                self._end(m.Resting())

    async def _reassure(self, thread: ModelThread) -> None:
        steps = thread.steps
        await asyncio.sleep(1)
        # Nothing shows how far llama.cpp is with a file on a slow disk.
        if thread.steps != steps or isinstance(self._state, m.Loading):
            for client in self._waiting():
                self._channels[client].send(m.Working())

    def _waiting(self) -> set[int]:
        return (
            set(self._joins) if isinstance(self._state, m.Loading) else self._joins.keys() & self._scheduler.clients()
        )

    def _patience(self) -> float | None:
        minutes = [join.idle_minutes for join in self._joins.values()]
        if not minutes:
            return _LINGER_SECONDS
        return max(minutes) * 60 if all(minutes) else None

    def _receive(self, client: int, request: m.Request) -> None:
        match request:
            case m.Join():
                self._join(client, request)
            case m.Cancel(id):
                self._scheduler.remove(client, id)
            case m.SetText() | m.SetCalibration():
                self._steer(client, request)
            case _:
                self._scheduler.add(client, request)
        self._stirred.set()

    def _join(self, client: int, join: m.Join) -> None:
        self._joins[client] = join
        if not self._thread:
            post = asyncio.get_running_loop().call_soon_threadsafe
            self._thread = ModelThread(join.load, self._scheduler, lambda reply, to: post(self._report, reply, to))
            self._thread.start()
        elif self._thread.is_outdated(if_missing=True) or all(
            each.load.differences(self._thread.load) for each in self._joins.values()
        ):
            self._end(m.Resting())
        self._channels[client].send(self._state)

    def _steer(self, client: int, request: m.SetText | m.SetCalibration) -> None:
        guides = self._thread.guides if self._thread else {}
        guide = guides.get(client, Guide())
        if isinstance(request, m.SetText):
            guides[client] = guide.with_text(request.name, request.text)
        else:
            guides[client] = replace(guide, calibration=request.calibration)

    def _leave(self, client: int) -> None:
        if self._thread:
            self._thread.guides.pop(client, None)
        del self._channels[client]
        if self._joins.pop(client, None):
            self._scheduler.dismiss(client)
            self._stirred.set()

    def _report(self, reply: m.Reply, client: int | None) -> None:
        """Pass on a reply from the model's thread, to one client or to all."""
        if isinstance(reply, m.Failed):
            self._end(reply)
        if isinstance(reply, m.Loading | m.Loaded):
            self._state = reply
        for each in self._joins:
            if client in (each, None):
                self._channels[each].send(reply)

    def _end(self, last: m.Resting | m.Failed) -> NoReturn:
        for client in self._joins:
            self._channels[client].send(last)
        # The model's thread may be in the middle of a download or a batch. Nothing there needs saving.
        os._exit(0)


def main() -> None:
    """Prints a line when clients can try the address."""
    address = Path(sys.argv[-1])
    # Of engines that start at the same instant, one gets the lock, and keeps it until it is gone.
    lock = FileLock(address.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("Taken")
        return
    # The model uses every core. Without this, the editor and the server queue behind it for milliseconds.
    if hasattr(os, "nice"):
        os.nice(5)
    # The engine outlives the editor, whose project may then be deleted or unmounted.
    os.chdir(address.parent)
    faulthandler.enable()
    asyncio.run(_serve(address))


async def _serve(address: Path) -> None:
    service = Service()
    _listening = await m.listen(address, service.greet)
    print("Listening", flush=True)
    # The client that started the engine stops reading, and native code can print.
    os.dup2(2, 1)
    await service.run()


if __name__ == "__main__":
    main()
