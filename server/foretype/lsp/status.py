"""What the model is doing, and how the last request went."""

from typing import Literal

import msgspec
from msgspec.structs import replace
from pygls.lsp.server import LanguageServer

from foretype.engine.interface import Progress
from foretype.lsp import reasons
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

    def __init__(self, server: LanguageServer, tabs: Workspace) -> None:
        self.of_model = Status()
        self.settings_error = ""
        # Why the model failed the last request that reached it, though it is still there.
        self.request_error = ""
        self._server, self._tabs = server, tabs
        self._in_view = ""
        self._sent: Status | None = None

    @property
    def now(self) -> Status:
        status = self.of_model
        if error := self.settings_error or self.request_error:
            status = replace(status, state="error", message=error)
        if reason := self._in_view and reasons.excluded(self._tabs, self._in_view):
            status = replace(status, reason=reason)
        return status

    @property
    def is_wanted(self) -> bool:
        experimental = self._server.client_capabilities.experimental
        return isinstance(experimental, dict) and experimental.get("foretypeStatus") is True

    def show(self, status: Status) -> None:
        self.of_model, self.request_error = status, ""
        self.send()

    def view(self, uri: str) -> None:
        """The user is in this file now, or in none."""
        if uri != self._in_view:
            self._in_view, self.of_model = uri, replace(self.of_model, reason="")

    def show_progress(self, progress: Progress) -> None:
        share = "" if (percentage := percentage_of(progress)) is None else f": {percentage}%"
        state: State = "downloading" if is_download(progress) else "loading"
        self.show(Status(state, progress.step + share, self.of_model.model))

    def note_request(self, uri: str, seconds: float, reason: str) -> None:
        """Sends nothing, since the reply must go first."""
        if uri == self._in_view:
            self.of_model = replace(self.of_model, last_wait_ms=round(seconds * 1000, 1), reason=reason)

    def ask_again(self, uri: str) -> None:
        """The suggestion there has grown. Other editors get the further lines with the next key."""
        if self.is_wanted:
            self._server.protocol.notify("foretype/refresh", {"textDocument": {"uri": uri}})

    def send(self) -> None:
        if self.is_wanted and (now := self.now) != self._sent:
            self._sent = now
            self._server.protocol.notify("foretype/status", msgspec.to_builtins(now))


def is_download(progress: Progress) -> bool:
    return progress.step.startswith("Downloading")


def percentage_of(progress: Progress) -> int | None:
    return 100 * progress.done // progress.total if progress.total else None
