"""Neovim gets a file of its own under `plugin/`, which it runs after `init.lua` or `init.vim` alike."""

import json
import os
import re
from pathlib import Path

from foretype.install import places
from foretype.install.change import appended

NEXT_STEP = "Restart Neovim, and type: Tab accepts the ghost text. See :help foretype."
# A sign of Foretype outside a comment: a call of the plugin, a plugin manager's entry, or the server's name.
_IN_USE = re.compile(rb"""^(?!\s*(--|"\s)).*['"/]foretype['"]""", re.MULTILINE)


def default_file() -> Path:
    return places.config_home("LOCALAPPDATA") / (os.environ.get("NVIM_APPNAME") or "nvim") / "plugin/foretype.lua"


def edit(text: str) -> str:
    """Nothing is added if the user sets Foretype up: a second `setup` would undo the options of the first."""
    scripts = (path for path in default_file().parent.parent.rglob("*") if path.suffix in (".lua", ".vim"))
    if _IN_USE.search(text.encode()) or any(_IN_USE.search(path.read_bytes()) for path in scripts if path.is_file()):
        return text
    folder = str(places.client("neovim")).replace(",", r"\,")
    return appended(
        text,
        f"vim.opt.runtimepath:append({_string(folder)})\n"
        f'require("foretype").setup({{ cmd = {{ {_string(places.program())}, "serve" }} }})\n',
    )


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
