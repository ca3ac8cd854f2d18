"""Bad settings, the editor's preferences and the file in view, as the status and the engine see them."""

import pytest

from tests.lsp.test_status import WATCHING, statuses
from tests.remote.mock_vllm import MockVllm

A, B, C, ENV = (f"file:///project/{name}" for name in ("a.py", "b.py", "src/c.py", ".env"))


@pytest.fixture
async def model():
    async with MockVllm() as server:
        server.knows = "total = 1\n"
        yield server


@pytest.fixture
async def client(start, model):
    client = await start(WATCHING, arguments=("--model", model.url))
    await client.ask(0, 0)
    return client


async def status(client):
    await statuses(client)
    return (await statuses(client))[-1]


def focus(client, uri):
    client.notify("textDocument/didFocus", {"textDocument": {"uri": uri}})


async def served(client):
    """The files that get a suggestion."""
    for uri in (A, B, C):
        client.open("tot", uri)
    return [uri for uri in (A, B, C) if await client.texts(0, 3, uri)]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({"confidence": 7}, [B, C]),
        ({"confidence": 7, "exclude": ["b.py"]}, [C]),
        ({"confidence": 7, "exclude": ["!a.py"]}, [B, C]),
        ({"confidence": 7, "enabled": False}, []),
        ({"format": "codestral", "exclude": ["b.py"]}, [C]),
        ({"exclude": ["b.py", "src\\c.py"]}, []),
        ({"exclude": ["!", "b.py", 3]}, [C]),
        ({"exclude": "b.py"}, [C]),
        ({"exclude": ["/\ud800", "b.py"]}, [C]),
        ({"excludes": ["b.py"]}, [C]),
        ({"enabled": "false"}, []),
    ],
)
async def test_a_rejected_change_only_restricts_and_is_an_error_until_mended(client, change, left):
    client.configure(exclude=["a.py"])
    client.configure(**change)
    assert await served(client) == left
    assert (await status(client))["state"] == "error"
    assert len(client.sent("window/showMessage")) == 1
    client.configure()
    assert await served(client) == [A, B, C]
    assert (await status(client))["state"] == "ready"


@pytest.mark.parametrize(
    ("text", "left"),
    [('threads = "x"\nexclude = ["a.py"]', [B, C]), ("thread = 1\nenabled = false", []), ('exclude = ["a.py"', [])],
)
async def test_a_bad_file_restricts_and_its_mending_is_noticed(client, config_file, text, left):
    config_file.write_text(text)
    client.configure()
    assert await served(client) == left
    assert str(config_file) in (await status(client))["message"]
    config_file.write_text('exclude = ["b.py"]')
    assert await served(client) == [A, C]
    assert (await status(client))["state"] == "ready"


async def test_a_settings_file_that_cannot_be_opened_is_an_error(start, config_file):
    config_file.symlink_to(config_file)
    client = await start(WATCHING)
    assert await client.texts(0, 0) == []
    assert (await status(client))["message"].startswith(f"Could not read {config_file}")


async def test_a_project_adds_exclusions_and_lifts_none(client):
    client.configure(exclude=["a.py"])
    client.notify("foretype/preferences", {"projectExclude": ["b.py", "!a.py"]})
    assert await served(client) == [C]
    assert "Ignored the patterns with `!`" in await client.message()
    client.notify("foretype/preferences", {})
    assert await served(client) == [B, C]


async def test_the_reason_is_that_of_the_file_in_view(client):
    client.open("KEY=", ENV)
    assert (await status(client))["reason"] == "This file is excluded."
    client.open("tot", A)
    assert (await status(client))["reason"] == ""
    await client.ask(9, 0, A)
    focus(client, B)
    client.open("KEY=", ENV)
    assert (await status(client))["reason"] == ""
    focus(client, A)
    client.configure(exclude=["a.py"])
    assert "`a.py`" in (await status(client))["reason"]
    client.configure()
    assert (await status(client))["reason"] == ""
    client.notify("foretype/preferences", {"languagesOff": ["python"]})
    assert "excluded" in (await status(client))["reason"]


async def test_a_servers_complaint_is_in_the_status_and_shown_once(client, model):
    model.replies["/v1/completions"] = 400, "", {"error": {"message": "No logprobs here"}}
    assert await served(client) == []
    refused = await status(client)
    assert refused["state"] == "error"
    assert "No logprobs here" in refused["message"]
    assert [each["message"] for each in client.sent("window/showMessage")] == [f"Foretype: {refused['message']}"]
    model.replies.clear()
    assert await served(client) == [A, B, C]
    assert (await status(client))["state"] == "ready"


async def test_a_failure_that_ends_the_engine_is_shown_once_too(client, model):
    model.replies["*"] = 401, "", {}
    client.open("tot")
    assert await client.texts(0, 3) == []
    assert "wants a key" in (await status(client))["message"]
    assert len(client.sent("window/showMessage")) == 1
