"""What is within a limit works, and what is past it is refused by name."""

import os
from contextlib import nullcontext

import pytest

from foretype.cli import main
from foretype.compression.compressor import compress
from foretype.compression.inputs import Inputs
from foretype.compression.ranking import Judge
from foretype.compression.request import Request
from foretype.workspace import tabs
from foretype.workspace.document import Change
from foretype.workspace.files import MAX_FOLDER_DEPTH, source_files
from tests.lsp.raw import RawServer, message
from tests.scripted import ScriptedEngine, Typist

DEEP = 1500
NESTED = {
    "brackets.py": "x = " + "(" * DEEP + ")" * DEEP,
    "indented.py": "".join(f"{' ' * level}def f():\n" for level in range(600)) + " " * 600 + "x = f'{a}'",
    "pointers.c": "int " + "*" * DEEP + "f(void) {\n  return 1;\n}",
    "blocks.c": "void f() " + "{\n" * DEEP + "}\n" * DEEP,
    "uses.rs": "use " + "a::{" * DEEP + "b" + "}" * DEEP + ";",
    "pattern.js": "const " + "[" * DEEP + "a" + "]" * DEEP + " = require('x');",
    "scopes.cpp": "a::" * DEEP + "f() {}",
    "heredoc.rb": f"x = <<{'A' * 1019}\n a",
}


@pytest.mark.parametrize("name", NESTED)
async def test_code_of_any_depth_is_completed_and_compressed(name):
    text = NESTED[name] + "\n\nship(parcel);\n"
    assert (await Typist(f"{text}▮", ScriptedEngine("go()"), name).ask(explicit=True)).text == "go()"
    (inputs := Inputs()).add_text(text, name)
    result = await compress(inputs, Request(query="ship parcel", budget=100), nullcontext(Judge(ScriptedEngine())))
    assert "ship(parcel)" in result.text


async def test_a_file_of_five_megabytes_is_completed():
    typist = Typist("total = compute(1, 2, 3)\n" * 200_000 + "ship(▮", ScriptedEngine("total)"))
    assert (await typist.ask()).text == "total)"


def test_the_editor_is_told_of_a_file_that_is_too_large():
    document = {"uri": "file:///a.sql", "languageId": "", "version": 0, "text": "x" * (tabs.MAX_CHARACTERS + 1)}
    with RawServer() as server:
        server.start().replies(message("textDocument/didOpen", {"textDocument": document}))
    [told] = server.told
    assert "over 20,000,000 characters" in told


def test_a_command_refuses_a_file_without_end(capsys):
    assert main(["complete", "/dev/zero:1:1"]) == 1
    assert "over 20,000,000 characters" in capsys.readouterr().err


def test_a_document_that_outgrows_the_limit_is_dropped(monkeypatch):
    monkeypatch.setattr(tabs, "MAX_CHARACTERS", 10)
    (workspace := tabs.Workspace()).open("untitled:1", "", "one\ntwo")
    workspace.change("untitled:1", [Change("one\ntwo\nsi")])
    assert workspace.document("untitled:1")
    workspace.change("untitled:1", [Change("one\ntwo\nsix")])
    assert workspace.exclusion("untitled:1") == tabs.TOO_LARGE


def test_one_document_too_many_is_refused_until_another_is_closed():
    workspace = tabs.Workspace()
    for number in range(tabs.MAX_OPEN + 1):
        workspace.open(last := f"untitled:{number}", "", "")
    assert workspace.exclusion(last) == tabs.TOO_MANY
    workspace.close("untitled:0")
    workspace.open(last, "", "")
    assert workspace.document(last)


def test_folders_are_listed_only_so_deep(tmp_path):
    (deepest := tmp_path / ("a/" * MAX_FOLDER_DEPTH)).joinpath("a").mkdir(parents=True)
    for folder in (deepest, deepest / "a"):
        (folder / "b.py").touch()
    assert list(source_files(tmp_path)) == ["a/" * MAX_FOLDER_DEPTH + "b.py"]


def test_a_gitignore_that_is_a_pipe_is_not_read(tmp_path):
    os.mkfifo(tmp_path / ".gitignore")
    (tmp_path / "a.py").touch()
    assert list(source_files(tmp_path)) == ["a.py"]
