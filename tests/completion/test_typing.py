"""What happens from one key to the next."""

import asyncio

import pytest

from foretype.engine.interface import Line, StopReason
from foretype.workspace.document import Position
from tests.scripted import INFILL, VOCABULARY, ScriptedEngine, Typist

LONG = "".join(f"value_{n} = compute({n})\n" for n in range(300))


def text_of(prompt):
    return "".join(part for part in prompt if isinstance(part, str))


async def idle():
    while asyncio.all_tasks() != {asyncio.current_task()}:
        await asyncio.sleep(0.005)


async def test_keys_that_follow_the_suggestion_do_not_ask_the_model():
    typist = Typist("a = ▮", ScriptedEngine("size(box) + 1\n"))
    assert await typist.accepted() == "a = size(box) + 1"
    typist.type("size(", ahead=")")
    assert await typist.accepted() == "a = size(box) + 1"
    typist.type("bo")
    assert await typist.accepted() == "a = size(box) + 1"
    assert len(typist.engine.prompts) == 1


async def test_a_key_that_departs_from_it_does():
    typist = Typist("a = ▮", ScriptedEngine("size(box)\n"))
    await typist.ask()
    typist.type("l")
    typist.engine.script("ength(box)\n")
    assert await typist.accepted() == "a = length(box)"


async def test_a_rename_above_the_cursor_is_not_answered_from_the_cache():
    typist = Typist("old_name = 1\nprint(▮", ScriptedEngine("old_name)\n"))
    await typist.ask()
    typist.set("new_name = 1\nprint(▮")
    typist.engine.script("new_name)\n")
    assert await typist.accepted() == "new_name = 1\nprint(new_name)"
    assert "old_name" not in text_of(typist.engine.prompts[-1])


@pytest.mark.parametrize("reading", [1000, 1e6])
@pytest.mark.parametrize("change", ["rename", "close"])
async def test_text_that_another_tab_has_lost_leaves_the_prompt(change, reading):
    engine = ScriptedEngine("old_name\n", reading=reading)
    typist = Typist(LONG + "config.▮", engine, tabs={"b.py": "config.old_name = compute(1)\n"})
    await typist.ask(explicit=True)
    assert "old_name" in text_of(engine.prompts[-1])
    if change == "rename":
        typist.workspace.focus("file:///project/b.py").replace_all("config.new_name = compute(1)\n")
    else:
        typist.workspace.close("file:///project/b.py")
    await typist.ask()
    assert len(engine.prompts) == 2
    assert "old_name" not in text_of(engine.prompts[-1])


@pytest.mark.parametrize("vocabulary", [VOCABULARY, INFILL])
async def test_typing_only_appends_to_the_prompt(vocabulary):
    typist = Typist("a = 1\nb = ▮\nc = 3\n", ScriptedEngine(vocabulary=vocabulary, reading=1000))
    for key, ahead in [("f", ""), ("(", ")"), ("[", "]"), ('"', '"'), ("x", "")]:
        typist.type(key, ahead)
        await typist.ask()
    assert len({prompt[:-1] for prompt in typist.engine.prompts}) == 1
    assert typist.engine.prompts[-1][-1].endswith('b = f(["x')


async def test_text_after_the_cursor_is_in_the_suffix_unless_it_is_closers():
    for rest, suffix in [(" * height)", " * height)\nc = 3\n"), ("));", "\nc = 3\n")]:
        typist = Typist(f"b = f(▮{rest}\nc = 3\n", ScriptedEngine(vocabulary=INFILL))
        assert f"<|fim_suffix|>{suffix}<|fim_middle|>" in typist.prompt()


async def test_a_change_below_the_cursor_reaches_the_suffix():
    typist = Typist("b = ▮\nold()\n", ScriptedEngine(vocabulary=INFILL, reading=1000))
    await typist.ask()
    typist.set("b = ▮\nnew()\n")
    await typist.ask()
    assert "\nnew()\n" in typist.engine.prompts[-1]


@pytest.mark.parametrize("vocabulary", [VOCABULARY, INFILL])
async def test_deleting_back_past_the_anchor(vocabulary):
    typist = Typist("first = 1\nsecond = 2\nthird▮", ScriptedEngine(vocabulary=vocabulary, reading=1000))
    while typist.before != "first = 1\nse":
        await typist.ask()
        typist.set(typist.before[:-1] + "▮")
    typist.engine.script("venth = 7\n")
    assert await typist.accepted() == "first = 1\nseventh = 7"
    assert "second" not in text_of(typist.engine.prompts[-1])


async def test_the_standard_layout_has_the_middle_marker_at_the_cursor():
    typist = Typist("b = ▮", ScriptedEngine(vocabulary=INFILL, reading=1000), layout="standard")
    for key in "con":
        typist.type(key)
        await typist.ask()
        assert typist.engine.prompts[-1][1].endswith(typist.before)
        assert typist.engine.prompts[-1][-1] == ""


async def test_a_fast_reader_keeps_the_anchor_at_the_last_word():
    typist = Typist("b = ▮\nc = 3\n", ScriptedEngine(vocabulary=INFILL, reading=20_000))
    for keys in ("one", " + two"):
        typist.type(keys)
        await typist.ask()
    assert typist.engine.prompts[-1][-1] == " two"


async def test_a_new_place_gets_a_short_prompt_and_then_the_full_one():
    typist = Typist(LONG + "x = ▮", ScriptedEngine(reading=1000))
    await typist.ask()
    await idle()
    typist.type("v")
    await typist.ask()
    first, full = (len(text_of(prompt)) for prompt in typist.engine.prompts)
    assert first < 200
    assert 800 < full < 1100
    assert typist.engine.prefilled[-1][:-1] == typist.engine.prompts[-1][:-1]


async def test_coming_back_to_a_place_finds_its_full_prompt():
    engine = ScriptedEngine(reading=1000)
    typist = Typist(LONG + "x = ▮", engine, tabs={"b.txt": "other words\n" * 200})
    await typist.ask(explicit=True)
    typist.workspace.focus("file:///project/b.txt").replace_all("changed words\n" * 200)
    await typist.completer.alternatives(typist.completer.place("file:///project/b.txt", Position(150, 0)))
    await typist.ask()
    assert text_of(engine.prompts[-1]) == text_of(engine.prompts[0])


async def test_a_key_does_not_wait_for_a_prompt_that_the_engine_has_forgotten():
    class Forgetful(ScriptedEngine):
        async def generate(self, prompt, confidence, priority, max_prefill, lead):
            if max_prefill and len(text_of(prompt)) > max_prefill:
                return Line("", StopReason.UNCACHED)
            return await super().generate(prompt, confidence, priority)

    typist = Typist(LONG + "x = ▮", Forgetful(reading=1000))
    await typist.ask(explicit=True)
    typist.type("s")
    typist.engine.script("ize(box)\n")
    assert (await typist.ask()).text == "ize(box)"
    assert len(text_of(typist.engine.prompts[-1])) < 200
    await idle()
    assert len(text_of(typist.engine.prefilled[-1])) > 800


@pytest.mark.parametrize("settings", [{}, {"sources": ("tabs",)}, {"recipe": "copilot"}])
async def test_a_new_line_brings_the_snippet_that_it_calls_for(settings):
    engine, tabs = (
        ScriptedEngine(reading=1000),
        {"b.py": "def ship(parcel, carrier):\n    return carrier.quote(parcel)\n"},
    )
    typist = Typist(LONG + "▮", engine, tabs=tabs, **settings)
    await typist.ask(explicit=True)
    assert "carrier.quote" not in text_of(engine.prompts[-1])
    typist.type("price = ship(parcel, carrier)\n")
    await typist.ask()
    await idle()
    typist.type("p")
    await typist.ask()
    assert "carrier.quote" in text_of(engine.prompts[-1])


async def test_opening_a_file_warms_it_once_and_then_nothing_runs():
    typist = Typist(LONG + "▮", ScriptedEngine(reading=1000))
    typist.completer.prefetcher.expect(typist.uri, typing=False)
    await asyncio.sleep(0.4)
    assert "value_59" in text_of(typist.engine.prefilled[-1])
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_after_a_reply_the_engine_gets_ready_for_the_next_key():
    typist = Typist("total = ▮", engine := ScriptedEngine("price\n"))
    await typist.ask()
    while asyncio.all_tasks() != {asyncio.current_task()}:
        await asyncio.sleep(0.01)
    assert [prompt[-1].rpartition("=")[2] for prompt in engine.anticipated] == [" price", " "]


async def test_explaining_a_prompt_does_not_make_it_count_as_read():
    typist = Typist("".join(f"value_{n} = {n}\n" for n in range(300)) + "▮", engine := ScriptedEngine(reading=1000))
    full = typist.prompt()
    await typist.ask()
    assert len("".join(engine.prompts[0])) < len(full) / 4


async def test_an_edit_is_answered_before_the_editor_asks():
    typist = Typist("a = ▮", ScriptedEngine("size(box)\n"))
    typist.workspace.focus(typist.uri).cursor = Position(0, 4)
    typist.completer.prefetcher.expect(typist.uri, typing=True)
    await asyncio.sleep(0.2)
    assert await typist.accepted() == "a = size(box)"
    assert not typist.engine.prompts
