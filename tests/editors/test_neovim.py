"""Real Neovim with its built-in inline completion, the real server, and the real model."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import pynvim
import pytest

from tests.samples import AREAS, BLOCK, LINE_REST, LINE_START

ROOT = Path(__file__).parent.parent.parent
# As in docs/editors.md.
INIT = """
vim.opt.runtimepath:append(...)
vim.lsp.config("foretype", { settings = { foretype = { model = "tiny" } } })
vim.lsp.enable("foretype")
vim.keymap.set("i", "<Tab>", function()
  return require("foretype").accept() and "" or "<Tab>"
end, { expr = true })
"""


class Neovim:
    def __init__(self, nvim, folder):
        self.nvim, self.path = nvim, folder / "areas.py"

    def edit(self, content):
        self.path.write_bytes(content.encode())
        self.nvim.command(f"edit {self.path}")
        self.wait_for_model()

    def wait_for_model(self):
        until(lambda: self.nvim.exec_lua("return #vim.lsp.get_clients({ bufnr = 0 })"))
        self.nvim.exec_lua("""
            local params = { textDocument = { uri = "untitled:wait" }, position = { line = 0, character = 0 } }
            params.context = { triggerKind = 1 }
            vim.lsp.get_clients()[1]:request_sync("textDocument/inlineCompletion", params, 60000)
        """)

    def ghost_text(self):
        namespace = self.nvim.api.create_namespace("nvim.lsp.inline_completion")
        for *_, mark in self.nvim.api.buf_get_extmarks(0, namespace, 0, -1, {"details": True}):
            return "\n".join(
                "".join(text for text, _ in line) for line in [mark["virt_text"], *mark.get("virt_lines", [])]
            )
        return ""

    def type(self, keys, ghost_text):
        self.nvim.input(keys)
        until(lambda: self.ghost_text() == ghost_text)

    def accept(self, keys_before=""):
        self.nvim.input(keys_before + "<Tab>")
        # The edit is scheduled, so it follows the keys.
        time.sleep(0.1)
        self.nvim.command(f"write! {self.path}")
        return self.path.read_bytes().decode()


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def neovim(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)
    nvim = pynvim.attach("child", argv=[str(ROOT / "build/nvim/bin/nvim"), "--embed", "--headless", "--clean", "-n"])
    assert nvim.funcs.has("nvim-0.12")
    nvim.exec_lua(INIT, str(ROOT / "clients/neovim"))
    yield Neovim(nvim, tmp_path)
    with suppress(EOFError):
        nvim.quit()
    nvim.close()


def test_accepts_a_line(neovim):
    neovim.edit(AREAS)
    neovim.type("Gosize = door.", LINE_REST)
    assert neovim.accept() == AREAS + LINE_START + LINE_REST + "\n"


def test_accepts_a_block_in_a_file_with_crlf_and_other_scripts(neovim):
    start = "# naïve δ😀\n" + AREAS
    neovim.edit(start.replace("\n", "\r\n"))
    neovim.type("Go", BLOCK)
    assert neovim.accept() == f"{start}    {BLOCK}\n".replace("\n", "\r\n")


def test_accepts_inside_a_closed_bracket(neovim):
    start = AREAS + LINE_START + LINE_REST + "\n"
    neovim.edit(start)
    neovim.type("Goreturn round()<Left>", "size, 2")
    assert neovim.accept() == start + "    return round(size, 2)\n"


@pytest.mark.parametrize(("key", "result"), [("w", LINE_REST), ("x", "x")])
def test_accepting_right_after_one_more_key_doubles_and_erases_nothing(neovim, key, result):
    neovim.edit(AREAS)
    neovim.type("Gosize = door.", LINE_REST)
    assert neovim.accept(key) == AREAS + LINE_START + result + "\n"


def test_works_in_a_buffer_with_no_name(neovim):
    neovim.nvim.current.buffer[:] = AREAS.splitlines()
    neovim.nvim.command("set filetype=python")
    neovim.wait_for_model()
    neovim.type("Gosize = door.", LINE_REST)
    assert neovim.accept() == AREAS + LINE_START + LINE_REST + "\n"
