"""The engine rests, crashes and is shared, as the user sees it."""

import asyncio

import psutil
import pytest

from foretype.engine.ipc.process import engines
from foretype.lsp import supervisor
from tests.samples import AREAS, LINE_REST, LINE_START
from tests.waiting import until

WATCHING = {"textDocument": {"inlineCompletion": {}}, "experimental": {"foretypeStatus": True}}
URI, CURSOR = "file:///project/areas.py", (AREAS.count("\n"), len(LINE_START))
pytestmark = pytest.mark.usefixtures("alone")


async def typing(start, **options):
    client = await start(WATCHING, options=options)
    client.open(AREAS + LINE_START)
    assert await client.lines(*CURSOR) == [LINE_REST]
    return client


async def status(client, message):
    await until(lambda: any(message in status["message"] for status in client.sent("foretype/status")[-1:]))


async def test_five_editors_use_one_engine_which_goes_with_the_last(start):
    clients = await asyncio.gather(*(typing(start) for _ in range(5)))
    [engine] = engines()
    for client in clients[:-1]:
        client.process.kill()
    assert await clients[-1].lines(*CURSOR) == [LINE_REST]
    assert engines() == [engine]
    clients[-1].process.stdin.close()
    assert await clients[-1].process.wait() == 0
    await until(lambda: not engines())


async def test_after_crashes_it_starts_again_by_itself_with_one_message(start):
    client = await typing(start)
    for _ in range(3):
        [engine] = engines()
        engine.kill()
        await until(lambda: engines() not in ([], [engine]))  # noqa: B023
        await status(client, "Ready")
    assert await client.lines(*CURSOR) == [LINE_REST]
    [message] = client.sent("window/showMessage")
    assert "stopped" in message["message"]


async def test_a_request_that_a_crash_interrupts_is_answered(start):
    client = await typing(start)
    engines()[0].suspend()
    reply = client.ask(*CURSOR)
    await client.request("foretype/models")
    engines()[0].kill()
    assert (await reply)["result"] == {"items": []}


async def test_the_pause_doubles_and_then_waits_for_the_user(monkeypatch):
    pauses = []
    loop = asyncio.get_running_loop()
    monkeypatch.setattr(loop, "call_later", lambda pause, _: pauses.append(round(pause, 2)))
    monkeypatch.setattr(supervisor.time, "monotonic", lambda: 0)
    attempts = supervisor.Backoff(lambda: None)
    for _ in range(12):
        attempts.failed()
    assert pauses == [0.25, 0.5, 1]
    attempts.wanted()
    assert pauses[3:] == [60]


async def test_an_idle_model_is_freed_and_comes_back_on_focus_without_a_message(start):
    client = await typing(start, idle_minutes=0.03)
    await status(client, "resting")
    await until(lambda: not engines())
    client.notify("textDocument/didFocus", {"textDocument": {"uri": URI}})
    await status(client, "Ready")
    assert len(engines()) == 1
    await status(client, "resting")
    assert await client.lines(*CURSOR) == [LINE_REST]
    assert not client.sent("window/showMessage")


async def test_once_the_work_is_done_neither_process_runs_at_all(start):
    client = await typing(start)
    processes = [psutil.Process(client.process.pid), *engines()]

    def spent():
        return [process.cpu_times()[:2] for process in processes]

    readings = [spent()]
    # The first readings may still see the work that follows a request.
    while len(readings) < 10 and readings[-2:] != [readings[-1]] * 2:
        await asyncio.sleep(3)
        readings.append(spent())
    assert readings[-2] == readings[-1]
    assert engines() == processes[1:] != []


async def test_joining_the_engine_again_and_again_takes_no_more_memory(start):
    client, sizes = await start(), []
    for minutes in range(1, 25):
        client.configure(idle_minutes=minutes)
        await client.ask(0, 0)
        sizes.append(psutil.Process(client.process.pid).memory_info().rss / 1e6)
    assert sizes[-1] - sizes[5] < 10
