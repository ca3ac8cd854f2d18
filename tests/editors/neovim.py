"""A real Neovim to type into."""

import sys
from contextlib import suppress
from pathlib import Path

import pynvim

from tests.editors.programs import NEOVIM, ROOT
from tests.editors.terminal import until

PLUGIN = ROOT / "clients/neovim"
INIT = f"""
vim.opt.runtimepath:append([[{PLUGIN}]])
function setup(options)
  local cmd = {{ [[{sys.executable}]], [[{Path(__file__).with_name("scripted_server.py")}]] }}
  require("foretype").setup(vim.tbl_extend("keep", options, {{ cmd = cmd }}))
end
function call(method, params)
  local reply
  require("foretype.server").request(method, params, function(result) reply = {{ result }} end)
  vim.wait(60000, function() return reply ~= nil end, 1)
  return reply[1]
end
"""


class Neovim:
    """`namespace` is the one that the ghost text is drawn in."""

    def __init__(self, version, init, namespace="foretype"):
        self._command, self._init = [str(NEOVIM[version]), "--embed", "--headless", "--clean", "-n"], init
        self._version, self._namespace = version, namespace

    def __enter__(self):
        self.nvim = pynvim.attach("child", argv=self._command)
        self.lua, self.command = self.nvim.exec_lua, self.nvim.command
        assert self.lua("return vim.version().minor") == int(self._version.partition(".")[2])
        # A long message would wait for a key.
        self.lua("told = {}; vim.notify = function(text) table.insert(told, text) end")
        self.lua(self._init)
        return self

    def __exit__(self, *_):
        errors = self.nvim.vvars["errmsg"]
        with suppress(EOFError):
            self.nvim.quit()
        self.nvim.close()
        assert not errors

    @property
    def text(self):
        return "\n".join(self.nvim.current.buffer[:]) + "\n"

    @property
    def ghost_text(self):
        namespace = self.nvim.api.create_namespace(self._namespace)
        for *_, mark in self.nvim.api.buf_get_extmarks(0, namespace, 0, -1, {"details": True}):
            if mark["virt_text_pos"] != "right_align":
                lines = [mark["virt_text"], *mark.get("virt_lines", [])]
                return "\n".join("".join(chunk[0] for chunk in line) for line in lines)
        return ""

    def edit(self, path, content):
        path.write_bytes(content.encode())
        self.command(f"edit {self.nvim.funcs.fnameescape(str(path))}")
        self.wait_for_server()

    def wait_for_server(self):
        until(lambda: self.lua("return #vim.lsp.get_clients({ bufnr = 0 })"))

    def type(self, keys, ghost_text):
        self.nvim.input(keys)
        until(lambda: self.ghost_text == ghost_text, lambda: (self.ghost_text, self.text, self.lua("return told")))

    def press(self, keys, text):
        self.nvim.input(keys)
        until(lambda: self.text == text, lambda: self.text)

    def saved(self, path):
        self.command(f"write! {self.nvim.funcs.fnameescape(str(path))}")
        return path.read_bytes().decode()

    def told(self, command=""):
        """The last message after that command."""
        self.command(command)
        return self.lua("return told[#told] or ''")

    def close_all(self):
        self.nvim.input("<Esc>")
        self.command("silent %bwipeout!")


class Scripted(Neovim):
    """With `INIT`, the plugin talks to `scripted_server.py`."""

    def start(self, text, **options):
        self.lua("setup(...)", options)
        self.edit(Path("example.py").absolute(), text)

    def wait_for_server(self):
        until(lambda: self.lua("return require('foretype.buffers').is_open()"))

    def wait_for_suggestion(self):
        until(lambda: self.lua("return require('foretype').is_visible()"))

    def script(self, **script):
        self.lua("call('test/script', ...)", script)

    def heard(self, method):
        return [rest[0] for name, *rest in self.lua("return call('test/heard')") if name.endswith(f"/{method}")]
