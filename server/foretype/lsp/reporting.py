"""Messages and progress, for the user to see."""

import uuid
from concurrent.futures import Future
from contextlib import suppress

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from foretype.engine.interface import Progress
from foretype.lsp.status import is_download, percentage_of


def tell(server: LanguageServer, text: str, kind: types.MessageType = types.MessageType.Error) -> None:
    server.window_show_message(types.ShowMessageParams(kind, f"Foretype: {text}"))


class ProgressBar:
    """One bar for a download and the load after it. A client without bars is told of the download instead."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._token = f"foretype-{uuid.uuid4()}"
        self._latest = Progress("Starting")
        self._begun = self._ended = self._told = False
        window = server.client_capabilities.window
        self._supported = bool(window and window.work_done_progress)
        if self._supported:
            asked = server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(self._token))
            asked.add_done_callback(self._begin)

    def report(self, progress: Progress) -> None:
        self._latest = progress
        if self._begun:
            self._send(types.WorkDoneProgressReport(message=progress.step, percentage=percentage_of(progress)))
        elif not self._supported and not self._told and is_download(progress):
            self._told = True
            tell(self._server, "Downloading the model. Suggestions begin when it is here.", types.MessageType.Info)

    def end(self) -> None:
        if self._begun:
            # The editor may have gone.
            with suppress(BrokenPipeError):
                self._send(types.WorkDoneProgressEnd())
        self._begun, self._ended = False, True

    def _begin(self, created: Future[None]) -> None:
        if not (self._ended or created.cancelled() or created.exception()):
            self._begun = True
            self._send(types.WorkDoneProgressBegin("Foretype", message=self._latest.step, percentage=0))

    def _send(self, value: object) -> None:
        self._server.progress(types.ProgressParams(self._token, value))
