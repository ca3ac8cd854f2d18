"""Real Helix after `foretype setup helix`, with the real server and the real model."""

import json
import sys
import tomllib
from pathlib import Path

import pytest

from foretype.cli import main
from foretype.install import helix as setup
from tests.editors.programs import HELIX, ROOT
from tests.editors.terminal import until
from tests.samples import AREAS, BLOCK, LINE_REST, LINE_START

LINE = LINE_START + LINE_REST + "\n"
OWN_SERVER = f"""\
[language-server.own]
command = {json.dumps(sys.executable)}
args = [{json.dumps(str(Path(__file__).with_name("scripted_server.py")))}, "widen_frame", "wipe_clean"]

[[language]]
name = "python"
language-servers = ["own"]
"""


class Helix:
    def __init__(self, terminal, path):
        self.see, self.see_no, self.press = terminal.see, terminal.see_no, terminal.press
        self._terminal, self._path = terminal, path

    def edit(self, content):
        self._path.write_bytes(content.encode())
        self._terminal.run(HELIX, self._path.name)
        self.see("area_of_door")
        until(lambda: "Ready: " in self.status(), lambda: self._terminal.screen)

    def status(self):
        self.press(":lsp-workspace-command foretype.status")
        self.see(":lsp-workspace-command foretype.status")
        self.press("Enter")
        self.see_no(":lsp-workspace-command")
        return self._terminal.screen

    def saved(self):
        self.press("Escape")
        self.see(" NOR ")
        self.press(":w", "Enter")
        self.see("written")
        return self._path.read_bytes().decode()


@pytest.fixture
def helix(home, terminal, config_file):
    (languages := setup.default_file()).parent.mkdir()
    languages.write_text(OWN_SERVER)
    assert main(["setup", "helix", "--yes", "--language", "python"]) == 0
    config_file.write_text("threads = 1\nblock_lines = 1\n")
    return Helix(terminal, home / "areas.py")


def test_a_line_comes_first_beside_the_own_server_and_lasts_while_its_word_is_typed(helix):
    start = AREAS + '    "δ😀"; size = door'
    helix.edit(start + "\n")
    helix.press("geA", ".")
    helix.see(LINE_REST)
    helix.see("wipe_clean")
    helix.press("wid")
    helix.see_no("wipe_clean")
    helix.see("widen_frame")
    helix.press("t", "Tab", "Enter")
    assert helix.saved() == f"{start}.{LINE_REST}\n"


def test_a_line_leaves_the_menu_when_another_word_is_typed(helix):
    helix.edit(AREAS + "    size = door\n")
    helix.press("geA", ".")
    helix.see(LINE_REST)
    helix.press("wip")
    helix.see_no(LINE_REST)
    helix.press("Tab", "Enter")
    assert helix.saved() == AREAS + LINE_START + "wipe_clean\n"


def test_previews_and_accepts_a_block_in_a_file_with_crlf(helix, config_file):
    config_file.write_text("threads = 1\n")
    helix.edit(AREAS.replace("\n", "\r\n"))
    helix.press("geo", "C-x")
    helix.see("door.height …")
    helix.press("Tab")
    helix.see("Foretype")
    helix.press("Enter")
    assert helix.saved() == f"{AREAS}    {BLOCK}\n".replace("\n", "\r\n")


def test_accepts_inside_a_bracket_that_helix_closed(helix):
    helix.edit(AREAS + LINE + "    return round\n")
    helix.press("geA", "(")
    helix.see(" size, 2 ")
    helix.press("Tab", "Enter")
    assert helix.saved() == AREAS + LINE + "    return round(size, 2)\n"


def test_setup_keeps_the_servers_that_helix_has_by_default(home):
    assert main(["setup", "helix", "--yes"]) == 0
    written = tomllib.loads(setup.default_file().read_text())
    [python] = tomllib.loads((ROOT / "clients/helix/languages.toml").read_text())["language"]
    assert python in written["language"]
    assert [language["name"] for language in written["language"]] == setup.LANGUAGES
    assert all(len(language["language-servers"]) > 1 for language in written["language"])


def test_setup_adds_the_default_servers_to_an_entry_without_any(home):
    text = '[[language]]\nname = "rust" # mine\n\n[language.indent]\ntab-width = 2\nunit = "  "\n'
    [rust] = tomllib.loads(edited := setup.edit(text, ["rust"]))["language"]
    assert rust["language-servers"] == ["rust-analyzer", "foretype"]
    assert rust["indent"] == {"tab-width": 2, "unit": "  "}
    assert "# mine" in edited


def test_setup_names_a_language_that_helix_does_not_know(home, capsys):
    assert main(["setup", "helix", "--yes", "--language", "pyhton"]) == 1
    assert "does not know the language pyhton" in capsys.readouterr().err
    assert not setup.default_file().exists()
