"""Neovim 0.12's own inline completion, with the real server and the real model."""

import pytest

from tests.editors.neovim import Neovim
from tests.editors.programs import ROOT
from tests.editors.terminal import until
from tests.samples import AREAS, BLOCK, LINE_REST, LINE_START

# Both as in docs/editors/neovim.md.
SHIPPED = f"""
vim.opt.runtimepath:append([[{ROOT / "clients/neovim"}]])
vim.lsp.enable("foretype")
vim.keymap.set("i", "<Tab>", function()
  return require("foretype").accept() and "" or "<Tab>"
end, {{ expr = true }})
"""
BARE = """
vim.lsp.config("foretype", { cmd = { "foretype", "serve" }, root_markers = { ".git" } })
vim.lsp.enable("foretype")
vim.lsp.inline_completion.enable()
vim.keymap.set("i", "<Tab>", function()
  return vim.lsp.inline_completion.get() and "" or "<Tab>"
end, { expr = true })
"""
WAIT_FOR_MODEL = """
local params = { textDocument = { uri = "untitled:wait" }, position = { line = 0, character = 0 } }
params.context = { triggerKind = 1 }
vim.lsp.get_clients()[1]:request_sync("textDocument/inlineCompletion", params, 60000)
"""


def neovim_with(init):
    return Neovim("0.12", init, namespace="nvim.lsp.inline_completion")


@pytest.mark.parametrize("init", [SHIPPED, BARE], ids=["shipped", "bare"])
def test_accepts_a_block_in_a_file_with_crlf_and_other_scripts(home, init):
    start = "# naïve δ😀\n" + AREAS
    with neovim_with(init) as neovim:
        neovim.edit(home / "areas.py", start.replace("\n", "\r\n"))
        neovim.lua(WAIT_FOR_MODEL)
        neovim.type("Go", BLOCK)
        neovim.press("<Tab>", f"{start}    {BLOCK}\n")
        assert neovim.saved(home / "areas.py") == f"{start}    {BLOCK}\n".replace("\n", "\r\n")


def test_accepting_right_after_one_more_key_doubles_and_erases_nothing(home):
    with neovim_with(f'vim.lsp.config("foretype", {{ settings = {{ block_lines = 1 }} }}) {SHIPPED}') as neovim:
        neovim.nvim.current.buffer[:] = AREAS.splitlines()
        neovim.command("set filetype=python")
        neovim.wait_for_server()
        neovim.lua(WAIT_FOR_MODEL)
        neovim.type("Gosize = door.", LINE_REST)
        neovim.press("w<Tab>", AREAS + LINE_START + LINE_REST + "\n")
        neovim.type("<Esc>ccsize = door.", LINE_REST)
        neovim.nvim.input("x<Tab>")
        # The edit is scheduled, so it would come before this does.
        neovim.lua("vim.schedule(function() vim.g.settled = true end)")
        until(lambda: neovim.nvim.vars.get("settled"))
        assert neovim.text == AREAS + LINE_START + "x\n"
