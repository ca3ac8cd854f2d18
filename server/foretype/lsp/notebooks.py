"""Follows notebooks. Each cell is a document like any other, so only their order is new."""

from lsprotocol import types

from foretype.lsp import sync
from foretype.lsp.server import Server


def did_open(ls: Server, params: types.DidOpenNotebookDocumentParams) -> None:
    ls.tabs.notebooks[params.notebook_document.uri] = [cell.document for cell in params.notebook_document.cells]
    for cell in params.cell_text_documents:
        sync.did_open(ls, types.DidOpenTextDocumentParams(cell))


def did_change(ls: Server, params: types.DidChangeNotebookDocumentParams) -> None:
    if not (cells := params.change.cells):
        return
    if structure := cells.structure:
        order, moved = ls.tabs.notebooks.setdefault(params.notebook_document.uri, []), structure.array
        order[moved.start : moved.start + moved.delete_count] = [cell.document for cell in moved.cells or ()]
        for closed in structure.did_close or ():
            sync.did_close(ls, types.DidCloseTextDocumentParams(closed))
        for opened in structure.did_open or ():
            sync.did_open(ls, types.DidOpenTextDocumentParams(opened))
    for typed in cells.text_content or ():
        sync.did_change(ls, types.DidChangeTextDocumentParams(typed.document, typed.changes))


def did_close(ls: Server, params: types.DidCloseNotebookDocumentParams) -> None:
    ls.tabs.notebooks.pop(params.notebook_document.uri, None)
    for cell in params.cell_text_documents:
        sync.did_close(ls, types.DidCloseTextDocumentParams(cell))
