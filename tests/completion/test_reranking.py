"""The model's own ranking of context, in idle time. The scripted model is surprised by each word that is new to it."""

import asyncio

import pytest

from tests.scripted import ScriptedEngine, Typist

FILLER = "".join(f"value_{n} = compute({n})\n" for n in range(100))
CURSOR = "alpha(gamma, delta)\n1\nomega\n▮"
# By words, the line nearest to the cursor counts most, and words that are common least.
TABS = {"words.py": "omega\nby_words()\n", "model.py": "alpha + gamma + delta + " * 20 + "\n"}


async def prompt_after_idle_time(buffer, engine, **options):
    typist = Typist(buffer, engine, **options)
    await typist.ask()
    while asyncio.all_tasks() != {asyncio.current_task()}:
        await asyncio.sleep(0.01)
    typist.type("x")
    await typist.ask()
    return "".join(engine.prompts[-1])


@pytest.mark.parametrize(("rerank", "nearest"), [("off", "words.py"), ("on", "model.py")])
async def test_what_tells_the_model_most_goes_nearest_to_the_cursor(rerank, nearest):
    prompt = await prompt_after_idle_time("\n".join((*"abc", CURSOR)), ScriptedEngine(), tabs=TABS, rerank=rerank)
    assert max(TABS, key=prompt.index) == nearest


@pytest.mark.parametrize(("reading", "reranks"), [(1000, False), (20_000, True)])
async def test_it_is_on_where_the_model_reads_fast_enough(reading, reranks):
    await prompt_after_idle_time(CURSOR, engine := ScriptedEngine(reading=reading), tabs=TABS)
    assert bool(engine.scored) == reranks


async def test_a_long_function_is_shrunk_to_the_part_that_tells():
    body = FILLER.replace("value", "    value").splitlines(keepends=True)
    tabs = {"b.py": "def alpha():\n" + "".join(body[:20]) + "\n    gamma = delta\n\n" + "".join(body[20:40])}
    buffer = "from b import alpha\n" + CURSOR
    prompt = await prompt_after_idle_time(buffer, ScriptedEngine(), tabs=tabs, sources=("definitions",))
    assert "# def alpha():" in prompt
    assert "#     gamma = delta" in prompt
    assert 0 < prompt.count("value_") < 20


async def test_the_far_part_of_a_long_file_is_shrunk_too():
    buffer = "def far():\n    return omega\n\n\n" + FILLER * 2 + CURSOR
    assert "# def far():" not in await prompt_after_idle_time(buffer, ScriptedEngine(), sources=(), rerank="off")
    assert "# def far():" in await prompt_after_idle_time(buffer, ScriptedEngine(), sources=(), rerank="on")


async def test_a_key_does_not_wait_for_it():
    engine = ScriptedEngine("size(box)\n")
    scoring = asyncio.Event()
    engine.score = lambda *_: scoring.set() or asyncio.Future()
    typist = Typist(FILLER * 3 + CURSOR, engine, tabs=TABS, rerank="on")
    await typist.ask()
    await asyncio.wait_for(scoring.wait(), 30)
    typist.type("l")
    engine.script("ength(box)\n")
    assert (await typist.ask()).text == "ength(box)"
    typist.completer.close()
