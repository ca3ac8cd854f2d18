"""`foretype setup`, on the files that users have."""

import io
import json
import re
import tomllib

import pytest

from foretype.cli import main
from foretype.install import SetupError, emacs, helix, jsonc, neovim, places
from foretype.install.change import Change

LANGUAGES = """\
# My servers.
[language-server.pyright]
command = "pyright-langserver"   # aligned

[[language]]
name = "python"
language-servers = [
  "pyright",  # types
  { name = "ruff", only-features = ["format"] },
]
# The end.
"""
FILES = {
    "neovim": ("-- Mine.\nvim.o.number = true\n", []),
    "helix": (LANGUAGES, ["--language", "python"]),
    "emacs": (";; Mine.\n(tool-bar-mode -1)\n", []),
    "vscode": ('// Mine.\n{\n\t"editor.fontSize": 14, /* big */\n}\n', []),
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("NVIM_APPNAME", raising=False)
    return tmp_path


@pytest.mark.parametrize(("bom", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("editor", FILES)
def test_only_adds_lines_to_a_linked_file_and_only_once(home, capsys, editor, bom, ending):
    text, options = FILES[editor]
    (real := home / "dotfile").write_bytes((bom + text.replace("\n", ending)).encode())
    real.chmod(0o600)
    (link := home / "link").symlink_to(real)
    command = ["setup", editor, "--file", str(link), *options]
    assert main([*command, "--yes"]) == 0
    assert places.program() in capsys.readouterr().out
    written = real.read_bytes().decode()
    assert (link.is_symlink(), real.stat().st_mode & 0o777, written.count("\ufeff")) == (True, 0o600, len(bom))
    assert written.count("\n") == written.count(ending) > text.count("\n")
    lines = iter(written.split(ending))
    assert all(line in lines for line in (bom + text).split("\n"))
    assert main(command) == 0
    assert "nothing was changed" in capsys.readouterr().out
    assert real.read_bytes().decode() == written


@pytest.mark.parametrize(("answer", "agreed"), [("y\n", True), ("n\n", False), ("\n", False), ("", False)])
def test_shows_the_change_and_makes_it_only_on_a_yes(monkeypatch, capsys, answer, agreed):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert main(["setup", "neovim"]) == (0 if agreed else 1)
    assert '+require("foretype").setup(' in capsys.readouterr().out
    assert neovim.default_file().exists() == agreed


@pytest.mark.parametrize(
    ("editor", "content", "complaint"),
    [
        ("helix", b"[[language]\n", "Could not understand"),
        ("helix", b"language = 3\n", "Could not understand"),
        ("helix", b'language-server = { a = { command = "a" } }\n' + LANGUAGES.split("\n\n")[1].encode(), "inline"),
        ("vscode", b'{"a": 1 "b": 2}', "not JSON"),
        ("vscode", b"[]", "not a JSON object"),
        ("emacs", b"; caf\xe9\n", "not UTF-8"),
    ],
)
def test_a_file_that_it_cannot_follow_is_left_alone(home, capsys, editor, content, complaint):
    (path := home / "file").write_bytes(content)
    assert main(["setup", editor, "--yes", "--file", str(path), *FILES[editor][1]]) == 1
    assert complaint in capsys.readouterr().err
    assert path.read_bytes() == content


def test_an_edit_made_while_it_asks_is_not_lost(home):
    change = Change.of(path := home / "init.el", emacs.edit)
    path.write_text(";; New.\n")
    with pytest.raises(SetupError, match="changed meanwhile"):
        change.apply()
    assert path.read_text() == ";; New.\n"


def test_helix_keeps_the_servers_and_their_limits():
    edited = tomllib.loads(helix.edit(LANGUAGES, ["python"]))
    assert edited["language-server"].keys() == {"pyright", "foretype"}
    [python] = edited["language"]
    assert python["language-servers"] == ["pyright", {"name": "ruff", "only-features": ["format"]}, "foretype"]


@pytest.mark.parametrize(
    "servers",
    [
        'language-servers = ["a"«, "foretype"»]',
        'language-servers = [«"foretype"»] # ] none',
        "'language-servers' = [ 'a]',« \"foretype\"» ]",
        'language-servers = [\n\t"a"«,» # last ]«\n\t"foretype",»\n]',
        'language-servers = [\n  { name = "a", only-features = ["format"] },\n  # "b",«\n  "foretype",»\n]',
        'language-servers = [ # none«\n  "foretype",»\n]',
        '«language-servers = ["own", "foretype"]\n»\n[language.auto-pairs]\n"[" = "]"',
    ],
)
def test_helix_keeps_the_order_of_tables_and_each_comment_in_its_place(monkeypatch, servers):
    monkeypatch.setattr(helix, "_default_servers", lambda _: ["own"])
    marked = f"""\
# Go.
[[language]]
name = "go"
language-servers = ["gopls"]
note = '''
[[language]]
name = "python"
'''

# Ours.
[language-server.foretype]
command = "foretype"

# Python.
[[language]]
name = "python" # Mine.
{servers}
"""
    assert helix.edit(re.sub("«[^»]*»", "", marked), ["python"]) == re.sub("[«»]", "", marked)


def test_helix_is_needed_to_learn_a_languages_servers(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SetupError, match="Found no hx"):
        helix.edit("", ["rust"])


@pytest.mark.parametrize(
    ("line", "in_use"),
    [('require("foretype").setup()', True), ('{ "me/foretype" },', True), ('-- require("foretype").setup()', False)],
)
def test_neovim_is_not_set_up_twice(line, in_use):
    (folder := neovim.default_file().parent.parent / "lua/plugins").mkdir(parents=True)
    (folder / "completion.lua").write_text(line)
    assert bool(neovim.edit("")) != in_use


@pytest.mark.parametrize(
    ("existing", "chosen"),
    [([], ".emacs.d/init.el"), (["config/emacs/a"], "config/emacs/init.el"), ([".emacs", ".emacs.d/a"], ".emacs")],
)
def test_emacs_gets_the_file_that_it_reads(home, existing, chosen):
    for name in existing:
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).touch()
    assert emacs.default_file() == home / chosen


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '{\n    "k": ▮\n}\n'),
        ("// note", '// note\n\n{\n    "k": ▮\n}\n'),
        ("{}", '{\n    "k": ▮\n}'),
        ('{\n  "url": "http://a/*", // {\n}', '{\n  "k": ▮,\n  "url": "http://a/*", // {\n}'),
        ('{ // "k": "old"\n}', '{\n    "k": ▮\n // "k": "old"\n}'),
        ('{"[x]": {"k": "a"}, "k" /* c */ : "b",}', '{"[x]": {"k": "a"}, "k" /* c */ : ▮,}'),
        ('{"k": null, "l": ["k", -1.5e3,], "k": "b"}', '{"k": null, "l": ["k", -1.5e3,], "k": ▮}'),
    ],
)
def test_sets_a_key_in_json_with_comments(before, after):
    value = 'C:\\new "folder"'
    assert jsonc.with_string(before, "k", value) == after.replace("▮", json.dumps(value))
