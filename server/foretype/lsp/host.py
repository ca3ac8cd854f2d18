"""Keeps the model that the settings name loaded, and tells the user how that goes."""

import asyncio
import gc
from functools import partial
from typing import TYPE_CHECKING

from lsprotocol import types
from msgspec.structs import replace
from pygls.lsp.server import LanguageServer

from foretype.engine.interface import Engine, EngineError, EngineLost, EngineResting, Progress
from foretype.engine.opening import is_same_engine, open_engine
from foretype.lsp.demand import Demand
from foretype.lsp.log import log
from foretype.lsp.reporting import ProgressBar, tell
from foretype.lsp.retries import Retries
from foretype.lsp.status import Status, StatusFeed
from foretype.settings import Settings, SettingsError
from foretype.suggest.listener import Listener
from foretype.workspace.tabs import Workspace

if TYPE_CHECKING:
    from foretype.suggest.completer import Completer
    from foretype.suggest.indexing import Indexer


class ModelHost:
    def __init__(self, server: LanguageServer, tabs: Workspace, status: StatusFeed, demand: Demand) -> None:
        self.completer: Completer | None = None
        self._server, self._tabs, self._status, self._demand = server, tabs, status, demand
        self.settings: Settings | None = None
        self._running: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        self._told: set[str] = set()
        self._has_complained = False
        self._retries = Retries(self._restart)
        # It outlasts an engine.
        self._indexer: Indexer | None = None

    def configure(self, settings: Settings) -> None:
        """Loads another model only if the change calls for one."""
        before, self.settings = self.settings, settings
        if before == settings:
            return
        running = self._running and not self._running.done()
        if not (before and running and settings.enabled and is_same_engine(before, settings)):
            self._retries.cancel()
            self._retries = Retries(self._restart)
            self._restart()
            return
        try:
            if self.completer:
                self.completer.configure(settings)
        except SettingsError:
            self.settings = before
            raise

    def expect(self, uri: str, *, typing: bool = False) -> None:
        """Work ahead in this document, if the editor is likely to ask."""
        if (document := self._tabs.document(uri)) is None:
            return
        will_ask = self._demand.after_edit if typing else self._demand.after_focus
        if will_ask(document.language.name) and (completer := self.at_once()):
            completer.expect(uri, typing=typing)

    def give_up(self, reason: str) -> None:
        """There are no settings to load a model with."""
        self._settle(Status("error", reason))

    def complain(self, message: str) -> None:
        """A request has failed. The words may differ with each key, so only an engine's first failure pops up."""
        if self.completer:
            self._status.request_error = message
            if not self._has_complained:
                self._has_complained = True
                tell(self._server, message)

    def at_once(self) -> "Completer | None":
        """If the model is resting or was lost, the user's work is the reason to open it again."""
        self._retries.wanted()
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
        self._retries.cancel()
        self._retire()
        self._running, self._has_complained = None, False
        if self.settings and self.settings.enabled:
            self._settled.clear()
            self._status.show(Status(model=self.settings.model))
            self._running = asyncio.create_task(self._run(self.settings))
        else:
            self._indexer = None
            self._settle(Status("off", "Suggestions are turned off."))

    async def _run(self, settings: Settings) -> None:
        bar = ProgressBar(self._server)

        def report(progress: Progress) -> None:
            bar.report(progress)
            self._status.show_progress(progress)

        try:
            async with open_engine(settings, report) as engine:
                self.completer = await asyncio.to_thread(self._new_completer, engine)
                # They may have changed during a download.
                self.completer.configure(self.settings or settings)
                if latest := self._tabs.latest:
                    self.expect(latest)
                bar.end()
                self._retries.ready()
                model = engine.describe()
                self._settle(Status("ready", "Ready", model.name, model.device))
                for notice in model.notices:
                    self._tell_once(notice, types.MessageType.Warning)
                raise await engine.failure()
        except EngineResting as rest:
            self._retire()
            self._retries.rested()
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
        if isinstance(error, EngineLost) or self._retries.has_worked:
            self._retries.failed()
            message += " Foretype will try again."
        if self._retries.failures <= 1 and str(error) != self._status.request_error:
            tell(self._server, message)
        return message

    def _settle(self, status: Status) -> None:
        self._status.show(status)
        self._settled.set()

    def _retire(self) -> None:
        if self.completer:
            self.completer.close()
            self._indexer = self.completer.indexer
        self.completer = None

    def _tell_once(self, text: str, kind: types.MessageType) -> None:
        if text not in self._told:
            self._told.add(text)
            tell(self._server, text, kind)

    def _new_completer(self, engine: Engine) -> "Completer":
        # numpy and tiktoken would delay the reply to `initialize`.
        from foretype.suggest.completer import Completer

        # Earlier engines' vocabularies hang in cycles with the errors that ended them. They are megabytes each, but
        # few objects to the collector, which would let dozens pile up.
        gc.collect()
        notice = partial(self._tell_once, kind=types.MessageType.Info)
        return Completer(self._tabs, engine, Settings(), Listener(notice, self._status.ask_again), self._indexer)
