"""What an editor can ask beyond the standard: the prompt, the models, and why there was no suggestion."""

import os

from lsprotocol import types

from foretype.engine.catalogue import CATALOGUE, HubModel
from foretype.lsp import reasons
from foretype.lsp.admission import failure
from foretype.lsp.reporting import tell
from foretype.lsp.server import Server
from foretype.suggest.explanation import Explanation
from foretype.workspace.document import Position


async def explain(ls: Server, params: types.TextDocumentPositionParams) -> dict[str, str]:
    uri = params.text_document.uri
    ls.recheck_settings()
    if not (completer := await ls.host.ready()):
        raise failure(ls.status.now.why_no_model())
    ls.tabs.review()
    if not (place := completer.place(uri, at := Position(params.position.line, params.position.character))):
        raise failure(reasons.no_place(ls.tabs, uri, at))
    await completer.catch_up(place)
    explanation = Explanation.at(place, completer)
    return {"prompt": explanation.prompt, "report": explanation.report}


def models(ls: Server, _: object) -> list[dict[str, str]]:
    described = {"auto": "Chosen for this machine"} | {name: _described(model) for name, model in CATALOGUE.items()}
    return [{"name": name, "description": description} for name, description in described.items()]


def tell_status(ls: Server, _: object) -> None:
    tell(ls, ls.status.now.summary(), types.MessageType.Info)


def _described(model: HubModel) -> str:
    # `Path.exists` raises for a folder that cannot be read.
    state = "downloaded" if os.access(model.path, os.F_OK) else "not downloaded"
    return f"{model.path.stem}, {model.megabytes:,} MB, {state}"
