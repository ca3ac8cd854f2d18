"""Where this install's parts are, and where editors keep their settings."""

import os
import shutil
import sysconfig
from pathlib import Path

from foretype.install import SetupError

_PACKAGE = Path(__file__).parent.parent


def program() -> str:
    """The program's full path, since an editor that is started from the desktop has another PATH."""
    found = shutil.which("foretype", path=sysconfig.get_path("scripts")) or shutil.which("foretype")
    if not found:
        raise SetupError("Found no foretype program. Run `make install` in Foretype's checkout.")
    return str(Path(found).absolute())


def client(editor: str) -> Path:
    """A wheel has the editors' files in the package, and a checkout has them at its top."""
    for folder in (_PACKAGE, _PACKAGE.parent.parent):
        if (path := folder / "clients" / editor).is_dir():
            return path
    raise SetupError(f"This install has no files for {editor}. Run `make install` in Foretype's checkout.")


def config_home(on_windows: str) -> Path:
    """Terminal editors follow XDG on macOS too. `on_windows` names the variable that they follow there."""
    return Path(os.environ.get(on_windows if os.name == "nt" else "XDG_CONFIG_HOME") or Path.home() / ".config")
