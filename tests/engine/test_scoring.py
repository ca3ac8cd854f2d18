"""The real model's perplexities, and what they cost."""

import asyncio
import inspect
import textwrap

import llama_cpp
import numpy as np
import pytest

from benchmarks import standins
from foretype.engine.interface import Passage, Priority, perplexity
from foretype.engine.opening import open_engine
from foretype.engine.worker.scheduler import Interrupted, JobContext
from foretype.settings import Settings
from tests.in_process import InProcessEngine
from tests.samples import AREAS, EXPRESS, EXPRESS_REST, LINE_REST, LINE_START, SHIPPING

CODE = inspect.getsource(textwrap)
PASSAGES = [Passage("", AREAS), Passage(SHIPPING, EXPRESS + EXPRESS_REST), Passage(AREAS, EXPRESS + EXPRESS_REST)]


def perplexities(scores):
    return [perplexity(each) for each in scores]


@pytest.fixture
def toy():
    return InProcessEngine(standins.qwen("toy")).model


def cost(model, *passages):
    before = model.scorer.batcher.tokens_fed
    model.scorer.score(passages, JobContext())
    return model.scorer.batcher.tokens_fed - before


async def test_perplexities_agree_with_llama_cpp_pythons_own_evaluation(tiny):
    """That reads each passage alone, and shares no code with ours."""
    other, expected = llama_cpp.Llama(tiny, logits_all=True, verbose=False), []
    for passage in PASSAGES:
        context, text = (other.tokenize(part.encode(), add_bos=False) for part in passage)
        other.reset()
        other.eval([other.token_eos(), *context, *text])
        logarithms = other.logits_to_logprobs(other.scores[len(context) : len(context) + len(text)])
        expected.append(np.exp(-logarithms[range(len(text)), text].mean()))
    assert perplexities(await InProcessEngine(tiny).score(PASSAGES)) == pytest.approx(expected, rel=0.04)


async def test_each_line_has_its_own_score(tiny):
    [scores] = await InProcessEngine(tiny).score([Passage("", AREAS)])
    assert len(scores) == AREAS.count("\n") + 1
    # The second function only repeats the first.
    assert perplexity(scores[7:8]) < perplexity(scores[2:3]) < perplexity(scores[:1])


def test_nothing_is_read_twice(toy):
    context = CODE[:2000]
    assert cost(toy, Passage(context, "first query"), Passage(AREAS, "first query")) > 400
    assert cost(toy, Passage(context, "first query")) == 0
    assert cost(toy, Passage(AREAS, "second query"), Passage(context, "second query")) == 4


def test_scoring_pushes_out_no_prompt(toy):
    toy.prefill((CODE[:4000], "a"), JobContext())
    before = toy.batcher.tokens_fed
    assert cost(toy, *(Passage(f"{number}{CODE[:900]}", "query") for number in range(40))) > 2 * toy.description.window
    toy.prefill((CODE[:4000], "b c"), JobContext())
    assert toy.batcher.tokens_fed - before < 4


def test_a_passage_longer_than_the_cache_is_scored_in_full(toy):
    passages = [Passage("a", CODE), Passage(CODE, "a"), Passage("a", "")]
    long_text, long_context, empty = toy.scorer.score(passages, JobContext())
    assert sum(line.tokens for line in long_text) == len(toy.tokenizer.text_tokens(CODE)) > 4000
    assert [line.tokens for line in long_context + empty] == [1, 0]


@pytest.mark.parametrize("path", [standins.mamba, lambda: standins.qwen("toy")], ids=["recurrent", "transformer"])
def test_interruptions_and_reuse_change_no_score(path):
    scorer, checks, interruptions = InProcessEngine(path()).model.scorer, iter(range(10**7)), 0
    passages = [Passage(CODE[start : start + 1500], AREAS) for start in range(0, 9000, 1500)]
    scorer.score([Passage(passages[0].context, SHIPPING)], JobContext())
    # A transformer is also asked within each batch.
    period = 20 if path is standins.mamba else 300
    while True:
        try:
            scores = scorer.score(passages, JobContext(lambda: next(checks) % period == 10, in_background=True))
            break
        except Interrupted:
            interruptions += 1
    cold = [InProcessEngine(path()).model.scorer.score([passage], JobContext())[0] for passage in passages[::5]]
    assert interruptions > 1
    np.testing.assert_allclose(np.array(scores[::5]), np.array(cold), atol=0.02)


async def test_a_key_goes_before_scoring_which_can_be_cancelled(tiny):
    async with open_engine(Settings(model=tiny)) as engine:
        endless = [Passage("", f"{number}{CODE}") for number in range(100)]
        background = asyncio.create_task(engine.score(endless, Priority.IDLE))
        await asyncio.sleep(0.5)
        assert (await engine.generate((AREAS, LINE_START), 0)).text == LINE_REST
        background.cancel()
        _, helped, unhelped = perplexities(await engine.score(PASSAGES, Priority.IDLE))
        assert helped < unhelped
