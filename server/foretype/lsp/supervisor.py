"""The engine's life: opens the model that the settings name, reopens it after a rest or a crash, and says so."""

import asyncio
import gc
import time
from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING

from lsprotocol import types
from msgspec.structs import replace

from foretype.engine.interface import Engine, EngineError, EngineLost, EngineResting, Progress
from foretype.engine.opening import is_same_engine, open_engine
from foretype.lsp.log import log
from foretype.lsp.protocol import Connection
from foretype.lsp.status import ProgressBar, Status, StatusFeed
from foretype.settings import Settings, SettingsError
from foretype.workspace.tabs import Workspace

if TYPE_CHECKING:
    from foretype.completion.inline import Completer
    from foretype.workspace.index import Indexer

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 60.0
# After this many attempts, the next waits for the user to do something, so an unattended editor stays idle.
_UNASKED_ATTEMPTS = 3
# An engine that has worked for this many seconds has recovered.
_RECOVERY = 60


class Supervisor:
    def __init__(
        self, editor: Connection, workspace: Workspace, status: StatusFeed, on_ready: Callable[[], None]
    ) -> None:
        self.completer: Completer | None = None
        self._editor, self._workspace, self._status, self._on_ready = editor, workspace, status, on_ready
        self.settings: Settings | None = None
        self._running: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._told: set[str] = set()
        self._has_complained = False
        self._backoff = Backoff(self._restart)

    @cached_property
    def indexer(self) -> "Indexer":
        """The index of the project's files, kept from one engine to the next."""
        # numpy would delay the reply to `initialize`.
        from foretype.workspace.index import Indexer

        return Indexer(self._workspace, partial(self._tell_once, kind=types.MessageType.Info))

    def configure(self, settings: Settings) -> None:
        """Loads another model only if the change calls for one."""
        before, self.settings = self.settings, settings
        if before == settings:
            return
        running = self._running and not self._running.done()
        if not (before and running and settings.enabled and is_same_engine(before, settings)):
            self._backoff.cancel()
            self._backoff = Backoff(self._restart)
            self._restart()
            return
        try:
            if self.completer:
                self._use(self.completer.engine, settings)
        except SettingsError:
            self.settings = before
            raise

    def give_up(self, reason: str) -> None:
        """There are no settings to load a model with."""
        self._settle(Status("error", reason))

    def complain(self, message: str) -> None:
        """A request has failed. The words may differ with each key, so only an engine's first failure pops up."""
        if self.completer:
            self._status.request_error = message
            if not self._has_complained:
                self._has_complained = True
                self._editor.tell(message)

    def at_once(self) -> "Completer | None":
        """If the model is resting or was lost, the user's work is the reason to open it again."""
        self._backoff.wanted()
        return self.completer

    async def ready(self) -> "Completer | None":
        """Wait for the model. Whatever it failed of, the user's asking is the reason to try again now."""
        if self._running and self._running.done():
            self._restart()
        await self._settled.wait()
        return self.completer

    def _restart(self) -> None:
        if self._running:
            self._running.cancel()
        self._backoff.cancel()
        self._retire()
        self._running, self._has_complained = None, False
        if self.settings and self.settings.enabled:
            self._settled.clear()
            self._status.show(Status(model=self.settings.model))
            self._running = asyncio.create_task(self._run(self.settings))
        else:
            self.__dict__.pop("indexer", None)
            self._settle(Status("off", "Suggestions are turned off."))

    async def _run(self, settings: Settings) -> None:
        bar = ProgressBar(self._editor)

        def report(progress: Progress) -> None:
            bar.report(progress)
            self._status.show_progress(progress)

        try:
            async with open_engine(settings, report) as engine:
                await asyncio.to_thread(_prepare, engine)
                # The settings may have changed during a download.
                self._use(engine, self.settings or settings)
                self._on_ready()
                bar.end()
                self._backoff.ready()
                model = engine.describe()
                self._settle(Status("ready", "Ready", model.name, model.device))
                for notice in model.notices:
                    self._tell_once(notice, types.MessageType.Warning)
                raise await engine.failure()
        except EngineResting as rest:
            self._retire()
            self._backoff.rested()
            self._settle(replace(self._status.of_model, message=str(rest)))
        except (EngineError, SettingsError) as error:
            self._retire()
            self._settle(Status("error", self._fail(error), settings.model))
        except Exception as error:
            log.exception("Loading the model failed.")
            self._retire()
            message = f"Could not load {settings.model}: {error!r}. Check the settings, or run `foretype doctor`."
            self._settle(Status("error", self._fail(EngineError(message)), settings.model))
        finally:
            bar.end()

    def _fail(self, error: Exception) -> str:
        """Of the failures in a row that trying again may mend, the user is told of the first."""
        message = str(error)
        if isinstance(error, EngineLost) or self._backoff.has_worked:
            self._backoff.failed()
            message += " Foretype will try again."
        if self._backoff.failures <= 1 and str(error) != self._status.request_error:
            self._editor.tell(message)
        return message

    def _settle(self, status: Status) -> None:
        self._status.show(status)
        self._settled.set()

    def _retire(self) -> None:
        if self.completer:
            self.completer.close()
        self.completer = None

    def _tell_once(self, text: str, kind: types.MessageType) -> None:
        if text not in self._told:
            self._told.add(text)
            self._editor.tell(text, kind)

    def _use(self, engine: Engine, settings: Settings) -> None:
        from foretype.completion.inline import Completer

        completer = Completer(self.indexer, engine, settings, self._status.ask_again)
        self._retire()
        self.completer = completer


class Backoff:
    """When to open an engine again. Each failure in a row doubles the pause."""

    def __init__(self, reopen: Callable[[], None]) -> None:
        self._reopen = reopen
        self.failures = 0
        # Whether an engine with these settings has ever been ready.
        self.has_worked = False
        self._ready_at: float | None = None
        self._due: float | None = None
        self._timer: asyncio.TimerHandle | None = None

    def ready(self) -> None:
        self.has_worked, self._ready_at = True, time.monotonic()

    def rested(self) -> None:
        self.failures, self._due = 0, time.monotonic()

    def failed(self) -> None:
        now = time.monotonic()
        recovered = self._ready_at is not None and now - self._ready_at > _RECOVERY
        self.failures = 1 if recovered else self.failures + 1
        self._due = now + min(_FIRST_PAUSE * 2 ** min(self.failures - 1, 16), _LONGEST_PAUSE)
        if self.failures <= _UNASKED_ATTEMPTS:
            self.wanted()

    def wanted(self) -> None:
        """The user is at work."""
        if self._due is not None and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(self._due - time.monotonic(), self._reopen)

    def cancel(self) -> None:
        """An engine is being opened, or none is wanted."""
        if self._timer:
            self._timer.cancel()
        self._timer = self._due = self._ready_at = None


def _prepare(engine: Engine) -> None:
    """The slow part of making a completer, which is done off the thread that answers the editor."""
    import_module("foretype.completion.inline")
    engine.describe().vocabulary.count(("",))
    # Earlier engines' vocabularies hang in cycles with the errors that ended them. They are megabytes each, but
    # few objects to the collector, which would let dozens pile up.
    gc.collect()
