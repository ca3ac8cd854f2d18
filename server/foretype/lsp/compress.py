"""The `foretype.compress` command, over the open tabs or the project."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from foretype.compression.request import CompressionError, Request
from foretype.engine.interface import EngineError, Urgency
from foretype.lsp import reasons
from foretype.lsp.server import Server

if TYPE_CHECKING:
    from foretype.compression.judge import Judge


async def execute(ls: Server, arguments: Any = None) -> dict[str, object]:
    # numpy and tiktoken would delay the reply to `initialize`.
    from foretype.compression.compressor import compress
    from foretype.compression.scopes import project_inputs, tab_inputs

    try:
        if not isinstance(arguments, dict) or (scope := arguments.pop("scope", None)) not in ("tabs", "project"):
            raise CompressionError('Expected one argument, an object whose "scope" is "tabs" or "project".')
        request = Request.of(arguments)
        inputs = tab_inputs(ls.tabs) if scope == "tabs" else await project_inputs(ls.tabs)
        return asdict(await compress(inputs, request, _judging(ls)))
    except (CompressionError, EngineError) as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from error


@asynccontextmanager
async def _judging(ls: Server) -> AsyncIterator["Judge"]:
    from foretype.compression.judge import Judge

    if not (completer := await ls.host.ready()):
        raise CompressionError(reasons.no_model(ls.status.now))
    yield Judge(completer.engine, Urgency.IDLE)
