"""Follows the editor's documents, notebooks, folders, focus and preferences."""

from typing import Any

import attrs
from lsprotocol import types

from foretype.lsp.configuration import as_texts
from foretype.lsp.session import Session
from foretype.workspace.document import Change, Position
from foretype.workspace.tabs import TOO_LARGE, TOO_MANY


@attrs.define
class DidFocusParams:
    """Copilot's extension to the protocol, with the cursor added. It has no document when the focus leaves them all."""

    text_document: types.TextDocumentIdentifier | None = None
    position: types.Position | None = None


@attrs.define
class Preferences:
    """The lists come from users' own settings. A slip in one must not lose the rest, so they are read leniently."""

    automatic: bool | None = None
    languages_off: Any = None
    project_exclude: Any = None


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    session.drop_request(item.uri)
    session.workspace.open(item.uri, item.language_id, item.text)
    _tell_excess(session, item.uri)
    session.work_in(item.uri)


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    # A menu filters late items by what was typed since. Ghost text would land in the wrong place.
    if not session.editor.server_capabilities.completion_provider:
        session.drop_request(uri)
    session.workspace.change(uri, map(_change, params.content_changes))
    _tell_excess(session, uri)
    session.work_in(uri, typing=True)


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    session.drop_request(params.text_document.uri)
    session.workspace.close(params.text_document.uri)
    session.status.send()


def did_focus(session: Session, params: DidFocusParams) -> None:
    uri = params.text_document.uri if params.text_document else ""
    if (document := session.workspace.focus(uri)) is not None and (at := params.position):
        document.cursor = Position(at.line, at.character)
    session.reports_focus = True
    session.status.view(uri)
    session.work_in(uri)


def did_change_folders(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    session.workspace.change_folders((f.uri for f in params.event.added), (f.uri for f in params.event.removed))
    session.status.send()


def set_preferences(session: Session, params: Preferences) -> None:
    session.demand.automatic = params.automatic
    session.workspace.turn_off(as_texts(params.languages_off))
    session.configuration.exclude_for_project(params.project_exclude)


def did_open_notebook(session: Session, params: types.DidOpenNotebookDocumentParams) -> None:
    """Each cell is a document like any other, so only their order is new."""
    session.workspace.notebooks[params.notebook_document.uri] = [
        cell.document for cell in params.notebook_document.cells
    ]
    for cell in params.cell_text_documents:
        did_open(session, types.DidOpenTextDocumentParams(cell))


def did_change_notebook(session: Session, params: types.DidChangeNotebookDocumentParams) -> None:
    if not (cells := params.change.cells):
        return
    if structure := cells.structure:
        order, moved = session.workspace.notebooks.setdefault(params.notebook_document.uri, []), structure.array
        order[moved.start : moved.start + moved.delete_count] = [cell.document for cell in moved.cells or ()]
        for closed in structure.did_close or ():
            did_close(session, types.DidCloseTextDocumentParams(closed))
        for opened in structure.did_open or ():
            did_open(session, types.DidOpenTextDocumentParams(opened))
    for typed in cells.text_content or ():
        did_change(session, types.DidChangeTextDocumentParams(typed.document, typed.changes))


def did_close_notebook(session: Session, params: types.DidCloseNotebookDocumentParams) -> None:
    session.workspace.notebooks.pop(params.notebook_document.uri, None)
    for cell in params.cell_text_documents:
        did_close(session, types.DidCloseTextDocumentParams(cell))


def _tell_excess(session: Session, uri: str) -> None:
    """The user chose the other exclusions, and would not expect these."""
    if (reason := session.workspace.exclusion(uri)) in (TOO_LARGE, TOO_MANY):
        session.editor.warn(f"A file gets no suggestions: {reason}.")


def _change(sent: types.TextDocumentContentChangeEvent) -> Change:
    if not isinstance(sent, types.TextDocumentContentChangePartial):
        return Change(sent.text)
    start, end = (Position(at.line, at.character) for at in (sent.range.start, sent.range.end))
    return Change(sent.text, (start, end))
