"""The `foretype.compress` command, over the open tabs or the project."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from foretype.compression.request import CompressionError, Request
from foretype.engine.interface import EngineError, Urgency
from foretype.lsp.admission import failure
from foretype.lsp.server import Server
from foretype.suggest.pace import Pace

if TYPE_CHECKING:
    from foretype.compression.judge import Judge
    from foretype.compression.sources import Inputs


async def execute(ls: Server, arguments: list[Any]) -> dict[str, object]:
    # numpy and tiktoken would delay the reply to `initialize`.
    from foretype.compression.compressor import compress

    try:
        match arguments:
            case [{"scope": "tabs" | "project" as scope, **values}]:
                request = Request.of({str(name): value for name, value in values.items()})
            case _:
                raise CompressionError('Expected one argument, an object whose "scope" is "tabs" or "project".')
        return asdict(await compress(await _inputs(ls, scope), request, _judging(ls)))
    except (CompressionError, EngineError) as error:
        raise failure(str(error)) from error


async def _inputs(ls: Server, scope: str) -> "Inputs":
    from foretype.compression.scopes import add_project, add_tabs
    from foretype.compression.sources import Inputs
    from foretype.workspace.project import Project

    await ls.configured.wait()
    ls.recheck_settings()
    if not ls.has_settings:
        raise CompressionError(ls.status.now.message)
    ls.tabs.review()
    completer, inputs = ls.host.completer, Inputs()
    project, pace = (completer.indexer.index.project, completer.pace) if completer else (Project(ls.tabs), Pace())
    await pace.run((add_tabs if scope == "tabs" else add_project)(inputs, project))
    return inputs


@asynccontextmanager
async def _judging(ls: Server) -> AsyncIterator["Judge"]:
    from foretype.compression.judge import Judge

    if not (completer := await ls.host.ready()):
        raise CompressionError(ls.status.now.why_no_model())
    yield Judge(completer.engine, Urgency.IDLE)
