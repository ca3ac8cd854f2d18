"""Which failures are worth trying again, and what the user is told."""

import json

import pytest

from foretype.engine.interface import EngineError, EngineLost, Passage
from foretype.engine.remote.http_client import Refused

LOADING = {"error": {"code": 503, "message": "Loading model", "type": "unavailable_error"}}


@pytest.mark.parametrize(
    ("status", "body", "kind", "message"),
    [
        (503, LOADING, EngineLost, "answered 503: Loading model."),
        (502, "<h1>Bad\nGateway</h1>", EngineLost, "answered 502: <h1>Bad Gateway</h1>."),
        (429, "", EngineLost, "answered 429"),
        (401, {"error": "Unauthorized"}, EngineError, "wants a key. Set FORETYPE_API_KEY"),
        (404, {"detail": "Not Found"}, EngineError, "URL of llama-server, Ollama or vLLM"),
        (200, "<html>", EngineError, "Check the URL"),
        (200, {"object": "list", "data": None}, EngineError, "has no model"),
    ],
)
async def test_opening_says_whether_waiting_can_help(server, connect, status, body, kind, message):
    server.replies["/v1/models"] = status, "", body
    with pytest.raises(EngineError, match=message) as raised:
        await connect()
    assert isinstance(raised.value, EngineLost) == (kind is EngineLost)


async def test_a_server_that_is_down_is_named(server, connect):
    server.stop()
    with pytest.raises(EngineLost, match=f"Could not reach {server.url}: the connection was refused"):
        await connect()


async def test_https_to_a_server_without_it_is_an_error(server, connect):
    with pytest.raises(EngineLost, match="https://127"):
        await connect(model=server.url.replace("http", "https"), timeout_seconds=0.2)


@pytest.mark.parametrize("url", ["http://", "http://127.0.0.1:port", "http://127.0.0.1:99999", "http://[::1"])
async def test_a_malformed_url_is_an_error(connect, url):
    with pytest.raises(EngineError, match="no valid host and port"):
        await connect(model=url)


async def test_one_of_several_models_must_be_named(server, connect):
    server.models = ["small", "org/large-1.5b"]
    with pytest.raises(EngineError, match=f"several models. Set model to {server.url}#NAME, with one of: org/large"):
        await connect()
    with pytest.raises(EngineError, match="no model named medium"):
        await connect(model=f"{server.url}#medium")
    assert (await connect(model=f"{server.url}/v1/#org/large-1.5b")).describe().name == "large-1.5b"


async def test_a_server_that_goes_away_is_lost(server, connect):
    engine = await connect()
    server.stop()
    with pytest.raises(EngineLost):
        await engine.generate(("a",), 0)
    assert isinstance(await engine.failure(), EngineLost)


async def test_a_server_that_hangs_is_lost(server, connect):
    engine = await connect(timeout_seconds=2)
    server.running.clear()
    with pytest.raises(EngineLost, match="did not answer in 2 s"):
        await engine.generate(("a",), 0)
    assert isinstance(await engine.failure(), EngineLost)
    await server.hung_up.wait()


async def test_a_server_that_now_has_another_model_is_lost(server, connect):
    engine = await connect()
    server.models = ["another"]
    with pytest.raises(EngineLost, match="does not exist"):
        await engine.generate(("a",), 0)
    assert isinstance(await engine.failure(), EngineLost)


async def test_an_error_inside_a_stream_is_told(server, connect):
    engine = await connect()
    server.replies["*"] = 200, "", f"data: {json.dumps({'error': {'message': 'Engine died'}})}\n\n"
    with pytest.raises(EngineLost, match="failed: Engine died"):
        await engine.generate(("a",), 0)


async def test_a_refused_request_or_a_closed_connection_spoils_nothing(server, connect):
    server.knows = "a = b\n"
    engine = await connect()
    server.replies["*"] = 400, "", {"error": {"message": "Too long."}}
    with pytest.raises(Refused, match=r"400: Too long\. If"):
        await engine.generate(("a =",), 0)
    server.replies.clear()
    server.connections[0].close()
    assert (await engine.generate(("a =",), 0)).text == " b"


@pytest.mark.parametrize("path", ["/tokenize", "/v1/completions"])
@pytest.mark.parametrize(
    "ask",
    [
        lambda engine: engine.generate(("# a\n", "a ="), 0),
        lambda engine: engine.anticipate(("# a\n", "a ="), 0),
        lambda engine: engine.score([Passage("a", "b")]),
    ],
    ids=["generate", "anticipate", "score"],
)
async def test_every_refused_request_raises_the_servers_complaint_without_the_key(server, connect, ask, path):
    engine = await connect(api_key=(key := "open\\sesame"))
    for complaint in (f"No logprobs for {key}", [{"msg": "No logprobs", "input": key}]):
        server.replies[path] = 400, "", {"detail": complaint}
        with pytest.raises(EngineError, match=r"answered 400: .*No logprobs") as raised:
            await ask(engine)
        assert "sesame" not in str(raised.value)
