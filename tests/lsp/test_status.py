"""The status, and the reason that a request had no suggestion."""

import asyncio

import pytest

from tests.samples import AREAS, LINE_REST, LINE_START

WATCHING = {"textDocument": {"inlineCompletion": {}}, "experimental": {"foretypeStatus": True}}
LAST, END = AREAS.count("\n"), len(LINE_START)


async def statuses(client):
    # Whatever followed the last reply has come by the time that this one does.
    await client.request("foretype/models")
    return client.sent("foretype/status")


async def test_follows_the_model_from_loading_to_off_and_to_an_error(start):
    client = await start(WATCHING)
    await client.ask(0, 0)
    first, *_, ready = await statuses(client)
    assert first.keys() == {"state", "message", "model", "device", "lastWaitMs", "reason"}
    assert (first["state"], first["model"], first["lastWaitMs"]) == ("loading", "tiny", None)
    assert (ready["state"], ready["model"], ready["device"]) == ("ready", "smollm2-135m-instruct-q8_0", "CPU")
    client.configure(enabled=False)
    await client.ask(0, 0)
    assert (await statuses(client))[-1]["state"] == "off"
    client.configure(model="/no/such.gguf")
    await client.ask(0, 0)
    failed = (await statuses(client))[-1]
    assert failed["state"] == "error"
    assert failed["reason"] == failed["message"]
    assert "/no/such.gguf" in failed["message"]


async def test_a_bad_setting_at_the_start_is_an_error(start):
    client = await start(WATCHING, options={"modle": "tiny"})
    await client.message()
    assert (await statuses(client))[-1]["state"] == "error"


async def test_says_why_there_was_no_suggestion(start):
    client = await start(WATCHING, options={"confidence": 1})
    client.open(AREAS + LINE_START)
    client.open("KEY=", secret := "file:///project/.env")

    async def reason(*arguments, **options):
        assert await client.texts(*arguments, **options) == []
        return (await statuses(client))[-1]["reason"]

    await client.ask(LAST, END, explicit=False)
    assert any("still loading" in status["reason"] for status in await statuses(client))
    assert "excluded" in await reason(0, 4, secret)
    assert "past the end" in await reason(LAST + 9, 0)
    assert "inside a word" in await reason(0, 1, explicit=False)
    assert "Low confidence" in await reason(LAST, END, explicit=False)
    assert await client.lines(LAST, END) == [LINE_REST]
    answered = (await statuses(client))[-1]
    assert answered["reason"] == ""
    assert answered["lastWaitMs"] > 0


async def test_a_request_that_the_user_left_behind_was_too_slow(start):
    client = await start(WATCHING, options={"prompt_tokens": 7000})
    await client.ask(0, 0)
    client.open("".join(f"value_{n} = compute({n})\n" for n in range(3000)))
    slow = client.ask(2999, len("value_2999 = "))
    client.notify("$/cancelRequest", {"id": client.last_id})
    await slow
    assert "Too slow" in (await statuses(client))[-1]["reason"]


async def test_the_status_follows_the_reply(start):
    client = await start(WATCHING)
    await client.ask(0, 0)
    await statuses(client)
    client.open(AREAS + LINE_START)
    reply = client.ask(LAST, END)
    replied_first = asyncio.Future()

    class Watcher(list):
        def append(self, message):
            if message["method"] == "foretype/status" and not replied_first.done():
                replied_first.set_result(reply.done())

    client.received = Watcher()
    assert await replied_first


@pytest.mark.parametrize("capabilities", [{}, {"experimental": {"foretypeStatus": False}}])
async def test_other_editors_get_it_from_a_command(start, capabilities):
    client = await start(capabilities)
    assert client.capabilities["executeCommandProvider"]["commands"] == ["foretype.compress", "foretype.status"]
    await client.ask(0, 0, "file:///project/.env")
    await client.request("workspace/executeCommand", {"command": "foretype.status", "arguments": []})
    assert (await client.message()).startswith("Foretype: This file is excluded. Ready: smollm2")
    assert not client.sent("foretype/status")
