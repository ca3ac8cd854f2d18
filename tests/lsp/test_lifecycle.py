"""Settings and loading, as the user sees them."""

import pytest

from foretype.engine.ipc.process import engines
from tests.samples import AREAS, BLOCK
from tests.waiting import until

LAST = AREAS.count("\n")
ONE_LINE = BLOCK.partition("\n")[0]
pytestmark = pytest.mark.usefixtures("alone")


async def test_loading_shows_a_progress_bar_that_ends(alone, start):
    client = await start({"window": {"workDoneProgress": True}})
    await client.ask(0, 0)
    values = [params["value"] for params in client.sent("$/progress")]
    assert [values[0]["kind"], values[-1]["kind"]] == ["begin", "end"]
    assert any(value.get("message", "").startswith("Loading smollm2") for value in values)


async def test_settings_change_while_it_runs_without_loading_again(start):
    client = await start()
    client.open(AREAS + "    ")
    assert await client.texts(LAST, 4) == [BLOCK]
    workers = engines()
    client.configure(block_lines=1)
    assert await client.texts(LAST, 4) == [ONE_LINE]
    assert engines() == workers


async def test_settings_are_fetched_from_an_editor_that_keeps_them(start):
    answers = {"workspace/configuration": [{"model": "tiny", "block_lines": 1}]}
    client = await start({"workspace": {"configuration": True}}, arguments=(), answers=answers)
    client.open(AREAS + "    ")
    assert await client.texts(LAST, 4) == [ONE_LINE]


async def test_settings_that_were_sent_outlast_an_empty_answer(start):
    client = await start({"workspace": {"configuration": True}}, answers={"workspace/configuration": [None]})
    client.configure(block_lines=1)
    client.open(AREAS + "    ")
    assert await client.texts(LAST, 4) == [ONE_LINE]


async def test_a_bad_setting_is_named_and_changes_nothing(start):
    client = await start()
    client.open(AREAS + "    ")
    await client.ask(0, 0)
    client.configure(block_lines=1, confidence=7)
    assert "confidence" in await client.message()
    assert await client.texts(LAST, 4) == [BLOCK]


async def test_a_bad_setting_at_the_start_loads_no_model(start):
    client = await start(options={"modle": "tiny"}, arguments=())
    assert "Did you mean 'model'?" in await client.message()
    assert await client.texts(0, 0) == []
    assert not engines()


async def test_turning_it_off_frees_the_model(start):
    client = await start()
    client.open(AREAS + "    ")
    await client.ask(0, 0)
    client.configure(enabled=False)
    assert await client.texts(LAST, 4) == []
    await until(lambda: not engines())
    client.configure(enabled=True)
    assert await client.texts(LAST, 4) == [BLOCK]


async def test_a_missing_model_is_reported_once_and_another_can_be_chosen(start):
    client = await start(options={"model": "/no/such.gguf"})
    client.open(AREAS + "    ")
    assert "There is no model or file named /no/such.gguf" in await client.message()
    assert await client.texts(LAST, 4, explicit=False) == []
    assert len(client.sent("window/showMessage")) == 1
    client.configure(model="tiny")
    assert await client.texts(LAST, 4) == [BLOCK]
