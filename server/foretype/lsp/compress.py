"""The `foretype.compress` command, over the open tabs or the project."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from foretype.compression.request import CompressionError, Request
from foretype.compression.sources import Inputs
from foretype.engine.interface import EngineError, Urgency
from foretype.lsp import reasons
from foretype.lsp.server import Server
from foretype.workspace.paths import folder_name, on_disk
from foretype.workspace.tabs import Workspace

if TYPE_CHECKING:
    from foretype.compression.judge import Judge


async def execute(ls: Server, arguments: Any = None) -> dict[str, object]:
    # numpy and tiktoken would delay the reply to `initialize`.
    from foretype.compression.compressor import compress

    try:
        if not isinstance(arguments, dict) or (scope := arguments.pop("scope", None)) not in ("tabs", "project"):
            raise CompressionError('Expected one argument, an object whose "scope" is "tabs" or "project".')
        request = Request.of(arguments)
        inputs = _tabs(ls.tabs) if scope == "tabs" else await _project(ls.tabs)
        return asdict(await compress(inputs, request, _judging(ls)))
    except (CompressionError, EngineError) as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from error


def _tabs(workspace: Workspace) -> Inputs:
    inputs = Inputs()
    for tab in reversed(workspace.documents):
        if not tab.location.foreign:
            inputs.add_text(tab.text, tab.location.path or "untitled", tab.language, tab.location.uri)
    return inputs


async def _project(workspace: Workspace) -> Inputs:
    inputs = Inputs()
    buffers = {Path(on_disk(tab.location.file)): tab.text for tab in workspace.documents}
    folders = [Path(on_disk(folder_name(uri))) for uri in sorted(workspace.folders) if uri.startswith("file:")]
    for folder in folders:
        await asyncio.to_thread(inputs.add_folder, folder, Path(folder.name if folders[1:] else ""), buffers)
    return inputs


@asynccontextmanager
async def _judging(ls: Server) -> AsyncIterator["Judge"]:
    from foretype.compression.judge import Judge

    if not (completer := await ls.host.ready()):
        raise CompressionError(reasons.no_model(ls.status.now))
    yield Judge(completer._engine, Urgency.IDLE)
