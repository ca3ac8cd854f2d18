"""Emacs gets `M-x foretype`, which starts Eglot on the server. Eglot's own list of servers stays as it is."""

import re
from pathlib import Path

from foretype.install import places
from foretype.install.change import appended

NEXT_STEP = "Restart Emacs, open a file and run M-x foretype. C-M-i then completes."


def default_file() -> Path:
    """The first init file that exists, in Emacs's order. A new `~/.emacs.d` would hide the XDG folder."""
    home, xdg = Path.home(), places.config_home("XDG_CONFIG_HOME") / "emacs"
    folder = xdg if xdg.is_dir() and not (home / ".emacs.d").exists() else home / ".emacs.d"
    return next((path for path in (home / ".emacs.el", home / ".emacs") if path.exists()), folder / "init.el")


def edit(text: str) -> str:
    if re.search(r"^[^;\n]*'foretype\b", text, re.MULTILINE):
        return text
    library = _string(str(places.client("emacs") / "foretype.el"))
    return appended(
        text,
        f"(autoload 'foretype {library} nil t)\n(setq foretype-program {_string(places.program())})\n",
    )


def _string(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
