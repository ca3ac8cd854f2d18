"""The `foretype.compress` command, in a real server."""

import asyncio

import pytest

from foretype.evaluation.connection import SERVER, Connection
from tests.samples import AREAS, SHIPPING

QUERY = "Looks up the rate for a parcel, by country and weight"


class Editor(Connection):
    def open(self, path, text):
        document = {"uri": path.as_uri(), "languageId": "python", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def compress(self, *arguments):
        return self.request("workspace/executeCommand", {"command": "foretype.compress", "arguments": arguments})


@pytest.fixture
async def editor(tiny, tmp_path):
    async with Editor([*SERVER, "--model", "tiny"]) as editor:
        await editor.request("initialize", {"processId": None, "rootUri": tmp_path.as_uri(), "capabilities": {}})
        editor.notify("initialized", {})
        yield editor


async def test_compresses_the_tabs_without_the_private_ones(editor, tmp_path):
    editor.open(tmp_path / "areas.py", AREAS + "    pass\n")
    editor.open(tmp_path / ".env", "parcel_rate=hunter2")
    editor.open(tmp_path / "lib/shipping.py", SHIPPING)
    result = (await editor.compress({"scope": "tabs", "query": QUERY, "budget": 50}))["result"]
    assert result["text"] == f"# File: lib/shipping.py\n{SHIPPING}"
    assert {chunk["path"] for chunk in result["chunks"]} == {"areas.py", "lib/shipping.py"}


async def test_in_the_project_a_buffer_stands_in_for_its_file(editor, tmp_path):
    for name in ("closed.py", "open.py", "secrets.yaml"):
        (tmp_path / name).write_text("saved = 1\n")
    editor.open(tmp_path / "open.py", "typed = 2\r\n")
    result = (await editor.compress({"scope": "project", "rate": 1}))["result"]
    assert result["text"] == "# File: closed.py\nsaved = 1\n\n# File: open.py\ntyped = 2\n"


async def test_takes_every_tab_and_notes_those_that_it_leaves_out(editor, tmp_path):
    (tmp_path / ".gitignore").write_text("local.py\n")
    for name in (".env", "local.py", *(f"tab{number}.py" for number in range(130))):
        editor.open(tmp_path / name, "a = 1\n")
    result = (await editor.compress({"scope": "tabs", "rate": 1}))["result"]
    assert result["text"].count("a = 1") == result["text"].count("# File: tab") == 130
    assert result["notes"] == [
        "Left out .env: files with such names hold secrets.",
        "Left out local.py: git ignores it.",
    ]


async def test_notes_the_projects_files_that_it_leaves_out(editor, tmp_path):
    for name, text in {"a.py": "a = 1\n", "b.py": "# @generated\n", "c.py": "", ".gitignore": "c.py"}.items():
        (tmp_path / name).write_text(text)
    result = (await editor.compress({"scope": "project", "rate": 1}))["result"]
    assert result["notes"] == ["Left out c.py: git ignores it.", "Left out b.py: it is generated."]


async def test_can_be_cancelled(editor, tmp_path):
    editor.open(tmp_path / "long.py", "".join(SHIPPING.replace("cost", f"cost_{number}") for number in range(300)))
    reply = editor.compress({"scope": "tabs", "query": QUERY})
    await asyncio.sleep(1)
    editor.notify("$/cancelRequest", {"id": editor.last_id})
    assert (await reply)["error"]["code"] == -32800


async def test_a_bad_request_gets_a_clear_error(editor):
    for arguments, message in [
        (({"scope": ["tabs"]},), '"scope" is "tabs" or "project"'),
        (({"scope": "tabs", "budget": "many"},), "`budget`"),
        (({"scope": "tabs", "quarry": "x"},), "unknown field `quarry`"),
        (({"scope": "tabs"},), "Found no source file"),
    ]:
        assert message in (await editor.compress(*arguments))["error"]["message"]
