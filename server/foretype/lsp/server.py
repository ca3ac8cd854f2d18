"""Which handler takes which method, and the server's start."""

import asyncio
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from lsprotocol import types

from foretype.lsp.handlers import commands, completion, sync
from foretype.lsp.log import keep_log
from foretype.lsp.session import Session
from foretype.lsp.transport import Stdio
from foretype.workspace.document import Encoding


def serve(command_line: Mapping[str, object]) -> None:
    async def run() -> None:
        await Stdio(create_session(command_line).editor).serve()

    keep_log()
    asyncio.run(run())


def create_session(command_line: Mapping[str, object]) -> Session:
    session = Session(command_line)
    route = session.editor.route
    route(types.INITIALIZE, _initialize, session)
    route(types.INITIALIZED, session.configuration.initialized)
    route(types.WORKSPACE_DID_CHANGE_CONFIGURATION, session.configuration.did_change)
    route(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, sync.did_change_folders, session)
    route(types.WORKSPACE_EXECUTE_COMMAND, commands.execute, session)
    route(types.TEXT_DOCUMENT_DID_OPEN, sync.did_open, session)
    route(types.TEXT_DOCUMENT_DID_CHANGE, sync.did_change, session)
    route(types.TEXT_DOCUMENT_DID_CLOSE, sync.did_close, session)
    route(types.NOTEBOOK_DOCUMENT_DID_OPEN, sync.did_open_notebook, session)
    route(types.NOTEBOOK_DOCUMENT_DID_CHANGE, sync.did_change_notebook, session)
    route(types.NOTEBOOK_DOCUMENT_DID_CLOSE, sync.did_close_notebook, session)
    route(
        types.TEXT_DOCUMENT_INLINE_COMPLETION,
        completion.inline,
        session,
        options=types.InlineCompletionOptions(),
        params=completion.InlineCompletionParams,
    )
    route("textDocument/didFocus", sync.did_focus, session, params=sync.DidFocusParams)
    route("foretype/preferences", sync.set_preferences, session, params=sync.Preferences)
    route("foretype/explain", completion.explain, session, params=types.TextDocumentPositionParams, request=True)
    route("foretype/models", commands.models, session, request=True)
    session.editor.command("foretype.compress")(partial(commands.compress_context, session))
    return session


def _initialize(session: Session, params: types.InitializeParams) -> None:
    editor, workspace = session.editor, session.workspace
    session.configuration.initialization_options = params.initialization_options
    editor.client_name = params.client_info.name if params.client_info else ""
    workspace.encoding = Encoding(editor.workspace.position_encoding)
    root = params.root_uri or (params.root_path and Path(params.root_path).absolute().as_uri())
    workspace.change_folders([folder.uri for folder in params.workspace_folders or ()] or filter(None, [root]), ())
    # With both a menu and ghost text, the user would see each suggestion twice.
    documents = params.capabilities.text_document
    if not documents or documents.inline_completion is None:
        editor.route(types.TEXT_DOCUMENT_COMPLETION, completion.menu, session, options=completion.MENU_OPTIONS)
    if not session.status.is_wanted:
        editor.command("foretype.status")(partial(commands.tell_status, session))
