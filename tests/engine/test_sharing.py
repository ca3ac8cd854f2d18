"""One engine process, and several clients."""

import asyncio
import inspect
import stat
import textwrap
from contextlib import AsyncExitStack
from pathlib import Path

import psutil
import pytest

from foretype.engine.interface import EngineError, EngineLost, EngineResting, Passage, Priority, StopReason
from foretype.engine.ipc import client
from foretype.engine.ipc.process import address_of, engines, log_file
from foretype.engine.ipc.protocol import Prefill
from foretype.engine.opening import open_engine
from foretype.settings import Settings
from tests.waiting import until

CODE = inspect.getsource(textwrap)
PROMPT = ('import json\n\nwith open("a.json") as file:\n    data = json.',)


@pytest.fixture
async def join(tiny, alone):
    async with AsyncExitStack() as stack:
        yield lambda model="tiny", **more: stack.enter_async_context(open_engine(Settings(model=model, **more)))


async def test_clients_that_start_at_once_share_one_engine_under_any_name_of_the_model(join, tiny, tmp_path):
    (link := tmp_path / "link.gguf").symlink_to(tiny)
    clients = await asyncio.gather(*(join(name) for name in ("tiny", "TINY", tiny, str(link), "tiny")))
    lines = await asyncio.gather(*(each.generate(PROMPT, 0) for each in clients))
    assert [line.text for line in lines] == ["load(file)"] * 5
    assert len(engines()) == 1


async def test_it_outlives_the_client_that_started_it_and_not_the_last(join):
    first, second = await join(), await join()
    [engine] = engines()
    assert engine not in psutil.Process().children(recursive=True)
    first.leave()
    assert (await second.generate(PROMPT, 0)).text == "load(file)"
    second.leave()
    await until(lambda: not engines())


async def test_only_its_user_can_reach_it(join, tiny):
    await join()
    address = address_of(Path(tiny))
    assert [stat.S_IMODE(path.stat().st_mode) for path in (address, address.parent)] == [0o600, 0o700]
    assert engines()[0].net_connections("inet") == []


@pytest.mark.parametrize("priority", [Priority.IDLE, Priority.BULK])
async def test_a_key_comes_before_what_others_asked_earlier(join, priority):
    typist, reader, compressor = await join(), await join(), await join()
    earlier = [
        asyncio.create_task(reader.prefill((CODE[:8000],))),
        asyncio.create_task(compressor.score([Passage("", CODE)], priority)),
    ]
    await asyncio.sleep(0.2)
    assert (await typist.generate(PROMPT, 0)).text == "load(file)"
    assert not any(task.done() for task in earlier)
    for task in earlier:
        task.cancel()


async def test_a_client_takes_its_prompts_with_it_and_leaves_those_of_others(join):
    leaving, staying = await join(), await join()
    gone, kept = (CODE[:600],), (CODE[600:1200],)
    await leaving.prefill(gone)
    await staying.prefill(kept)
    leaving.leave()
    await join()
    assert (await staying.generate(gone, 1, max_prefill=20)).stop_reason is StopReason.UNCACHED
    assert (await staying.generate(kept, 1, max_prefill=20)).stop_reason is not StopReason.UNCACHED


async def test_the_prompt_that_was_used_longest_ago_makes_room(join):
    first, second = await join(), await join()
    old, used = (CODE[:400],), (CODE[400:800],)
    await first.prefill(used)
    await first.prefill(old)
    for number in range(31):
        await first.prefill((f"{used[0]}{number} ",))
        await second.prefill((f"{chr(65 + number)} {CODE[800:1200]}",))
    assert (await first.generate(old, 1, max_prefill=20)).stop_reason is StopReason.UNCACHED
    assert (await first.generate(used, 1, max_prefill=20)).stop_reason is not StopReason.UNCACHED


async def test_other_settings_apply_once_nobody_uses_the_old_ones(join):
    old = await join()
    sharing = await join(prompt_tokens=4096)
    assert "its prompt_tokens will be used" in sharing.describe().notices[-1]
    old.leave()
    assert (await join(prompt_tokens=4096)).describe().window > 4096
    assert isinstance(await sharing.failure(), EngineResting)
    assert len(engines()) == 1


async def test_an_engine_whose_socket_is_deleted_makes_it_again(join, tiny):
    first = await join()
    [engine] = engines()
    for _ in range(2):
        address_of(Path(tiny)).unlink()
        for each in (await join(), first):
            assert (await each.generate(PROMPT, 0)).text == "load(file)"
    assert stat.S_IMODE(address_of(Path(tiny)).stat().st_mode) == 0o600
    await until(lambda: engines() == [engine])


async def test_an_engine_whose_folder_is_emptied_serves_on_beside_a_new_one(join):
    first = await join()
    for path in log_file().parent.iterdir():
        path.unlink()
    for each in (await join(), first):
        assert (await each.generate(PROMPT, 0)).text == "load(file)"


async def test_a_hung_engine_is_replaced(join, monkeypatch):
    engine = await join()
    monkeypatch.setattr(client, "HANG_SECONDS", 1)
    monkeypatch.setattr(client, "_HANG_TOKENS", 0)
    engines()[0].suspend()
    with pytest.raises(EngineLost, match="hung"):
        await engine.generate(PROMPT, 0)
    monkeypatch.setattr(client, "HANG_SECONDS", 30)
    assert (await (await join()).generate(PROMPT, 0)).text == "load(file)"


async def test_a_client_that_waits_hears_that_work_goes_on(join):
    engine, heard = await join(), []
    receive = engine.channel._on_message
    engine.channel._on_message = lambda reply: (heard.append(type(reply).__name__), receive(reply))
    scoring = asyncio.create_task(engine.score([Passage("", f"{number}{CODE}") for number in range(100)]))
    await until(lambda: heard)
    assert heard[0] == "Working"
    scoring.cancel()


async def test_the_log_of_a_fault_quotes_no_prompt_and_is_bounded(join):
    log_file().write_bytes(b"earlier\n" * 200_000)
    engine = await join()
    # No model has this token, and the error would name it.
    engine.channel.send(Prefill(99, ("a = ", -123456789)))
    assert "See " + str(log_file()) in str(await engine.failure())
    log = log_file().read_text()
    assert "OverflowError" in log
    assert "123456789" not in log
    assert "earlier" not in log


async def test_a_folder_too_deep_for_a_socket_is_named(join, tmp_path, monkeypatch):
    (deep := tmp_path / ("deep" * 30)).mkdir(0o700)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(deep))
    with pytest.raises(EngineError, match=r"too long\. Check XDG_RUNTIME_DIR"):
        await join()
