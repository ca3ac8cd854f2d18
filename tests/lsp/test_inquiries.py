"""The messages beyond the standard."""

from foretype.lsp.server import create_session
from tests.lsp.test_sync import send
from tests.samples import AREAS, LINE_START


def explain(client, uri):
    position = {"line": AREAS.count("\n"), "character": len(LINE_START)}
    return client.request("foretype/explain", {"textDocument": {"uri": uri}, "position": position})


async def test_explains_the_prompt_at_a_cursor(start):
    client = await start()
    client.open(AREAS + LINE_START, uri := "file:///project/areas.py")
    result = (await explain(client, uri))["result"]
    assert result["prompt"].endswith(AREAS + LINE_START)
    assert result["report"].startswith("plain format, ")
    assert "kept" in result["report"]


async def test_says_why_there_is_no_prompt(start):
    client = await start()
    client.open(AREAS + LINE_START, uri := "file:///project/.env")
    assert (await explain(client, uri))["error"]["message"] == "This file is excluded."
    client.configure(enabled=False)
    assert (await explain(client, uri))["error"]["message"] == "Suggestions are turned off."


async def test_lists_the_models(start):
    client = await start(options={"enabled": False})
    models = {model["name"]: model["description"] for model in (await client.request("foretype/models"))["result"]}
    assert {"auto", "0.5b"} < models.keys()
    assert models["tiny"].endswith("MB, downloaded")


def test_focus_says_where_the_next_key_is_likely():
    server, document = create_session({}), {"uri": "file:///project/areas.py"}
    send(server, "initialize", {"processId": None, "capabilities": {}}, id=1)
    send(server, "textDocument/didOpen", {"textDocument": {**document, "languageId": "", "version": 0, "text": AREAS}})
    send(server, "textDocument/didFocus", {"textDocument": document, "position": {"line": 1, "character": 8}})
    send(server, "textDocument/didFocus", {"textDocument": document})
    assert server.workspace.likely_place(document["uri"], reach=5).before == "    size"
