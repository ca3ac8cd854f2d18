"""The state that the handlers share."""

import asyncio
import sys
import traceback
from collections.abc import Mapping

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from foretype import __version__
from foretype.engine.interface import EngineError
from foretype.lsp.host import ModelHost
from foretype.lsp.protocol import Protocol
from foretype.suggest.draft import Suggestion
from foretype.workspace.document import Position
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace


class Server(LanguageServer):
    def __init__(self, command_line: Mapping[str, object]) -> None:
        super().__init__("foretype", __version__, protocol_cls=Protocol)
        self.command_line = command_line
        self.initialization_options: object = None
        self.configured = False
        self.editor_name = ""
        self.tabs = Workspace()
        self.host = ModelHost(self, self.tabs)
        self._request: tuple[str, asyncio.Task[object]] | None = None

    async def suggest(self, uri: str, at: types.Position, *, explicit: bool) -> tuple[Place, Suggestion] | None:
        """Superseded, cancelled and failed requests get no suggestion, and no error: Neovim would keep the last."""
        self.drop_request()
        self._request = request = (uri, asyncio.current_task())  # type: ignore[assignment]
        try:
            completer = await self.host.ready() if explicit else self.host.completer
            if not completer or not (place := completer.place(uri, Position(at.line, at.character))):
                return None
            suggestion = await completer.suggest(place, explicit=explicit)
            return (place, suggestion) if suggestion else None
        # The host reports the engine's failures.
        except (asyncio.CancelledError, EngineError):
            return None
        finally:
            if self._request is request:
                self._request = None

    def drop_request(self, uri: str | None = None) -> None:
        """Stop the request in progress, if it is for that document, or for any."""
        if self._request and uri in (None, self._request[0]):
            self._request[1].cancel()

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would show each one to the user. Editors keep standard error as the server's log."""
        if isinstance(error, JsonRpcException) and isinstance(error.data, dict):
            print(*error.data.get("traceback", ()), sep="", end="", file=sys.stderr)
        print(*traceback.format_exception_only(error), end="", file=sys.stderr)
