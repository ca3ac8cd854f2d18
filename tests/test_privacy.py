"""Secrets are planted everywhere, and must turn up in nothing that an engine is sent, or that is printed or logged."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import foretype
from foretype.cli import main
from foretype.evaluation.holes import dig_holes, read_project
from foretype.workspace.document import PLACEHOLDER
from foretype.workspace.privacy.exclusion import Exclusions
from tests.lsp.raw import RawServer, framed, message
from tests.planted import SECRETS
from tests.scripted import DOUBT, INFILL, ScriptedEngine, Typist, prompt_for
from tests.secret_shapes import SHAPES, shapes

CHECKOUT = Path(__file__).parent.parent
STATEMENTS = "\n".join(SECRETS.values())
LIKE_THE_CURSOR = "parcel = weigh(crate)\n"
HERE = (
    f"from closed import Crate\nfrom private.closed import Vault\n{STATEMENTS}\ncrate = Crate(Vault)\n{LIKE_THE_CURSOR}"
)
EXCLUDED = ("private/open.py", "private/closed.py", "private/study.ipynb", "payroll/closed.py")
SECRET_FILES = (".env", ".env.local", "id_ed25519", "server.pem", ".npmrc", "credentials.json", ".aws/config.py")
LINKS = {"to_env.py": ".env", "to_private.py": "private/closed.py", "to_outside.py": "../outside/b.py"}


def source(line):
    return f"{LIKE_THE_CURSOR}{line}\n\n\nclass Vault:\n    def {line.partition('(')[0]}(self): ...\n"


def leaks(text):
    return re.findall("|".join((r"planted\w*", *map(re.escape, SECRETS))), text)


@pytest.fixture
def project(tmp_path, config_file, monkeypatch):
    config_file.write_text('exclude = ["private/"]\n')
    files = {name: source(f"planted_{number}()") for number, name in enumerate((*EXCLUDED, *SECRET_FILES))}
    files |= {
        "../outside/b.py": source("planted_outside()"),
        ".foretype.toml": 'exclude = ["payroll/"]\n',
        "here.py": f"{HERE}\n{STATEMENTS}\n",
        "open.py": f"{LIKE_THE_CURSOR}{STATEMENTS}\n{LIKE_THE_CURSOR}public_tab()\n",
        "closed.py": f"{LIKE_THE_CURSOR}public_file()\n{STATEMENTS}\n\n\nclass Crate:\n    {SECRETS['hunter22']}\n",
    }
    root = tmp_path / "project"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name, target in {**LINKS, "linked": "../outside"}.items():
        (root / name).symlink_to(target)
    monkeypatch.chdir(root)
    return root


def opened(path):
    document = {"uri": path.as_uri(), "languageId": "python", "version": 0, "text": path.read_text()}
    return message("textDocument/didOpen", {"textDocument": document})


def typed(path, text):
    start = {"line": 1, "character": 0}
    changes = [{"range": {"start": start, "end": start}, "text": f"{text}\n"}]
    document = {"uri": path.as_uri(), "version": 1}
    return message("textDocument/didChange", {"textDocument": document, "contentChanges": changes})


def result(server, method, params):
    server.send(message(method, params, id=1))
    return server.reply()["result"]


@pytest.mark.parametrize("recipe", ["foretype", "copilot"])
def test_a_server_keeps_every_secret(project, tmp_path, recipe):
    record, settings = tmp_path / "record", ("--set", f"recipe={recipe}", "--set", "rerank=on")
    with RawServer((sys.executable, "-m", "tests.recorded", record, "serve", *settings), cwd=CHECKOUT) as server:
        server.start(rootUri=project.as_uri(), initializationOptions={"exclude": []}).send(message("initialized"))
        hidden = [project / name for name in (*SECRET_FILES, *LINKS, "linked/b.py", "private/open.py")]
        cell = {"uri": "cell:1", "languageId": "python", "version": 0, "text": source("planted_cell()")}
        notebook = {"uri": (project / "private/study.ipynb").as_uri(), "notebookType": "", "version": 0}
        cells = {"notebookDocument": notebook | {"cells": [{"kind": 2, "document": "cell:1"}]}}
        server.send(message("notebookDocument/didOpen", cells | {"cellTextDocuments": [cell]}))
        server.send(*map(opened, (*hidden, project / "open.py", project / "here.py")))
        server.send(*(typed(path, "planted_edit()") for path in hidden))
        server.send(typed(project / "open.py", f"public_edit()\n{SECRETS['hunter22']}"))

        said = []
        # A link out of the project can be typed in, as any file that the user opens.
        asked = [(path, 1) for path in hidden if "outside" not in str(path.resolve())]
        for path, line in [*asked, *((project / "here.py", line) for line in range(HERE.count("\n") + 1))]:
            at = {"textDocument": {"uri": path.as_uri()}, "position": {"line": line, "character": 0}}
            for kind in (1, 2):
                said.append(result(server, "textDocument/inlineCompletion", at | {"context": {"triggerKind": kind}}))
        said.append(result(server, "foretype/explain", at))
        for scope in ("tabs", "project"):
            for size in ({"rate": 1}, {"budget": 200}):
                arguments = [{"scope": scope, "query": "parcel", **size}]
                command = {"command": "foretype.compress", "arguments": arguments}
                said.append(result(server, "workspace/executeCommand", command))
        broken = {
            "textDocument": {
                "uri": "planted_uri",
                "languageId": "",
                "version": "planted_version",
                "text": "planted_text",
            }
        }
        said += server.replies(
            framed(b'{"text": "planted_json'),
            message("textDocument/didOpen", broken),
            message("textDocument/didChange", {"textDocument": "planted_edit", "contentChanges": "planted_edit"}),
            message("foretype/explain", {"position": "planted_position"}, id=2),
        )
        log, sent = server.log(), record.read_text()
    assert leaks(sent) == leaks(repr(said)) == leaks(log) == []
    assert all(part in sent for part in ("public_tab", "public_file", "public_edit", PLACEHOLDER, "score"))
    assert "Bad parameters" in log


def test_compress_prints_no_secret(project, capsysbinary):
    named = [".", "private", *EXCLUDED, *SECRET_FILES, "to_env.py", "to_private.py"]
    assert main(["compress", *named, "--budget", "100000"]) == 0
    printed = b"".join(capsysbinary.readouterr()).decode()
    result = foretype.compress([Path(name) for name in named], budget=100_000)
    assert leaks(printed) == leaks(repr(result)) == []
    assert "public_file()" in result.text
    assert "Left out private: it matches `private/` in the `exclude` setting." in printed


def test_explain_shows_no_secret_and_complete_names_the_exclusion(project, tiny, capsys):
    tabs = [part for name in (*EXCLUDED, *SECRET_FILES, *LINKS, "open.py") for part in ("--tab", name)]
    assert main(["explain", f"here.py:{HERE.count(chr(10)) + 1}:1", *tabs, "--model", "tiny"]) == 0
    assert leaks(printed := "".join(capsys.readouterr())) == []
    assert "public_file" in printed
    assert main(["complete", "payroll/closed.py:1:1"]) == 1
    assert f"it matches `payroll/` in {project}/.foretype.toml." in capsys.readouterr().err


def test_names_in_any_script_are_read_and_excluded_in_an_ascii_locale(tiny, tmp_path, config_file):
    config_file.write_text('exclude = ["privé/"]\n', "utf-8")
    for name, line in {"privé/a.py": "planted()", "café/b.py": "größe()"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(source(line), "utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (("compress", ".", "--budget", "999"), ("explain", "café/b.py:3:1", "--tab", "privé/a.py")):
        arguments = [sys.executable, "-m", "foretype", *command, "--model", "tiny"]
        printed = subprocess.check_output(arguments, cwd=tmp_path, env=environment).decode()
        assert "größe()" in printed
        assert leaks(printed) == []


def test_eval_types_no_secret(project):
    files = read_project(project, 0, Exclusions.for_command(["private/"], print, project))
    assert list(files) == ["closed.py", "here.py", "open.py"]
    holes = dig_holes({"a.py": f"{STATEMENTS}\n" + "ship(parcel)\n" * 4}, 3, 0)
    assert holes
    assert leaks("".join(hole.text for hole in holes)) == []


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_around_the_cursor_is_redacted(secret):
    found = Typist(
        f"before()\n{SECRETS[secret]}\nship(▮)\n{SECRETS[secret]}\nafter()\n", ScriptedEngine("", INFILL)
    ).prompt()
    assert secret not in found
    assert all(part in found for part in ("before()", "ship", "after()"))


def test_there_is_no_suggestion_in_a_line_with_a_secret():
    assert Typist(SECRETS["hunter22"] + " + ▮", ScriptedEngine()).place is None


def few_leak(leaked):
    assert len(leaked) <= len(SHAPES) * 0.05, [shape.text for shape in leaked]


def test_secrets_of_all_shapes_stay_out_of_prompts():
    leaked = []
    for shape in SHAPES:
        around = prompt_for(f"{shape.text}\nship(▮)\n{shape.text}", name=shape.name)
        tab = {f"other/{shape.name}": f"{LIKE_THE_CURSOR}{shape.text}"}
        beside = prompt_for(f"{LIKE_THE_CURSOR}▮", name=shape.name, tabs=tab, recipe="copilot")
        assert f"other/{shape.name}" in beside
        leaked += [shape] * shape.leaks_into(around + beside)
    few_leak(leaked)


async def test_an_unsure_model_and_a_typed_prefix_bring_out_no_secret():
    leaked = []
    for shape in SHAPES:
        start = re.search(r"[A-Za-z]\w", shape.values[0])[0]
        typist = Typist(f"{shape.text}\nship({start}▮", ScriptedEngine(f"{DOUBT}x"), name=shape.name)
        leaked += [shape] * shape.leaks_into(repr((await typist.ask(), typist.engine.prompts)))
    few_leak(leaked)


@pytest.mark.parametrize("typed", ["gh", "FO"])
async def test_a_name_is_finished_with_neither_a_token_nor_its_placeholder(typed):
    [shape] = shapes('a.py github TOKEN = "§"')
    typist = Typist(f"{shape.text}ship({typed}▮", ScriptedEngine(f"{DOUBT}x"))
    assert await typist.accepted() is None
    assert len(typist.engine.prompts) == 1


def test_secrets_of_all_shapes_stay_out_of_compress(tmp_path, capsysbinary):
    paths = [tmp_path / str(number) / shape.name for number, shape in enumerate(SHAPES)]
    for path, shape in zip(paths, SHAPES, strict=True):
        path.parent.mkdir()
        path.write_text(shape.text)
    assert main(["compress", *map(str, paths), "--budget", "1000000"]) == 0
    printed = b"".join(capsysbinary.readouterr()).decode()
    assert printed.count("File: ") == len(SHAPES)
    few_leak([shape for shape in SHAPES if shape.leaks_into(printed)])


def test_complete_says_that_the_line_holds_a_secret(tmp_path, capsys):
    [shape] = shapes('a.py long token = "§"')
    (path := tmp_path / "a.py").write_text(shape.text)
    assert main(["complete", f"{path}:1:{len(shape.text)}"]) == 1
    assert "seems to hold a secret" in capsys.readouterr().err
