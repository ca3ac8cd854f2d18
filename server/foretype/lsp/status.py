"""What the user is shown of the model and of the file in view: the status, and a progress bar."""

import uuid
from concurrent.futures import Future
from typing import Literal

import msgspec
from lsprotocol import types
from msgspec.structs import replace

from foretype.engine.interface import Progress
from foretype.lsp.protocol import Connection
from foretype.workspace.paths import aliases_of
from foretype.workspace.privacy.exclusion import SECRET
from foretype.workspace.tabs import Workspace

State = Literal["downloading", "loading", "ready", "off", "error"]


class Status(msgspec.Struct, frozen=True, rename="camel"):
    state: State = "loading"
    message: str = "Starting"
    model: str = ""
    device: str = ""
    last_wait_ms: float | None = None
    # Why the file in view is excluded, or else why the last request there had no suggestion.
    reason: str = ""

    def why_no_model(self) -> str:
        return "The model is still loading." if self.state in ("downloading", "loading") else self.message

    def summary(self) -> str:
        """The reason comes first, since an editor may show only the start."""
        if self.state != "ready":
            return self.message
        wait = "" if self.last_wait_ms is None else f" The last wait was {self.last_wait_ms:.0f} ms."
        return f"{self.reason} Ready: {self.model} on the {self.device}.{wait}".lstrip()


class StatusFeed:
    """Keeps the status, and sends each change to an editor that has asked for `foretype/status`."""

    def __init__(self, editor: Connection, workspace: Workspace) -> None:
        self.of_model = Status()
        self.settings_error = ""
        # Why the model failed the last request that reached it, though it is still there.
        self.request_error = ""
        self._editor, self._workspace = editor, workspace
        self._in_view = ""
        self._sent: Status | None = None

    @property
    def now(self) -> Status:
        status = self.of_model
        if error := self.settings_error or self.request_error:
            status = replace(status, state="error", message=error)
        if reason := self._in_view and why_excluded(self._workspace, self._in_view):
            status = replace(status, reason=reason)
        return status

    @property
    def is_wanted(self) -> bool:
        experimental = self._editor.client_capabilities.experimental
        return isinstance(experimental, dict) and experimental.get("foretypeStatus") is True

    def show(self, status: Status) -> None:
        self.of_model, self.request_error = status, ""
        self.send()

    def view(self, uri: str) -> None:
        """The user is in this file now, or in none."""
        if uri != self._in_view:
            self._in_view, self.of_model = uri, replace(self.of_model, reason="")

    def show_progress(self, progress: Progress) -> None:
        share = "" if (percentage := _percentage(progress)) is None else f": {percentage}%"
        state: State = "downloading" if _is_download(progress) else "loading"
        self.show(Status(state, progress.step + share, self.of_model.model))

    def note_request(self, uri: str, seconds: float, reason: str) -> None:
        """Sends nothing, since the reply must go first."""
        if uri == self._in_view:
            self.of_model = replace(self.of_model, last_wait_ms=round(seconds * 1000, 1), reason=reason)

    def ask_again(self, uri: str) -> None:
        """The suggestion there has grown. Other editors get the further lines with the next key."""
        if self.is_wanted:
            self._editor.protocol.notify("foretype/refresh", {"textDocument": {"uri": uri}})

    def send(self) -> None:
        if self.is_wanted and (now := self.now) != self._sent:
            self._sent = now
            self._editor.protocol.notify("foretype/status", msgspec.to_builtins(now))


class ProgressBar:
    """One bar for a download and the load after it. A client without bars is told of the download instead."""

    def __init__(self, editor: Connection) -> None:
        self._editor = editor
        self._token = f"foretype-{uuid.uuid4()}"
        self._latest = Progress("Starting")
        self._begun = self._ended = self._told = False
        window = editor.client_capabilities.window
        self._supported = bool(window and window.work_done_progress)
        if self._supported:
            asked = editor.window_work_done_progress_create(types.WorkDoneProgressCreateParams(self._token))
            asked.add_done_callback(self._begin)

    def report(self, progress: Progress) -> None:
        self._latest = progress
        if self._begun:
            self._send(types.WorkDoneProgressReport(message=progress.step, percentage=_percentage(progress)))
        elif not self._supported and not self._told and _is_download(progress):
            self._told = True
            self._editor.tell("Downloading the model. Suggestions begin when it is here.", types.MessageType.Info)

    def end(self) -> None:
        if self._begun:
            self._send(types.WorkDoneProgressEnd())
        self._begun, self._ended = False, True

    def _begin(self, created: Future[None]) -> None:
        if not (self._ended or created.cancelled() or created.exception()):
            self._begun = True
            self._send(types.WorkDoneProgressBegin("Foretype", message=self._latest.step, percentage=0))

    def _send(self, value: object) -> None:
        self._editor.progress(types.ProgressParams(self._token, value))


def why_excluded(workspace: Workspace, uri: str) -> str:
    """Empty unless the file is excluded. The editor need not have opened it."""
    if workspace.document(uri) is not None:
        return ""
    if not (reason := workspace.exclusion(uri) or workspace.exclusions.of(aliases_of(uri))):
        return ""
    return "This file is excluded." if reason == SECRET else f"This file is excluded: {reason}."


def _is_download(progress: Progress) -> bool:
    return progress.step.startswith("Downloading")


def _percentage(progress: Progress) -> int | None:
    return 100 * progress.done // progress.total if progress.total else None
