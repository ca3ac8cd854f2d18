"""Malformed and untimely messages get the errors that LSP and JSON-RPC name, and the server goes on."""

import asyncio
import subprocess
import sys
from types import SimpleNamespace

import pytest
from pygls.exceptions import JsonRpcException

from foretype.lsp import protocol, transport
from foretype.lsp.log import MAX_LOG_BYTES
from foretype.lsp.server import create_session
from tests.lsp.raw import HELLO, RawServer, framed, message
from tests.lsp.test_sync import send

PARSE, INVALID, NO_METHOD, BAD_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED, FAILED = -32002, -32800, -32803
AT = {"textDocument": {"uri": "file:///a.py"}, "position": {"line": 0, "character": 0}}
MODELS = b'{"jsonrpc": "2.0", "id": 1, "method": "foretype/models"}'
INLINE = "textDocument/inlineCompletion"


def asking(**changes):
    return message(INLINE, {**AT, "context": {"triggerKind": 2}, **changes}, id=1)


def nested(levels):
    return framed(MODELS[:-1] + b', "params": ' + b"[" * levels + b"]" * levels + b"}")


def waiting(id):
    return message("foretype/explain", AT, id=id)


CASES = {
    "bad JSON": (framed(b'{"jsonrpc": '), [(None, PARSE)]),
    "no body": (framed(b""), [(None, PARSE)]),
    "UTF-16": (framed(MODELS.decode().encode("utf-16")), [(None, PARSE)]),
    "bad UTF-8": (framed(MODELS.replace(b"models", b"\xff")), [(1, PARSE)]),
    "no length": (b"Content-Type: text\r\n\r\n" + MODELS, [(None, PARSE)]),
    "length in words": (b"Content-Length: many\r\n\r\n" + MODELS, [(None, PARSE)]),
    "negative length": (b"Content-Length: -5\r\n\r\n" + MODELS, [(None, PARSE)]),
    "short length": (b"Content-Length: 5\r\n\r\n" + MODELS, [(None, PARSE)]),
    "another charset": (b"Content-Type: a/b; charset=latin-1\r\n" + framed(MODELS), [(None, PARSE)]),
    "the old name of UTF-8": (b"Content-Type: a/b; charset=utf8\r\n" + framed(MODELS), [(1, "ok")]),
    "lower case": (framed(MODELS).lower(), [(1, "ok")]),
    "a line without end": (b"x" * 40_000_000 + b"\r\n" + framed(MODELS), [(1, "ok")]),
    "batch": (framed(b"[%s]" % MODELS), [(None, INVALID)]),
    "not an object": (framed(b"7") + framed(b"null"), [(None, INVALID)] * 2),
    "empty object": (framed({}), [(None, INVALID)]),
    "no method": (framed({"jsonrpc": "2.0", "id": 1}), [(1, INVALID)]),
    "a number for a method": (message(7, id=1), [(1, INVALID)]),
    "old version": (framed(MODELS.replace(b"2.0", b"1.0")), [(1, INVALID)]),
    "bad ids": (b"".join(message("shutdown", id=id) for id in (None, True, 1.5, [])), [(None, INVALID)] * 4),
    "a large id": (message("foretype/models", id=2**60), [(2**60, "ok")]),
    "text for parameters": (message(INLINE, "text", id=1), [(1, INVALID)]),
    "nested to the limit": (nested(99), [(1, "ok")]),
    "nested too deep": (nested(100), [(1, INVALID)]),
    "nested beyond reading": (nested(1_000_000), [(None, PARSE)]),
    "no parameters": (message(INLINE, id=1) + message("foretype/explain", id=2), [(1, BAD_PARAMS), (2, BAD_PARAMS)]),
    "a list of parameters": (message(INLINE, [1], id=1), [(1, BAD_PARAMS)]),
    "text for a line": (asking(position={"line": "0", "character": 0}), [(1, BAD_PARAMS)]),
    "a negative line": (asking(position={"line": -1, "character": 0}), [(1, BAD_PARAMS)]),
    "null for a URI": (asking(textDocument={"uri": None}), [(1, BAD_PARAMS)]),
    "unknown command": (message("workspace/executeCommand", {"command": "x"}, id=1), [(1, BAD_PARAMS)]),
    "unknown request": (message("no/such", id=1), [(1, NO_METHOD)]),
    "a request that we lack": (message("textDocument/hover", {}, id=1), [(1, NO_METHOD)]),
    "a $/ request": (message("$/cancelRequest", {"id": 9}, id=1), [(1, NO_METHOD)]),
    "exit as a request": (message("exit", id=1), [(1, NO_METHOD)]),
    "shutdown as a notification": (message("shutdown") + framed(MODELS), [(1, "ok")]),
    "unknown notifications": (message("no/such") + message("$/such", {}), []),
    "bad notifications": (message("textDocument/didOpen", {"textDocument": 1}) + message("$/cancelRequest"), []),
    "cancelling nothing": (message("$/cancelRequest", {"id": 9}), []),
    "replies to nothing": (framed({"id": 9, "result": 1}) + framed({"id": None, "error": {}}), []),
    "a second initialize": (message("initialize", HELLO, id=1), [(1, INVALID)]),
}


@pytest.fixture(scope="module")
def shared():
    with RawServer() as server:
        yield server.start()


@pytest.fixture
def server():
    with RawServer() as server:
        yield server


@pytest.mark.parametrize("case", CASES)
def test_the_answer_to(shared, case):
    sent, expected = CASES[case]
    # A request that is carried out is answered a turn later than one that is refused.
    assert shared.outcomes(sent) + shared.outcomes() == expected


def test_bad_parameters_are_named(shared):
    [reply] = shared.replies(asking(position={"line": "0"}))
    assert "wrong @ params.position.line; missing @ params.position.character" in reply["error"]["message"]


def test_before_initialize_requests_are_refused_and_notifications_dropped(server):
    opened = message(
        "textDocument/didOpen", {"textDocument": {**AT["textDocument"], "languageId": "", "version": 0, "text": "x"}}
    )
    early = server.outcomes(opened, asking(), message("shutdown", id=2), message("initialize", {}, id=3))
    assert early == [(1, NOT_INITIALIZED), (2, NOT_INITIALIZED), (3, BAD_PARAMS)]
    command = {"command": "foretype.compress", "arguments": [{"scope": "tabs"}]}
    replies = server.start().replies(message("initialized"), message("workspace/executeCommand", command, id=4))
    while not replies:
        replies = server.replies()
    assert "Found no source file" in replies[0]["error"]["message"]


def test_shutdown_answers_what_waits_and_refuses_the_rest(server):
    outcomes = server.start().outcomes(waiting(1), message("shutdown", id=2), waiting(3)) + server.outcomes()
    assert sorted(outcomes) == [(1, CANCELLED), (2, "ok"), (3, INVALID)]
    server.send(message("exit"))
    assert server.process.wait() == 0


def test_exit_without_shutdown_is_a_failure(server):
    server.send(message("exit"))
    assert server.process.wait() == 1


def test_neither_a_duplicate_id_nor_a_stray_reply_touches_a_waiting_request(server):
    assert server.start().outcomes(waiting(1), waiting(1), framed({"id": 1, "result": None})) == [(1, INVALID)]
    assert server.outcomes(message("$/cancelRequest", {"id": 1})) + server.outcomes() == [(1, CANCELLED)]


def test_too_many_waiting_requests_are_refused(server):
    most = protocol.MAX_UNANSWERED
    cancel = message("$/cancelRequest", {"id": 0})
    assert server.start().outcomes(*map(waiting, range(most + 1)), cancel, cancel, cancel) == [
        (most, FAILED),
        (0, CANCELLED),
    ]


def test_too_many_requests_in_a_second_are_refused_until_the_next(monkeypatch):
    monkeypatch.setattr(protocol, "time", clock := SimpleNamespace(monotonic=lambda: -1))
    session, replies = create_session({}), []
    session.editor.protocol.set_writer(SimpleNamespace(write=replies.append), include_headers=False)
    session.editor.route("ping", lambda _: None, request=True)
    send(session, "initialize", HELLO, id=0)
    for now in [0] * (protocol.MAX_PER_SECOND + 1) + [1]:
        clock.monotonic = lambda now=now: now
        send(session, "ping", None, id=1)
    assert [index for index, reply in enumerate(replies) if b"error" in reply] == [protocol.MAX_PER_SECOND + 1]
    assert b"2,000 requests came in a second" in replies[-2]


async def test_a_cancelled_command_stops():
    session, running = create_session({}), asyncio.Future()

    @session.editor.command("wait")
    async def wait(*_):
        running.set_result(asyncio.current_task())
        await asyncio.Future()

    session.editor.protocol.set_writer(SimpleNamespace(write=lambda _: None))
    send(session, "initialize", HELLO, id=0)
    send(session, "workspace/executeCommand", {"command": "wait"}, id=1)
    task = await running
    send(session, "$/cancelRequest", {"id": 1})
    assert task.cancelling()


def test_ordinary_refusals_and_late_cancellations_are_not_logged(server):
    command = message("workspace/executeCommand", {"command": "x"}, id=1)
    server.start().replies(command, message("$/cancelRequest", {"id": 9}), message("no/such"))
    assert server.log() == ""


async def test_a_huge_message_is_passed_over(monkeypatch):
    monkeypatch.setattr(transport, "MAX_MESSAGE_BYTES", 100)
    (reader := asyncio.StreamReader()).feed_data(framed(framed(b"inner") * 5) + framed(MODELS))
    with pytest.raises(JsonRpcException, match="over 100 bytes"):
        await transport.read_body(reader)
    assert await transport.read_body(reader) == MODELS


def test_the_log_has_an_end(server):
    for _ in range(30):
        server.replies(framed(b"?") * 100)
    assert len(log := server.log()) < MAX_LOG_BYTES + 100
    assert log.endswith("The log is full. Restart the server for another.\n")


def test_the_log_says_where_a_failure_was_and_not_what_it_quoted():
    program = """
import asyncio, logging, sys, threading, warnings
from foretype.lsp.log import keep_log
keep_log()
text = sys.argv[1]
async def fail(): float(text)
async def forget(): asyncio.create_task(fail()); await asyncio.sleep(0)
asyncio.run(forget())
logging.getLogger("pygls").error("Failed: %s", text)
warnings.warn(text)
(thread := threading.Thread(target=int, args=(text,))).start(); thread.join()
{}[text]
"""
    log = subprocess.run([sys.executable, "-c", program, "user's words"], capture_output=True, text=True).stderr
    assert "words" not in log
    assert all(part in log for part in ("in fail\n", "from pygls", "from py.warnings", "A thread failed", "KeyError"))


def test_it_exits_when_the_editor_dies_though_the_pipe_stays_open(server):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        server.start(processId=editor.pid).replies()
        editor.kill()
        assert server.process.wait() == 0


def test_it_stays_for_an_editor_that_it_cannot_see(server):
    server.start(processId=2**31 - 1).replies()
    assert server.outcomes(framed(MODELS)) == [(1, "ok")]


def test_it_exits_when_nobody_reads_its_answers(server):
    server.start().process.stdout.close()
    server.send(framed(MODELS))
    assert server.process.wait() == 0


def test_stray_bytes_in_a_buffer_do_not_lose_it(server):
    document = {"uri": "file:///a.py", "languageId": "", "version": 0, "text": "caf@ = 1"}
    server.start().send(
        message("initialized"), message("textDocument/didOpen", {"textDocument": document}).replace(b"@", b"\xe9")
    )
    command = {"command": "foretype.compress", "arguments": [{"scope": "tabs", "budget": 100}]}
    server.send(message("workspace/executeCommand", command, id=1))
    assert server.reply()["result"]["text"] == "caf? = 1"
