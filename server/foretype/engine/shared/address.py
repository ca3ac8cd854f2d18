"""Where an engine listens, and which process that is."""

import hashlib
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from foretype.engine.interface import EngineError
from foretype.engine.shared import channel, messages

if TYPE_CHECKING:
    from psutil import Process

# Where and when it was installed: a version's number tells neither the build of llama.cpp nor the commit.
_VERSION = (sys.prefix, messages.__file__, Path(messages.__file__).stat().st_mtime_ns)


def address_of(model: Path) -> Path:
    """Short, since a socket's whole path may have only about 100 bytes."""
    return folder() / f"{hashlib.sha256(ascii((_VERSION, model.resolve())).encode()).hexdigest()[:10]}.engine"


def folder() -> Path:
    """platformdirs makes it, and checks that nobody else can enter or replace it."""
    try:
        with warnings.catch_warnings(action="ignore", category=platformdirs.RuntimeDirWarning):
            return platformdirs.user_runtime_path("foretype", appauthor=False, ensure_exists=True)
    except OSError as error:
        raise EngineError(
            f"Found no private folder for the engine: {error}. Set XDG_RUNTIME_DIR to one that only you can open."
        ) from error


def log_file() -> Path:
    return folder() / "engine.log"


def engines(address: Path | None = None) -> list["Process"]:
    """The running ones: all, or the one at an address."""
    # Imported here, it does not delay the reply to `initialize`.
    import psutil

    pattern, found = address.name if address else "*.engine", []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            *_, flag, last = "", "", *process.cmdline()
            if flag == "--listen" and Path(last).parent == folder() and Path(last).match(pattern):
                found.append(process)
    return found


def kill(address: Path) -> None:
    _each_engine(address, lambda process: process.kill())


def ask_to_listen(address: Path) -> None:
    # A named pipe cannot be deleted.
    if sys.platform != "win32":
        _each_engine(address, lambda process: process.send_signal(channel.LISTEN_AGAIN))


def _each_engine(address: Path, act: Callable[["Process"], None]) -> None:
    import psutil

    for process in engines(address):
        with suppress(psutil.NoSuchProcess):
            act(process)
