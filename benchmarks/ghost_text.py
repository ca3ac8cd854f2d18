"""What Neovim and the plugin add to the server's wait: from a key to its ghost text on screen, less that wait.

python -m benchmarks.ghost_text [--nvim PATH]
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pynvim

from foretype.evaluation.scores import table

ROOT = Path(__file__).parent.parent
GHOST_COLOUR = 0x123456
FUNCTION = "def area_of_{0}({0}):\n    size = {0}.width * {0}.height\n    return round(size, 2)\n\n\n"
WRITTEN = "".join(map(FUNCTION.format, ("room", "wall", "roof", "floor", "shelf", "table")))
TYPED = "".join(map(FUNCTION.format, ("door", "window", "garden")))
INIT = """
local root, program, colour = ...
vim.opt.runtimepath:append(root)
vim.o.termguicolors = true
vim.cmd("filetype indent off | set noautoindent")
vim.api.nvim_set_hl(0, "ForetypeGhost", { fg = colour })
-- Later lines would come in a second reply to the same key.
require("foretype").setup({ cmd = { program, "serve" }, settings = { model = "tiny", block_lines = 1 } })
-- By then the reply has been drawn, and the status that follows it has come.
vim.api.nvim_create_autocmd("LspRequest", { callback = function(event)
  if event.data.request.type == "complete" then
    vim.defer_fn(function() vim.rpcnotify(1, "settled", require("foretype.status").now.lastWaitMs) end, 50)
  end
end })
"""


class Screen:
    """A user interface that only watches for ghost text."""

    def __init__(self, nvim: pynvim.Nvim) -> None:
        self._nvim, self._ghost_ids = nvim, set()
        nvim.ui_attach(120, 50, rgb=True, ext_linegrid=True)

    def press(self, key: str) -> tuple[float | None, float]:
        """The milliseconds until ghost text was on screen, if any came, and those that the server took."""
        pressed, drawn, shown = time.perf_counter(), False, None
        self._nvim.api.input(key, async_=True)
        while (message := self._nvim.next_message()).name != "settled":
            for name, *calls in message.args:
                drawn |= self._draws_ghost_text(name, calls)
                if name == "flush" and drawn and shown is None:
                    shown = (time.perf_counter() - pressed) * 1000
        return shown, message.args[0]

    def _draws_ghost_text(self, event: str, calls: list) -> bool:
        if event == "hl_attr_define":
            self._ghost_ids |= {id for id, looks, *_ in calls if looks.get("foreground") == GHOST_COLOUR}
        return event == "grid_line" and any(cell[1:] and cell[1] in self._ghost_ids for c in calls for cell in c[3])


def measure(nvim: pynvim.Nvim, file: Path) -> Iterator[tuple[float, float]]:
    screen = Screen(nvim)
    nvim.exec_lua(INIT, str(ROOT), str(Path(sys.executable).with_name("foretype")), GHOST_COLOUR)
    file.write_text(WRITTEN)
    nvim.command(f"edit {nvim.funcs.fnameescape(str(file))}")
    while (status := nvim.exec_lua("return require('foretype.status').now"))["state"] != "ready":
        if status["state"] == "error":
            sys.exit(status["message"])
        time.sleep(0.1)
    screen.press("Go")
    for key in TYPED:
        # Typing through needs no reply, so each key's suggestion is made to come from the server.
        nvim.exec_lua("require('foretype').dismiss()")
        time.sleep(0.05)
        shown, wait = screen.press(key)
        if shown is not None:
            yield shown, wait


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nvim", default=str(ROOT / "build/nvim/bin/nvim"), help="from `make test-editors` by default")
    nvim = pynvim.attach("child", argv=[parser.parse_args().nvim, "--embed", "--clean", "-n"])
    with tempfile.TemporaryDirectory() as folder:
        try:
            shown, waits = np.array(list(measure(nvim, Path(folder, "areas.py")))).T
        finally:
            with suppress(EOFError):
                nvim.quit()
            nvim.close()
    figures = {"Key to ghost text": shown, "The server's wait": waits, "The difference": shown - waits}
    rows = [[name, *(f"{ms:.1f} ms" for ms in np.percentile(each, [50, 95, 100]))] for name, each in figures.items()]
    print(table([[f"{len(shown)} keys with a suggestion", "Median", "p95", "Most"], *rows]))


if __name__ == "__main__":
    main()
