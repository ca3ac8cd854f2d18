"""Real Emacs with Eglot after `foretype setup emacs`, with the real server and the real model."""

import pytest

from foretype.cli import main
from tests.editors.programs import EMACS
from tests.editors.terminal import until
from tests.samples import AREAS, BLOCK, LINE_REST, LINE_START

LINE = LINE_START + LINE_REST + "\n"
# Compiling Emacs's own libraries in the background would take the model's processor.
QUIET = "(setq native-comp-jit-compilation nil inhibit-startup-screen t)\n"


@pytest.fixture
def complete(home, terminal, config_file):
    """Opens a text, goes to its `▮`, completes there, and gives the saved file."""
    (home / ".emacs.d").mkdir()
    (home / ".emacs.d/early-init.el").write_text(QUIET)
    assert main(["setup", "emacs", "--yes"]) == 0
    path = home / "areas.py"

    def is_ready():
        terminal.press("C-b", "C-f")
        terminal.see_no("Foretype: ")
        terminal.press("M-x", "foretype-status", "Enter")
        terminal.see("Foretype: ")
        return "Ready: " in terminal.screen

    def complete(text, lines=1):
        config_file.write_text(f"threads = 1\nblock_lines = {lines}\n")
        before, after = text.split("▮")
        path.write_bytes((before + after).encode())
        point = len(before) - before.count("\r") + 1
        terminal.run(EMACS, "-nw", path.name, "--eval", f"(goto-char {point})")
        terminal.see("area_of_door")
        terminal.press("M-x", "foretype", "Enter")
        terminal.see("[eglot:")
        until(is_ready, lambda: terminal.screen)
        terminal.press("C-M-i")
        terminal.see("**-")
        terminal.press("C-x", "C-s")
        terminal.see("Wrote")
        return path.read_bytes().decode()

    return complete


def test_completes_a_begun_word_after_other_scripts(complete):
    start = AREAS + '    "δ😀"; size = door.'
    assert complete(start + "wi▮\n") == start + LINE_REST + "\n"


def test_completes_a_block_in_a_file_with_crlf(complete):
    saved = complete(f"{AREAS}    ▮\n".replace("\n", "\r\n"), lines=16)
    assert saved == f"{AREAS}    {BLOCK}\n".replace("\n", "\r\n")


def test_completes_inside_a_closed_bracket(complete):
    assert complete(AREAS + LINE + "    return round(▮)\n") == AREAS + LINE + "    return round(size, 2)\n"
