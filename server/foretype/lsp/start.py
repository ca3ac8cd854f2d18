"""Connects the handlers to their methods, and serves."""

import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from foretype.lsp import configuration, inline, menu, sync
from foretype.lsp.server import Server
from foretype.workspace.document import Encoding


def serve(command_line: Mapping[str, object]) -> None:
    # pygls logs whole messages, with the user's text in them.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # Native code can print to descriptor 1, so the protocol gets a descriptor of its own.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    create_server(command_line).start_io(sys.stdin.buffer, output)


def create_server(command_line: Mapping[str, object]) -> Server:
    server = Server(command_line)
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.INITIALIZED)(configuration.initialized)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(configuration.did_change)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(sync.did_change_folders)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(sync.did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(sync.did_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(sync.did_close)
    server.feature("textDocument/didFocus")(sync.did_focus)
    server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())(inline.complete)
    return server


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.initialization_options = params.initialization_options
    ls.editor_name = params.client_info.name if params.client_info else ""
    ls.tabs.encoding = Encoding(ls.workspace.position_encoding)
    root = params.root_uri or (params.root_path and Path(params.root_path).absolute().as_uri())
    ls.tabs.change_folders([folder.uri for folder in params.workspace_folders or ()] or filter(None, [root]), ())
    # With both, the user would see each suggestion twice.
    documents = params.capabilities.text_document
    if not documents or documents.inline_completion is None:
        ls.feature(types.TEXT_DOCUMENT_COMPLETION, menu.OPTIONS)(menu.complete)
