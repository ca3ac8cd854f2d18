"""What an editor can ask beyond the standard: the prompt, the models, and why there was no suggestion."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from foretype.engine.catalogue import CATALOGUE, HubModel
from foretype.lsp import reasons
from foretype.lsp.explanation import Explanation
from foretype.lsp.reporting import tell
from foretype.lsp.server import Server
from foretype.workspace.document import Position


async def explain(ls: Server, params: Any) -> dict[str, str]:
    uri = params.textDocument.uri
    if not (completer := await ls.host.ready()):
        raise _failed(reasons.no_model(ls.status.now))
    if not (place := completer.place(uri, Position(params.position.line, params.position.character))):
        raise _failed(reasons.no_place(ls.tabs.focus(uri)))
    await completer.catch_up(place)
    explanation = Explanation.at(place, completer)
    return {"prompt": explanation.prompt, "report": explanation.report}


def models(ls: Server, _: object) -> list[dict[str, str]]:
    described = {"auto": "Chosen for this machine"} | {name: _described(model) for name, model in CATALOGUE.items()}
    return [{"name": name, "description": description} for name, description in described.items()]


def tell_status(ls: Server) -> None:
    tell(ls, ls.status.now.summary(), types.MessageType.Info)


def _described(model: HubModel) -> str:
    return f"{model.path.stem}, {model.megabytes:,} MB, {'downloaded' if model.path.exists() else 'not downloaded'}"


def _failed(reason: str) -> JsonRpcException:
    return JsonRpcException(reason, types.LSPErrorCodes.RequestFailed)
