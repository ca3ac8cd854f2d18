"""What the model is doing, and how the last request went."""

from typing import Literal

import msgspec
from pygls.lsp.server import LanguageServer

from foretype.engine.interface import Progress


class Status(msgspec.Struct, frozen=True, rename="camel"):
    state: Literal["downloading", "loading", "ready", "off", "error"] = "loading"
    message: str = "Starting"
    model: str = ""
    device: str = ""
    last_wait_ms: float | None = None
    # Why the last request had no suggestion.
    reason: str = ""

    def summary(self) -> str:
        """The reason comes first, since an editor may show only the start."""
        if self.state != "ready":
            return self.message
        wait = "" if self.last_wait_ms is None else f" The last wait was {self.last_wait_ms:.0f} ms."
        return f"{self.reason} Ready: {self.model} on the {self.device}.{wait}".lstrip()


class StatusFeed:
    """Keeps the status, and sends each change to an editor that has asked for `foretype/status`."""

    def __init__(self, server: LanguageServer) -> None:
        self.now = Status()
        self._server = server
        self._sent: Status | None = None

    @property
    def is_wanted(self) -> bool:
        experimental = self._server.client_capabilities.experimental
        return isinstance(experimental, dict) and experimental.get("foretypeStatus") is True

    def show(self, status: Status) -> None:
        self.now = status
        self.send()

    def show_progress(self, progress: Progress) -> None:
        share = "" if (percentage := percentage_of(progress)) is None else f": {percentage}%"
        self.show(Status("downloading" if is_download(progress) else "loading", progress.step + share, self.now.model))

    def note_request(self, seconds: float, reason: str) -> None:
        """Sends nothing, since the reply must go first."""
        self.now = msgspec.structs.replace(self.now, last_wait_ms=round(seconds * 1000, 1), reason=reason)

    def ask_again(self, uri: str) -> None:
        """The suggestion there has grown. Other editors get the further lines with the next key."""
        if self.is_wanted:
            self._server.protocol.notify("foretype/refresh", {"textDocument": {"uri": uri}})

    def send(self) -> None:
        if self.is_wanted and self.now != self._sent:
            self._sent = self.now
            self._server.protocol.notify("foretype/status", msgspec.to_builtins(self.now))


def is_download(progress: Progress) -> bool:
    return progress.step.startswith("Downloading")


def percentage_of(progress: Progress) -> int | None:
    return 100 * progress.done // progress.total if progress.total else None
