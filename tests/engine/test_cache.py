"""The real model: what a key costs it, and that its cache changes no result."""

import asyncio
import inspect
import textwrap

import numpy as np
import pytest

from benchmarks import standins
from foretype.engine.interface import StopReason
from foretype.engine.opening import open_engine
from foretype.engine.worker.scheduler import Interrupted, JobContext
from foretype.settings import Settings
from tests.in_process import InProcessEngine
from tests.samples import AREAS, LINE_REST, LINE_START
from tests.scripted import Typist

CODE = inspect.getsource(textwrap)
LINE = "        leading_whitespace = self.prefix_for(chunks[-1], width=width)"


def assert_agree(reused, cold):
    """Batches of other sizes round differently in a quantised model, by less than this."""
    assert reused.argmax() == cold.argmax()
    assert np.abs(reused - cold).sum() < 0.15


def uncached(engine, prompt):
    return engine.model.kv_cache.uncached(engine.model.tokenizer.tokens(prompt)[0])


@pytest.mark.parametrize("infill", [False, True])
async def test_a_key_feeds_the_model_under_eight_tokens(infill, tiny, tiny_infill):
    path = tiny_infill if infill else tiny
    engine = InProcessEngine(path)
    cut = CODE.index("        # Arrange in reverse order")
    typist = Typist(f"{CODE[:cut]}▮\n{CODE[cut:]}", engine)
    await typist.ask(explicit=True)
    await typist.ask()
    await asyncio.sleep(0.01)
    fed = [engine.model.batcher.tokens_fed]
    for key in LINE:
        typist.type(key)
        await typist.ask()
        await asyncio.sleep(0.01)
        fed.append(engine.model.batcher.tokens_fed)
    # `self.` changes the best excerpt, and the prompt that has it is read once, between two keys.
    per_key = np.mean(sorted(np.diff(fed))[:-1])
    reused, cold = engine.predict(engine.prompts[-1]), InProcessEngine(path).predict(engine.prompts[-1])
    assert 0 < per_key < 8
    assert_agree(reused, cold)


async def test_a_model_that_cannot_roll_back_gives_the_same_lines_as_a_cold_one():
    path, start = standins.mamba(), CODE[:600]
    reused = InProcessEngine(path)
    for typed in ["x", "x = ", "x = fo", "x = foo(a", "x = f", "y", "x = foo(a, b"]:
        cold = InProcessEngine(path)
        assert (await reused.generate((start, typed), 0)).text == (await cold.generate((start, typed), 0)).text
        np.testing.assert_allclose(reused.predict((start, typed)), cold.predict((start, typed)), rtol=1e-3)


async def test_a_model_that_cannot_roll_back_reads_only_what_is_typed():
    engine, start = InProcessEngine(standins.mamba()), CODE[:3000]
    await engine.generate((start, "x = a"), 0)
    before = engine.model.batcher.tokens_fed
    await engine.generate((start, "x = a + b"), 1)
    assert engine.model.batcher.tokens_fed - before < 8


def test_places_are_kept_until_the_pool_is_full():
    engine = InProcessEngine(standins.qwen("toy"))
    places = [f"# {number}\n{CODE[:400]}" for number in range(40)]

    def cost(prompt):
        before = engine.model.batcher.tokens_fed
        engine.predict(prompt)
        return engine.model.batcher.tokens_fed - before

    for place in places:
        cost((place,))
    for guess in range(100):
        cost((places[-1], f"{guess} b"))
    assert cost((places[-8], "a b")) < 8
    assert cost((places[0], "a b")) > 80


def test_long_prompts_make_room_for_each_other():
    engine = InProcessEngine(standins.qwen("toy"))
    prompts = [(f"{number}" + CODE[:7000],) for number in range(6)]
    *_, last = [engine.predict(prompt) for prompt in prompts]
    assert uncached(engine, prompts[0]) > 1000 > uncached(engine, prompts[-1])
    cold, evicted = InProcessEngine(standins.qwen("toy")), (*prompts[0], "a b")
    np.testing.assert_allclose(last, cold.predict(prompts[-1]), rtol=1e-2)
    np.testing.assert_allclose(engine.predict(evicted), cold.predict(evicted), rtol=1e-2)


@pytest.mark.parametrize("path", [standins.mamba, lambda: standins.qwen("toy")], ids=["recurrent", "transformer"])
async def test_an_evicted_prompt_is_read_again_though_its_prediction_is_kept(path):
    engine = InProcessEngine(path())
    prompts = [(f"{number}\n{CODE[:400]}", "a") for number in range(40)]
    for prompt in prompts:
        await engine.prefill(prompt)
    longer = (prompts[0][0], "a b c")
    assert uncached(engine, longer) > 80
    await engine.prefill(prompts[0])
    assert uncached(engine, longer) < 8
    before = engine.model.batcher.tokens_fed
    await engine.prefill(prompts[0])
    assert engine.model.batcher.tokens_fed == before


def test_work_that_is_aborted_in_mid_batch_resumes_to_the_same_result(tiny):
    engine, prompt, checks = InProcessEngine(tiny), (CODE[:900],), iter(range(10**6))
    before = engine.model.batcher.tokens_fed
    with pytest.raises(Interrupted):
        engine.model.prefill(prompt, JobContext(lambda: next(checks) > 1200, in_background=True))
    assert 0 < engine.model.batcher.tokens_fed - before < 150
    assert_agree(engine.predict(prompt), InProcessEngine(tiny).predict(prompt))


async def test_a_prompt_past_the_window_gets_nothing(tiny):
    assert (await InProcessEngine(tiny).generate((CODE,), 0)).stop_reason is StopReason.ENDLESS


@pytest.mark.parametrize("typed", ["    size = door.", "    size = door.width * door.height\n    re"])
async def test_a_key_that_was_foreseen_needs_no_model(tiny, typed):
    engine = InProcessEngine(tiny)
    await engine.anticipate((AREAS, typed[:-1]), 0.3)
    before = engine.model.batcher.tokens_fed
    assert (await engine.generate((AREAS, typed), 0.3)).text in (LINE_REST, "turn round(size, 2)")
    assert engine.model.batcher.tokens_fed == before


async def test_a_key_goes_before_background_work_which_then_finishes(tiny):
    async with open_engine(Settings(model=tiny)) as engine:
        background = asyncio.create_task(engine.prefill((CODE[:6000],)))
        await asyncio.sleep(0.05)
        assert (await engine.generate((AREAS, LINE_START), 0)).text == LINE_REST
        assert not background.done()
        await background
