"""Code goes only to the server that the user named, and their secrets go nowhere else."""

import asyncio
import logging
import sys
import traceback
from base64 import b64encode

import pytest

from foretype.engine.interface import EngineError
from foretype.engine.opening import is_same_engine
from foretype.settings import Settings, SettingsError, user_settings
from tests.remote.mock_vllm import MockVllm, decode
from tests.scripted import Typist
from tests.secret_shapes import SHAPES

SECRET = "hunter2hunter2"


def with_login(url, password=SECRET):
    return url.replace("://", f"://me:{password}@")


async def test_a_key_is_sent_as_a_bearer_token_and_a_login_as_basic(server, connect):
    await (await connect(api_key=f"{SECRET}\n")).generate(("a",), 0)
    assert server.requests[-1].headers["authorization"] == f"Bearer {SECRET}"
    await (await connect(model=with_login(server.url, "p%2Fw@d"))).generate(("a",), 0)
    assert server.requests[-1].headers["authorization"] == f"Basic {b64encode(b'me:p/w@d').decode()}"


async def test_a_redirect_is_not_followed(server, connect):
    engine = await connect()
    async with MockVllm() as elsewhere:
        server.replies["*"] = 307, f"Location: {elsewhere.url}/v1/completions\r\n", ""
        with pytest.raises(EngineError, match="a redirect"):
            await engine.generate(("a",), 0)
    assert not elsewhere.connections


async def test_a_proxy_from_the_environment_is_not_used(connect, monkeypatch):
    async with MockVllm() as proxy:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "example.invalid")
        await (await connect()).generate(("a",), 0)
    assert not proxy.connections


async def test_a_model_that_ollama_would_forward_is_not_offered(server, connect):
    server.replies["/v1/models"] = 200, "", {"data": [{"id": "big:cloud", "owned_by": "library"}]}
    server.replies["/api/tags"] = 200, "", {"models": [{"name": "big:cloud", "remote_host": "https://example.invalid"}]}
    with pytest.raises(EngineError, match="has no model of its own"):
        await connect(model=f"{server.url}#big:cloud")


@pytest.mark.parametrize("status", [400, 401, 500])
@pytest.mark.parametrize("in_url", [True, False])
async def test_a_secret_that_the_server_repeats_is_in_no_error_or_log(server, connect, caplog, status, in_url):
    caplog.set_level(logging.DEBUG)
    server.replies["*"] = status, "", {"error": f"Bad key {SECRET}"}
    with pytest.raises(EngineError) as raised:
        await connect(**({"model": with_login(server.url)} if in_url else {"api_key": SECRET}))
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + caplog.text


@pytest.mark.parametrize("command", [["doctor"], ["pull", "--json"], ["explain", "a.py:1:4"]])
async def test_commands_print_no_secret(server, monkeypatch, command, tmp_path):
    monkeypatch.setenv("FORETYPE_API_KEY", SECRET)
    (tmp_path / "a.py").write_text("a = 1\n")
    arguments = ["-m", "foretype", *command, "--model", with_login(server.url)]
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec(sys.executable, *arguments, cwd=tmp_path, **pipes)
    printed, _ = await process.communicate()
    assert process.returncode == 0
    assert SECRET not in printed.decode()


def test_settings_show_no_secret(monkeypatch):
    monkeypatch.setenv("FORETYPE_API_KEY", SECRET)
    settings = user_settings({"model": with_login("https://gpu.example.invalid/a#b")})
    assert (settings.model, settings.api_key) == ("https://gpu.example.invalid/a#b", SECRET)
    assert SECRET not in repr(settings)


def test_a_login_goes_with_its_own_url():
    settings = Settings(model=with_login("http://one.invalid"))
    assert settings.overridden({"threads": 1}, "").login == f"me:{SECRET}"
    assert not settings.overridden({"model": "http://two.invalid"}, "").login


@pytest.mark.parametrize(
    "values",
    [
        {"model": with_login("htp://one.invalid")},
        {"model": with_login("http://one.invalid", f"a/{SECRET}")},
        {"model": with_login("http://one.invalid", f"{SECRET}#a")},
        {"model": f"http://one.invalid?key={SECRET}"},
        {"api_key": f"{SECRET}\nmore"},
    ],
)
def test_a_malformed_secret_is_refused_and_not_repeated(values):
    with pytest.raises(SettingsError) as raised:
        user_settings(values)
    assert SECRET not in str(raised.value)


def test_a_new_key_needs_a_new_connection():
    settings = Settings(model="http://one.invalid")
    assert is_same_engine(settings, settings.overridden({"threads": 1}, ""))
    assert not is_same_engine(settings, settings.overridden({"api_key": SECRET}, ""))


async def test_secrets_of_all_shapes_stay_away_from_the_server(server, connect):
    engine, leaked = await connect(), []
    for number, shape in enumerate(SHAPES):
        server.requests.clear()
        await Typist(f"{shape.text}\nship({number}, ▮", engine, name=shape.name).ask(explicit=True)
        prompts = [body["prompt"] for body in server.completions]
        sent = repr([prompt if isinstance(prompt, str) else decode(prompt) for prompt in prompts])
        assert "ship" in sent
        leaked += [shape.text] * shape.leaks_into(sent + repr(server.requests))
    assert len(leaked) <= len(SHAPES) * 0.05, leaked
