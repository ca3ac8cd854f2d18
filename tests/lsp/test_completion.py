"""The real server and the real model, over standard input and output."""

import asyncio

import pytest

from foretype.engine.ipc.process import engines
from tests.lsp.conftest import URI
from tests.samples import AREAS, BLOCK, EXPRESS, EXPRESS_REST, LINE_REST, LINE_START, SHIPPING

LAST = AREAS.count("\n")
END = len(LINE_START)
LONG = "".join(f"value_{n} = compute({n})\n" for n in range(3000))


async def test_completes_a_line_with_an_empty_range_at_the_cursor(start):
    client = await start()
    client.open(AREAS + LINE_START)
    cursor = {"line": LAST, "character": END}
    for explicit in (True, False):
        item, *_ = (await client.ask(LAST, END, explicit=explicit))["result"]["items"]
        assert item["insertText"].splitlines()[0] == LINE_REST
        assert item["range"] == {"start": cursor, "end": cursor}
    assert "completionProvider" not in client.capabilities


async def test_draws_on_another_tab_and_follows_a_rename_there(start):
    client = await start()
    client.open(SHIPPING, other := "file:///project/shipping.py")
    client.open(EXPRESS)
    assert await client.lines(1, 18) == [EXPRESS_REST]
    client.insert(1, len("    rate = lookup_rate(parcel."), "home_", other)
    assert await client.lines(1, 18, explicit=False) == [EXPRESS_REST.replace("country", "home_country")]


@pytest.mark.parametrize(("editor", "inserted"), [("Neovim", "\n"), ("Visual Studio Code", "\n"), ("Other", "\r\n")])
async def test_a_block_has_the_line_endings_that_the_editor_needs(start, editor, inserted):
    client = await start(clientInfo={"name": editor})
    client.open("\ufeff" + AREAS.replace("\n", "\r\n") + "    ")
    assert await client.texts(LAST, 4) == [BLOCK.replace("\n", inserted)]


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
async def test_edits_land_rightly_in_each_encoding_and_after_odd_separators(start, encoding, width):
    client = await start({"general": {"positionEncodings": [encoding]}, "textDocument": {"inlineCompletion": {}}})
    assert client.capabilities["positionEncoding"] == encoding
    client.open("# \f \u2028\n" + AREAS + '    "δ😀"; size = ')
    column = len('    ""; size = ') + width
    client.insert(LAST + 1, column, "door.")
    item, *_ = (await client.ask(LAST + 1, column + 5))["result"]["items"]
    assert (item["insertText"].splitlines()[0], item["range"]["start"]["character"]) == (LINE_REST, column + 5)


async def test_an_editor_without_ghost_text_gets_a_menu_item(start):
    client = await start(capabilities={})
    assert "." in client.capabilities["completionProvider"]["triggerCharacters"]
    client.open(AREAS + LINE_START + "wi")
    await client.ask(0, 0, "untitled:wait-for-the-model")
    result = (await client.ask(LAST, END + 2, method="completion"))["result"]
    [item] = result["items"]
    assert result["isIncomplete"] is False
    assert (item["label"], item["filterText"], item["textEdit"]["newText"]) == (LINE_REST, "width", LINE_REST)
    assert item["textEdit"]["range"]["start"]["character"] == END
    assert item["documentation"]["value"] == f"```python\n{LINE_START}{LINE_REST}\n```"


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://"])
async def test_a_nameless_buffer_works_before_and_after_saving(start, uri):
    client = await start()
    client.open(AREAS + LINE_START, uri)
    assert await client.lines(LAST, END, uri) == [LINE_REST]
    client.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    client.open(AREAS + LINE_START)
    assert await client.lines(LAST, END) == [LINE_REST]


async def test_odd_requests_get_an_empty_answer_and_the_server_goes_on(start, tmp_path):
    client = await start()
    (on_disk := tmp_path / "never_opened.py").write_text(AREAS + LINE_START)
    for uri in ("file:///project/closed.py", "file:///project/.env"):
        client.open(AREAS + LINE_START, uri)
    client.notify("textDocument/didClose", {"textDocument": {"uri": "file:///project/closed.py"}})
    client.insert(0, 0, "late", "file:///project/closed.py")
    client.open(AREAS + LINE_START)
    for uri in (on_disk.as_uri(), "file:///project/closed.py", "file:///project/.env"):
        assert await client.texts(LAST, END, uri) == []
    assert await client.texts(LAST + 50, 0) == []
    assert await client.texts(LAST, 500) == []
    assert (await client.request("textDocument/inlineCompletion", {"position": 3}))["error"]["code"] == -32602
    assert await client.lines(LAST, END) == [LINE_REST]
    assert not client.sent("window/showMessage")


async def test_an_automatic_request_does_not_wait_for_the_model(start):
    client = await start()
    client.open(AREAS + LINE_START)
    assert await client.texts(LAST, END, explicit=False) == []
    assert await client.lines(LAST, END) == [LINE_REST]


@pytest.mark.usefixtures("alone")
@pytest.mark.parametrize("event", ["request", "cancel", "edit"])
async def test_a_request_that_is_overtaken_ends_empty_and_its_work_stops(start, event):
    client = await start(options={"prompt_tokens": 7000})
    await client.ask(0, 0, "untitled:wait-for-the-model")
    client.open(LONG)
    slow = client.ask(2999, len("value_2999 = compute(2999)"))
    await asyncio.sleep(0.3)
    if event == "request":
        await client.ask(0, 0, "untitled:other")
    elif event == "cancel":
        client.notify("$/cancelRequest", {"id": client.last_id})
    else:
        client.insert(0, 9000, "#" * 20_000)
    assert (await slow)["result"] == {"items": []}
    [worker] = engines()
    # Reading the whole prompt would keep both cores busy for well over ten seconds.
    while await asyncio.to_thread(worker.cpu_percent, 0.3):
        assert worker.cpu_times().user < 10


async def test_a_huge_file_and_a_minified_tab_get_a_suggestion(start):
    client = await start()
    client.open("door.width;" * 200_000, "file:///project/min.js")
    client.open("door = 1\n" * 600_000, "file:///project/big.py")
    client.open("\n" * 600_000 + "x" * 5_000_000 + "\n" + AREAS + LINE_START)
    assert await client.lines(600_001 + LAST, END) == [LINE_REST]


async def test_indents_as_the_editor_says_and_tells_how_to_accept_a_part(start):
    client = await start()
    client.open("# def area(width, height):\n#     return max(width, 0) * height\ndef area(wid)")
    params = {"textDocument": {"uri": URI}, "position": {"line": 2, "character": 12}, "context": {"triggerKind": 1}}
    options = {"formattingOptions": {"tabSize": 4, "insertSpaces": False}}
    item, *_ = (await client.request("textDocument/inlineCompletion", params | options))["result"]["items"]
    assert item["insertText"].startswith("th, height):\n\t")
    assert item["steps"][0] == {"text": "th, height)", "tail": ""}
    assert "".join(step["text"] for step in item["steps"]) == item["insertText"]
