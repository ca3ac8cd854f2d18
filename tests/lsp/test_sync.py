"""The server's own state after an editor's messages."""

import io
import json

import pytest
from lsprotocol import types
from pygls.io_ import StdoutWriter

from foretype.lsp import supervisor
from foretype.lsp.handlers.completion import suggest
from foretype.lsp.server import create_session
from foretype.lsp.session import UNASKED_EDITS
from foretype.settings import Settings


@pytest.fixture
def server():
    server = create_session({})
    server.editor.protocol.set_writer(StdoutWriter(io.BytesIO()))
    folders = [{"uri": "file:///one", "name": "one"}, {"uri": "file:///two", "name": "two"}]
    send(server, "initialize", {"processId": None, "capabilities": {}, "workspaceFolders": folders}, id=1)
    for uri in ("file:///one/src/a.py", "file:///two/lib/b.py", "file:///three/app/c.py"):
        send(server, "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": ""}})
    return server


def send(server, method, params, **rest):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest})
    server.editor.receive(body.encode())


def paths(server):
    return [tab.location.path for tab in server.workspace.neighbours("")]


def test_follows_several_folders_as_they_change(server):
    assert paths(server) == ["c.py", "lib/b.py", "src/a.py"]
    event = {"added": [{"uri": "file:///three", "name": ""}], "removed": [{"uri": "file:///one", "name": ""}]}
    send(server, "workspace/didChangeWorkspaceFolders", {"event": event})
    assert paths(server) == ["app/c.py", "lib/b.py", "a.py"]


def test_focus_puts_a_tab_first(server):
    send(server, "textDocument/didFocus", {"textDocument": {"uri": "file:///one/src/a.py"}})
    send(server, "textDocument/didFocus", {})
    assert paths(server) == ["src/a.py", "c.py", "lib/b.py"]


def test_changes_apply_in_order_and_leave_nothing_behind(server):
    start, futures = {"line": 0, "character": 0}, len(server.editor.protocol._request_futures)
    changes = [{"text": "whole"}, {"range": {"start": start, "end": start}, "text": "the "}]
    document = {"uri": "file:///one/src/a.py", "version": 1}
    send(server, "textDocument/didChange", {"textDocument": document, "contentChanges": changes})
    assert server.workspace.neighbours("")[0].text == "the whole"
    assert len(server.editor.protocol._request_futures) == futures


def test_an_edit_is_not_lost_when_another_spelling_of_its_uri_is_closed(server):
    kept, closed = (
        {"uri": f"file:///{drive}/a.py", "languageId": "", "version": 0, "text": ""} for drive in ("c:", "c%3A")
    )
    for document in (kept, closed):
        send(server, "textDocument/didOpen", {"textDocument": document})
    send(server, "textDocument/didClose", {"textDocument": closed})
    send(server, "textDocument/didChange", {"textDocument": kept, "contentChanges": [{"text": "new"}]})
    assert server.workspace.document(kept["uri"]).text == "new"


class Expecting(list):
    """Stands in for a completer, and keeps whether each hint to work ahead came from typing."""

    def __bool__(self):
        return True

    @property
    def prefetcher(self):
        return self

    def expect(self, uri, *, typing):
        self.append(typing)

    def place(self, *_):
        return None


def work_ahead(server, edits=1, uri="file:///one/d.py", language="python"):
    """The hints that opening a file and typing in it give."""
    server.supervisor.completer = hints = Expecting()
    document = {"uri": uri, "languageId": language, "version": 0, "text": ""}
    send(server, "textDocument/didOpen", {"textDocument": document})
    for _ in range(edits):
        send(server, "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": "x"}]})
    return hints


@pytest.mark.parametrize(
    ("preferences", "hints"),
    [
        ({"automatic": True}, [False, True]),
        ({"automatic": False}, []),
        ({"automatic": True, "languagesOff": ["python"]}, []),
        ({"automatic": True, "languagesOff": ["go"]}, [False, True]),
    ],
)
def test_works_ahead_only_where_the_editor_says_that_it_will_ask(server, preferences, hints):
    send(server, "foretype/preferences", preferences)
    assert work_ahead(server) == hints


async def test_for_any_other_editor_it_works_ahead_while_automatic_requests_come(server):
    assert work_ahead(server) == [False]
    assert work_ahead(server) == []
    await suggest(server, "file:///one/d.py", types.Position(0, 0), explicit=False, ghost=True)
    assert work_ahead(server, uri="file:///one/e.go", language="go") == [False]
    assert work_ahead(server, edits=100) == [False] + [True] * UNASKED_EDITS


async def test_an_unexpected_failure_in_loading_ends_in_an_error(server, monkeypatch):
    monkeypatch.setattr(supervisor, "open_engine", lambda *_: 1 / 0)
    server.supervisor.configure(Settings())
    assert await server.supervisor.ready() is None
    assert server.status.now.state == "error"
    assert "division by zero" in server.status.now.message
