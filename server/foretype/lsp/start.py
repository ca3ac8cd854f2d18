"""Connects the handlers to their methods, and serves."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from foretype.lsp import compress, configuration, inline, inquiries, menu, notebooks, parent, sync
from foretype.lsp.log import keep_log
from foretype.lsp.server import Server
from foretype.lsp.stdio import serve_stdio
from foretype.workspace.document import Encoding


def serve(command_line: Mapping[str, object]) -> int:
    """Returns the exit status."""
    keep_log()
    return asyncio.run(serve_stdio(create_server(command_line).protocol))


def create_server(command_line: Mapping[str, object]) -> Server:
    server = Server(command_line)
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.INITIALIZED)(configuration.initialized)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(configuration.did_change)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(sync.did_change_folders)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(sync.did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(sync.did_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(sync.did_close)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)(notebooks.did_open)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE)(notebooks.did_change)
    server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)(notebooks.did_close)
    server.feature("textDocument/didFocus")(sync.did_focus)
    server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())(inline.complete)
    server.feature("foretype/preferences")(configuration.set_preferences)
    server.feature("foretype/explain")(inquiries.explain)
    server.feature("foretype/models")(inquiries.models)
    server.command("foretype.compress")(compress.execute)
    return server


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.initialization_options = params.initialization_options
    ls.editor_name = params.client_info.name if params.client_info else ""
    ls.tabs.encoding = Encoding(ls.workspace.position_encoding)
    root = params.root_uri or (params.root_path and Path(params.root_path).absolute().as_uri())
    ls.tabs.change_folders([folder.uri for folder in params.workspace_folders or ()] or filter(None, [root]), ())
    if params.process_id:
        asyncio.get_running_loop().call_soon(parent.watch, params.process_id, ls.protocol.hang_up)
    # With both, the user would see each suggestion twice.
    documents = params.capabilities.text_document
    if not documents or documents.inline_completion is None:
        ls.feature(types.TEXT_DOCUMENT_COMPLETION, menu.OPTIONS)(menu.complete)
    if not ls.status.is_wanted:
        ls.command("foretype.status")(inquiries.tell_status)
