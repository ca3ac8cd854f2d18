"""What the user asks for by name: compressed context, the status, and the list of models."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from foretype.compression.request import CompressionError, Request
from foretype.engine.catalogue import CATALOGUE, HubModel
from foretype.engine.interface import EngineError, Priority
from foretype.lsp.protocol import failure
from foretype.lsp.session import Session

if TYPE_CHECKING:
    from foretype.compression.inputs import Inputs
    from foretype.compression.ranking import Judge


async def execute(session: Session, params: types.ExecuteCommandParams) -> object:
    commands = session.editor.protocol.fm.commands
    if params.command not in commands:
        raise JsonRpcInvalidParams(f"There is no such command. There are: {', '.join(commands)}.")
    return await commands[params.command](params.arguments or [])


def models(session: Session, _: object) -> list[dict[str, str]]:
    described = {"auto": "Chosen for this machine"} | {name: _described(model) for name, model in CATALOGUE.items()}
    return [{"name": name, "description": description} for name, description in described.items()]


async def tell_status(session: Session, _: object) -> None:
    session.editor.tell(session.status.now.summary(), types.MessageType.Info)


async def compress_context(session: Session, arguments: list[Any]) -> dict[str, object]:
    # numpy and tiktoken would delay the reply to `initialize`.
    from foretype.compression.compressor import compress

    try:
        match arguments:
            case [{"scope": "tabs" | "project" as scope, **values}]:
                request = Request.of({str(name): value for name, value in values.items()})
            case _:
                raise CompressionError('Expected one argument, an object whose "scope" is "tabs" or "project".')
        return asdict(await compress(await _inputs(session, scope), request, _judging(session)))
    except (CompressionError, EngineError) as error:
        raise failure(str(error)) from error


async def _inputs(session: Session, scope: str) -> "Inputs":
    from foretype.compression.inputs import Inputs, add_project, add_tabs

    if not await session.configuration.knows_exclusions():
        raise CompressionError(session.status.now.message)
    session.workspace.review()
    indexer, inputs = session.supervisor.indexer, Inputs()
    await indexer.slicer.run((add_tabs if scope == "tabs" else add_project)(inputs, indexer.index.project))
    return inputs


@asynccontextmanager
async def _judging(session: Session) -> AsyncIterator["Judge"]:
    from foretype.compression.ranking import Judge

    if not (completer := await session.supervisor.ready()):
        raise CompressionError(session.status.now.why_no_model())
    yield Judge(completer.engine, Priority.IDLE)


def _described(model: HubModel) -> str:
    # `Path.exists` raises for a folder that cannot be read.
    state = "downloaded" if os.access(model.path, os.F_OK) else "not downloaded"
    return f"{model.path.stem}, {model.megabytes:,} MB, {state}"
