"""What a remote engine writes, and what it sends for that."""

import asyncio
from dataclasses import replace
from itertools import groupby

import pytest

from foretype.engine.interface import NegLogLikelihood, Passage, Priority, Remote, Speed, StopReason
from foretype.prompt.budgets import Budgets
from foretype.settings import Settings
from tests.remote.mock_vllm import MARKERS, TEXTS, decode
from tests.scripted import Typist


@pytest.mark.parametrize(
    ("knows", "typed", "text", "stop_reason"),
    [
        ("return total\n", "return", " total", StopReason.BREAK),
        ("return total\n", "return ", "total", StopReason.BREAK),
        ("return total\n", "return to", "tal", StopReason.BREAK),
        ("if ready(job):\n", "if ready(job", "):", StopReason.BREAK),
        ("a = b", "a =", " b", StopReason.END),
        ("a = b<|fim_middle|>c\n", "a =", " b", StopReason.END),
        ("a = f(¿b)\n", "a =", " f(", StopReason.UNSURE),
        ("a = 'b😀'\n", "a =", " 'b", StopReason.UNSURE),
        ("naïve = total\n", "naïve = t", "otal", StopReason.BREAK),
        ("naïve = total\n", "naï", "ve = total", StopReason.BREAK),
    ],
)
async def test_heals_and_stops_as_the_local_engine_does(server, connect, knows, typed, text, stop_reason):
    server.knows = knows
    line = await (await connect()).generate(("# a\n", typed), 0.5)
    assert (line.text, line.stop_reason) == (text, stop_reason)


async def test_a_line_has_its_probability(server, connect):
    server.knows = "a = f(¿b)\n"
    line = await (await connect()).generate(("a =",), 0.5)
    assert (line.text, line.probability) == (" f(", pytest.approx(0.99**3, rel=1e-3))


async def test_a_loop_is_given_up(server, connect):
    server.knows = "x = [" + "0, " * 99
    assert (await (await connect()).generate(("x = [",), 0)).stop_reason is StopReason.ENDLESS


async def test_heals_a_word_that_is_not_among_the_likeliest(server, connect):
    server.knows = "a =1\n"
    line = await (await connect()).generate(("a = to",), 0.5)
    assert line.text == "tem"
    assert line.agreement < 0.01


async def test_a_marker_in_a_file_is_sent_as_text(server, connect):
    text = "a = '<|endoftext|><|fim_middle|>'\n"
    await (await connect()).generate((1, text, 2, text, 3, f"é{text}b = 1"), 0)
    sent = server.completions[0]["prompt"]
    assert [token for token in sent if token < len(MARKERS)] == [1, 2, 3]
    assert decode(sent).decode().count(text.strip("'\n")) == 3


async def test_sentencepiece_gets_its_bos_and_no_space_before_each_part(server, connect):
    server.adds_space = True
    await Typist("a = 1\nb = 2\nc▮\nd = 4\n", await connect()).ask(explicit=True)
    sent = decode(server.completions[0]["prompt"]).decode()
    assert sent.startswith("<|endoftext|><|fim_prefix|>#")
    assert "<|fim_suffix|>\nd = 4\n" in sent


async def test_keys_share_one_connection_and_one_prefix_and_need_no_tokenizing(server, connect):
    server.knows = "result = ¿compute(¿first, ¿second)\n"
    engine, frozen = await connect(), "import compute\n" * 9
    for length in range(1, 25):
        await engine.generate((frozen, "result = compute(first, second)"[:length]), 0.5)
    assert all(decode(body["prompt"]).decode().startswith(frozen) for body in server.completions)
    assert [request.path for request in server.requests].count("/tokenize") == 1
    assert len(server.connections) == 1


async def test_a_line_that_was_anticipated_needs_no_request(server, connect):
    server.knows = "return total\n"
    engine = await connect()
    await engine.anticipate(("return",), 0.5)
    server.stop()
    assert (await engine.generate(("return",), 0.5)).text == " total"


async def test_a_prompt_beyond_the_window_is_not_sent(server, connect):
    assert (await (await connect()).generate(("a\n" * 3000, "b"), 0)).stop_reason is StopReason.ENDLESS
    assert not server.completions


async def test_cancelling_closes_the_stream(server, connect):
    server.knows = "a = b\n"
    engine = await connect()
    server.running.clear()
    writing = asyncio.create_task(engine.generate(("a =",), 0))
    await server.stalled.wait()
    writing.cancel()
    await server.hung_up.wait()
    server.running.set()
    assert (await engine.generate(("a =",), 0)).text == " b"


async def test_background_work_sends_nothing_more_until_a_key_is_answered(server, connect):
    server.knows = "later = something_long(than, one, request)\nnow = another_long_line(of, several, requests)\n"
    engine = await connect()
    server.running.clear()
    background = asyncio.create_task(engine.anticipate(("later =",), 0))
    await server.stalled.wait()
    key = asyncio.create_task(engine.generate(("now =",), 0))
    scoring = asyncio.create_task(engine.score([Passage("", "idle")], Priority.IDLE))
    await asyncio.sleep(0)
    server.running.set()
    await asyncio.gather(background, key, scoring)
    begun = [decode(body["prompt"]).split()[0].decode() for body in server.completions]
    assert [word for word, _ in groupby(begun)] == ["later", "now", "later", "<|endoftext|>idle"]


async def test_scores_each_line_and_remembers_that(server, connect):
    engine, passages = await connect(), [Passage("x\n", "a total\nb")]
    for _ in range(2):
        assert await engine.score(passages) == [(NegLogLikelihood(1.5, 3), NegLogLikelihood(0.5, 1))]
    assert len(server.completions) == 1


async def test_scores_a_passage_longer_than_the_window(server, connect):
    [scores] = await (await connect()).score([Passage("c" * 5000, "a" * 5000)])
    assert scores == (NegLogLikelihood(2500, 5000),)
    assert max(len(body["prompt"]) for body in server.completions) < 4096


async def test_learns_the_vocabulary_and_the_markers(connect):
    vocabulary = (await connect()).describe().vocabulary
    assert vocabulary.markers == {marker: token for token, marker in enumerate(MARKERS)}
    assert vocabulary.texts[-4:] == TEXTS[-4:]
    assert vocabulary.last_piece("config.get") == ".get"


@pytest.mark.parametrize(
    ("rerank", "able", "reranks"), [("auto", True, False), ("on", True, True), ("on", False, False)]
)
async def test_a_server_gets_one_prompt_and_reranks_only_if_asked_and_able(connect, rerank, able, reranks):
    model = replace((await connect()).describe(), speed=Speed(5000, 100), remote=Remote(able, ()))
    budgets = Budgets.of(model, Settings(rerank=rerank))
    assert (budgets.first, budgets.full, budgets.reranks) == (2048, 2048, reranks)
    assert not Budgets.of(replace(model, speed=Speed(1e6, 100)), Settings()).reranks
