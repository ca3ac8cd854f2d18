"""Exclusions as an editor sets them, seen through `foretype.compress`, which needs no model for a small input."""

import pytest

from tests.lsp.raw import RawServer, message

COMPRESS = {"command": "foretype.compress", "arguments": [{"scope": "tabs", "budget": 1000}]}


@pytest.fixture
def server():
    with RawServer() as server:
        yield server


def begin(server, **params):
    server.start(rootUri="file:///p", **params).send(message("initialized"))
    for name in "abc":
        document = {"uri": f"file:///p/{name}.py", "languageId": "python", "version": 0, "text": f"{name}()\n"}
        server.send(message("textDocument/didOpen", {"textDocument": document}))


def compressed(server, **settings):
    server.send(message("workspace/didChangeConfiguration", {"settings": {"foretype": settings}}))
    server.send(message("workspace/executeCommand", COMPRESS, id=1))
    reply = server.reply()
    return (
        reply["error"]["message"]
        if "error" in reply
        else "".join(c for c in "abc" if f"{c}()" in reply["result"]["text"])
    )


def test_the_editors_patterns_add_to_those_in_the_users_file(server, config_file):
    config_file.write_text('exclude = ["a.py"]')
    begin(server)
    assert compressed(server, exclude=["b.py"]) == "c"
    assert compressed(server, exclude=[]) == "bc"


def test_nothing_is_compressed_while_the_patterns_are_unknown(server, config_file):
    config_file.write_text('exclude = ["a.py"')
    begin(server)
    assert compressed(server).startswith(f"Could not read {config_file}")


def test_settings_that_emacs_takes_from_a_project_can_only_restrict(server, config_file):
    config_file.write_text('exclude = ["a.py"]')
    begin(server, clientInfo={"name": "Eglot"})
    assert compressed(server, exclude=["b.py"]) == "c"
    assert compressed(server, exclude=["!a.py"], enabled=True, model="http://models.invalid") == "bc"
    assert compressed(server, exclude=["!a.py", "c.py"]) == "b"
    names, patterns = server.told
    assert "Ignored 'enabled', 'model' in eglot-workspace-configuration" in names
    assert "Ignored the patterns with `!`" in patterns
