"""All that the server knows of one editor, and when it works ahead for it."""

import asyncio
from collections.abc import Mapping

from foretype.lsp.configuration import Configuration
from foretype.lsp.protocol import Connection
from foretype.lsp.status import StatusFeed
from foretype.lsp.supervisor import Supervisor
from foretype.workspace.tabs import Workspace

# Edits in a row without an automatic request, after which the editor is taken to have stopped asking.
# Neovim's own client asks only once typing has paused for 200 ms.
UNASKED_EDITS = 16


class Session:
    def __init__(self, command_line: Mapping[str, object]) -> None:
        self.editor = editor = Connection()
        self.workspace = workspace = Workspace(tell=editor.warn)
        self.status = status = StatusFeed(editor, workspace)
        self.supervisor = Supervisor(editor, workspace, status, lambda: self._prefetch(workspace.latest or ""))
        self.configuration = Configuration(command_line, editor, self.supervisor, status, workspace.exclusions)
        self.demand = Demand()
        self.reports_focus = False
        # The request for a suggestion that is being answered, and its document.
        self.request: tuple[str, asyncio.Task[object]] | None = None

    def drop_request(self, uri: str | None = None) -> None:
        """Stop the request in progress, if it is for that document, or for any."""
        if self.request and uri in (None, self.request[0]):
            self.request[1].cancel()

    def work_in(self, uri: str, *, typing: bool = False) -> None:
        """The editor has opened, focused or changed this document."""
        # Editors also open and change files that are out of sight.
        if not self.reports_focus:
            self.status.view(uri)
        self.configuration.recheck()
        self._prefetch(uri, typing=typing)
        self.status.send()

    def _prefetch(self, uri: str, *, typing: bool = False) -> None:
        if (document := self.workspace.document(uri)) is None:
            return
        will_ask = self.demand.after_edit if typing else self.demand.after_focus
        if will_ask(document.language.name) and (completer := self.supervisor.at_once()):
            completer.prefetcher.expect(uri, typing=typing)
        elif completer := self.supervisor.completer:
            # The user may still ask by hand, and would not want to wait for the index then.
            completer.prefetcher.follow_disk(document.location.file)


class Demand:
    """Whether the editor is likely to ask soon. Editors turn suggestions off by language, so each is judged alone."""

    def __init__(self) -> None:
        # Whether the editor asks as the user types, if it has said.
        self.automatic: bool | None = None
        self._edits_left: dict[str, int] = {}

    def asked(self, language: str) -> None:
        self._edits_left[language] = UNASKED_EDITS

    def after_edit(self, language: str) -> bool:
        left = self._edits_left.get(language, 0)
        self._edits_left[language] = max(left - 1, 0)
        return left > 0 if self.automatic is None else self.automatic

    def after_focus(self, language: str) -> bool:
        """An editor that has had no edit yet has had no reason to ask."""
        return self._edits_left.get(language) != 0 if self.automatic is None else self.automatic
