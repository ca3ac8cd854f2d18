"""The state that the handlers share."""

import asyncio
import time
from collections.abc import Callable, Mapping
from functools import cache, partial

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from foretype import __version__
from foretype.engine.interface import EngineError, EngineLost, EngineResting
from foretype.lsp import reasons
from foretype.lsp.demand import Demand
from foretype.lsp.host import ModelHost
from foretype.lsp.parameters import strict_converter
from foretype.lsp.protocol import Protocol
from foretype.lsp.reporting import tell
from foretype.lsp.status import StatusFeed
from foretype.suggest.draft import Suggestion
from foretype.suggest.miss import Miss
from foretype.workspace.document import Position
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace

_EVERY_NOTEBOOK = types.NotebookDocumentSyncOptions([types.NotebookDocumentFilterWithNotebook("*")])
Found = tuple[Place, list[Suggestion]]


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, command_line: Mapping[str, object]) -> None:
        super().__init__(
            "foretype",
            __version__,
            notebook_document_sync=_EVERY_NOTEBOOK,
            protocol_cls=Protocol,
            converter_factory=strict_converter,
        )
        self.command_line = command_line
        self.initialization_options: object = None
        self.editor_settings: Mapping[str, object] = {}
        self.project_settings: Mapping[str, object] = {}
        self.recheck_settings: Callable[[], None] = lambda: None
        self.configured = asyncio.Event()
        # False for as long as the user's settings, and so their exclusions, are not known.
        self.has_settings = False
        self.editor_name = ""
        self.reports_focus = False
        self.warn = cache(partial(tell, self, kind=types.MessageType.Warning))
        self.tabs = Workspace(tell=self.warn)
        self.status = StatusFeed(self, self.tabs)
        self.demand = Demand()
        self.host = ModelHost(self, self.tabs, self.status, self.demand)
        self._request: tuple[str, asyncio.Task[object]] | None = None

    async def suggest(self, uri: str, at: types.Position, *, explicit: bool, ghost: bool) -> Found | None:
        """Superseded, cancelled and failed requests get no suggestion, and no error: Neovim would keep the last."""
        self.drop_request()
        task, started = asyncio.current_task(), time.perf_counter()
        assert task
        self._request = request = (uri, task)
        # The reply is sent from a callback that was added earlier.
        task.add_done_callback(self._send_status)
        self.status.view(uri)
        self.recheck_settings()
        if not explicit and (document := self.tabs.document(uri)) is not None:
            self.demand.asked(document.language.name)
        try:
            found = await self._find(uri, Position(at.line, at.character), explicit, ghost)
        except asyncio.CancelledError:
            found = reasons.TOO_SLOW
        # The host reports the end of an engine.
        except (EngineLost, EngineResting):
            found = reasons.MODEL_STOPPED
        except EngineError as error:
            self.host.complain(found := str(error))
        finally:
            if self._request is request:
                self._request = None
        self.status.note_request(uri, time.perf_counter() - started, found if isinstance(found, str) else "")
        return None if isinstance(found, str) else found

    def drop_request(self, uri: str | None = None) -> None:
        """Stop the request in progress, if it is for that document, or for any."""
        if self._request and uri in (None, self._request[0]):
            self._request[1].cancel()

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls has logged it, and would also show it to the user."""

    async def _find(self, uri: str, at: Position, explicit: bool, ghost: bool) -> Found | str:
        """The suggestions, or the reason that there are none."""
        if not (completer := await self.host.ready() if explicit else self.host.at_once()):
            return self.status.now.why_no_model()
        if explicit:
            self.tabs.review()
        if not (place := completer.place(uri, at)):
            return reasons.no_place(self.tabs, uri, at)
        offered = await completer.alternatives(place) if explicit else [await completer.suggest(place, explicit=False)]
        if explicit or not place.is_inside_a_word:
            self.status.request_error = ""
        if not (suggestions := list(filter(None, offered))):
            return (completer.miss or Miss.UNSURE).value
        # Ghost text is drawn from the cursor on, so it cannot show that indentation will go.
        if ghost and not (suggestions := [each for each in suggestions if not each.erases]):
            return reasons.TOO_FAR_RIGHT
        return place, suggestions

    def _send_status(self, _: object) -> None:
        """Not while a later request waits: that one's status will follow its reply."""
        if not self._request:
            self.status.send()
