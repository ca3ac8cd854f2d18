"""The remote engine and the commands, on real llama-server and Ollama."""

import asyncio
import json

import pytest

from benchmarks import standins
from benchmarks.servers import llama_server, ollama
from foretype.cli import main
from foretype.engine.interface import EngineError, EngineLost, Passage, StopReason
from foretype.engine.opening import open_engine
from foretype.engine.vocabulary import is_whole
from foretype.evaluation.editor import editor_for
from foretype.settings import Settings
from tests.in_process import InProcessEngine, tokenizer_of
from tests.samples import AREAS, BLOCK, EXPRESS, EXPRESS_REST, LINE_REST, LINE_START, SHIPPING
from tests.scripted import Typist

LONG = "".join(f"LIMIT_{number} = {number}\n" for number in range(30)) + AREAS


@pytest.fixture(scope="module", params=[llama_server, ollama])
def start(request):
    return request.param


@pytest.fixture(scope="module")
def server(start, tiny):
    with start(tiny) as server:
        yield server


@pytest.fixture
async def engine(server):
    async with open_engine(Settings(model=server.url)) as engine:
        yield engine


@pytest.fixture
def run(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "express.py").write_text(EXPRESS)
    (tmp_path / "shipping.py").write_text(SHIPPING)
    (tmp_path / "areas.py").write_text(f"{AREAS}    {BLOCK}\n")
    return lambda *arguments: (main([*arguments, "--model", server.url]), *capsys.readouterr())


async def test_finishes_a_line_from_any_key_in_it(engine):
    line = LINE_START + LINE_REST
    for typed in range(len("    s"), len(line) + 1):
        written = await engine.generate((AREAS, line[:typed]), 0.2)
        assert (line[:typed] + written.text, written.stop_reason) == (line, StopReason.BREAK)


async def test_stops_where_the_model_is_unsure(engine):
    prompt = ("import os\n\n", "name = ")
    assert (await engine.generate(prompt, 0.5)).stop_reason is StopReason.UNSURE
    assert (await engine.generate(prompt, 0)).text


async def test_heals_an_unlikely_word_where_the_server_can_be_held_to_it(engine, server):
    line = await engine.generate((AREAS, "    size = door.width * encycl"), 0)
    assert line.agreement < 0.01
    assert line.text.startswith("opedia") or server.kind == "Ollama"


async def test_keys_reuse_the_servers_cache(engine, server):
    typist, keys = Typist(LONG + "    ▮", engine, prompt_tokens=512), "label = f'{door.name}: {door.colour}'"
    before = server.tokens_read()
    await typist.ask()
    first = server.tokens_read() - before
    for key in keys:
        typist.type(key)
        await typist.ask()
    typist.completer.close()
    assert first > 300
    assert server.tokens_read() - before - first < 5 * len(keys)


async def test_a_key_that_overtakes_another_finds_the_prompt_still_read(engine, server):
    frozen = f"# overtaken\n{LONG}"
    await engine.generate((frozen, "    "), 0)
    before = server.tokens_read()
    for typed in ("    a", "    a = d", "    a = door.h"):
        overtaken = asyncio.create_task(engine.generate((frozen, typed + "(1"), 0))
        await asyncio.sleep(0.02)
        overtaken.cancel()
        await engine.generate((frozen, typed), 0)
    assert server.tokens_read() - before < 150


async def test_a_prefilled_prompt_is_not_read_again(engine, server):
    prompt, before = (f"# prefilled\n{LONG}", LINE_START), server.tokens_read()
    await engine.prefill(prompt)
    while server.tokens_read() - before < 300:
        await asyncio.sleep(0.05)
    assert (await engine.generate(prompt, 0)).text == LINE_REST
    assert server.tokens_read() - before < 1.2 * len(engine.describe().vocabulary.encoding.encode(prompt[0]))


async def test_a_marker_in_a_file_is_read_as_text(engine, server):
    before = server.tokens_read()
    await engine.generate(("<|im_start|><|endoftext|>" * 10, "\na"), 1)
    # As markers they would be 20 tokens.
    assert server.tokens_read() - before > 100


async def test_knows_qwens_vocabulary_and_sends_its_markers(start):
    tokenizer = tokenizer_of(model := standins.qwen("toy"))
    with start(model) as server:
        async with open_engine(Settings(model=server.url)) as engine:
            ours, theirs = tokenizer.vocabulary, engine.describe().vocabulary
            differing = {text for text, other in zip(ours.texts, theirs.texts, strict=True) if text != other}
            # These two are text to Qwen, but markers to other models.
            assert set(filter(is_whole, differing)) == {b"<s>", b"<unk>"}
            assert theirs.pattern == ours.pattern
            assert theirs.markers.items() >= ours.markers.items()
            typist = Typist(f"{AREAS}    naïve = '😀'\n▮\n    return size\n", engine, layout="standard")
            assert "<|fim_suffix|>\n    return size\n" in typist.prompt()
            before, (settled, _) = server.tokens_read(), tokenizer.tokens(prompt := typist.explained())
            await engine.generate(prompt, 1)
            # The request may still be under way.
            while server.tokens_read() == before:
                await asyncio.sleep(0.05)
            assert server.tokens_read() - before == len(settled)


async def test_llama_server_scores_as_the_local_engine_does(tiny):
    passages = [Passage(AREAS, SHIPPING * 2), Passage("a = 1\n", "b = '" + "😀" * 20 + "'\nc = 3")]
    with llama_server(tiny) as server:
        async with open_engine(Settings(model=server.url)) as engine:
            theirs = await engine.score(passages)
    ours = await InProcessEngine(tiny).score(passages)
    # They begin a text with different markers.
    for line, expected in zip((*theirs[0], theirs[1][1]), (*ours[0], ours[1][1]), strict=True):
        assert line == (pytest.approx(expected.nats, rel=0.15, abs=1.5), expected.tokens)


async def test_llama_server_wants_its_key_and_is_lost_when_it_stops(tiny):
    with llama_server(tiny, "--api-key", "sesame") as server:
        with pytest.raises(EngineError, match="refused the key"):
            await open_engine(Settings(model=server.url, api_key="barley")).__aenter__()
        engine = await (opened := open_engine(Settings(model=server.url, api_key="sesame"))).__aenter__()
    with pytest.raises(EngineLost):
        await engine.generate(("a",), 0)
    await opened.__aexit__(None, None, None)


async def test_llama_server_is_lost_when_it_comes_back_with_another_model(tiny):
    with llama_server(tiny) as server:
        engine = await (opened := open_engine(Settings(model=server.url))).__aenter__()
    port = server.url.rpartition(":")[2]
    with llama_server(standins.qwen("toy"), port=port), pytest.raises(EngineLost, match="changed its model"):
        await engine.generate(("a",), 0)
    await opened.__aexit__(None, None, None)


async def test_the_language_server_suggests_a_block(server, tmp_path):
    async with editor_for(tmp_path, {"model": server.url}) as editor:
        assert (await editor.ask(editor.open("areas.py", AREAS + "    "))).text == BLOCK


def test_complete_explain_and_pull(run, server):
    assert run("complete", "express.py:2:19")[1].startswith(EXPRESS_REST)
    assert json.loads(run("explain", "express.py:2:19", "--json")[1])["prompt"].endswith(EXPRESS)
    assert run("pull")[1].startswith(f"Ready on the {server.kind}")


def test_eval_replays_typing(run, server):
    against = ("--against", f"model={server.url.replace('://', '://me:sesame@')}", "--against", "api_key=sesame")
    status, printed, _ = run("eval", "--places", "1", "--key-ms", "1", "--json", *against)
    assert status == 0
    assert list(json.loads(printed)["setups"]) == [server.url, f"model={server.url} api_key=…"]


def test_doctor_says_what_the_server_lacks(run, server):
    status, printed, _ = run("doctor")
    assert status == 0
    assert f"warning  missing   {server.kind}" in printed


def test_compress_works_or_says_why_not(run, server):
    status, printed, error = run("compress", "areas.py", "shipping.py", "--query", EXPRESS, "--budget", "60")
    if server.kind == "Ollama":
        assert (status, printed) == (1, "")
        assert "Ollama cannot score text. Use a local model" in error
    else:
        assert status == 0
        assert "lookup_rate" in printed
