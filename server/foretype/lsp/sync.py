"""Follows the editor's documents, folders and focus."""

from lsprotocol import types

from foretype.lsp.parameters import DidFocusParams
from foretype.lsp.server import Server
from foretype.workspace.document import Change, Position
from foretype.workspace.tabs import TOO_LARGE, TOO_MANY


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    ls.drop_request(item.uri)
    ls.tabs.open(item.uri, item.language_id, item.text)
    _tell_excess(ls, item.uri)
    _work_in(ls, item.uri)


def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    # A menu filters late items by what was typed since. Ghost text would land in the wrong place.
    if not ls.server_capabilities.completion_provider:
        ls.drop_request(uri)
    ls.tabs.change(uri, map(_change, params.content_changes))
    _tell_excess(ls, uri)
    _work_in(ls, uri, typing=True)


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.drop_request(params.text_document.uri)
    ls.tabs.close(params.text_document.uri)
    ls.status.send()


def did_focus(ls: Server, params: DidFocusParams) -> None:
    uri = params.text_document.uri if params.text_document else ""
    if (document := ls.tabs.focus(uri)) is not None and (at := params.position):
        document.cursor = Position(at.line, at.character)
    ls.reports_focus = True
    ls.status.view(uri)
    _work_in(ls, uri)


def did_change_folders(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    ls.tabs.change_folders((f.uri for f in params.event.added), (f.uri for f in params.event.removed))
    ls.status.send()


def _work_in(server: Server, uri: str, *, typing: bool = False) -> None:
    # Editors also open and change files that are out of sight.
    if not server.reports_focus:
        server.status.view(uri)
    server.recheck_settings()
    server.host.expect(uri, typing=typing)
    server.status.send()


def _tell_excess(server: Server, uri: str) -> None:
    """The user chose the other exclusions, and would not expect these."""
    if (reason := server.tabs.exclusion(uri)) in (TOO_LARGE, TOO_MANY):
        server.warn(f"A file gets no suggestions: {reason}.")


def _change(sent: types.TextDocumentContentChangeEvent) -> Change:
    if not isinstance(sent, types.TextDocumentContentChangePartial):
        return Change(sent.text)
    start, end = (Position(at.line, at.character) for at in (sent.range.start, sent.range.end))
    return Change(sent.text, (start, end))
