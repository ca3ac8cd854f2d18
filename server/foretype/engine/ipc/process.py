"""An engine's process, from outside: where it listens, and how it is started, found and killed."""

import hashlib
import os
import subprocess
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from foretype.engine.catalogue import default_name
from foretype.engine.interface import EngineError, EngineLost
from foretype.engine.ipc import protocol
from foretype.settings import Settings

if TYPE_CHECKING:
    from psutil import Process

# Where and when Foretype was installed: a version's number tells neither the build of llama.cpp nor the commit.
_VERSION = (sys.prefix, protocol.__file__, Path(protocol.__file__).stat().st_mtime_ns)
# -P keeps the working directory, which may be the user's project, off the module path.
_PYTHON = (sys.executable, "-P", "-m")
WORKER = (*_PYTHON, "foretype.engine.worker")
_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # numpy's idle threads would compete with the model's.
    "OPENBLAS_NUM_THREADS": "1",
    # By default a thread spins for milliseconds while it waits for another. When a compiler or a second model
    # has taken that one's core, the spinning slows every token further. This count costs nothing when idle.
    "GOMP_SPINCOUNT": "500",
}
_LOG_BYTES = 1 << 20


def address_of(model: Path) -> Path:
    """The address is short, since a socket's whole path may have only about 100 bytes."""
    return folder() / f"{hashlib.sha256(ascii((_VERSION, model.resolve())).encode()).hexdigest()[:10]}.engine"


def folder() -> Path:
    """platformdirs makes the folder, and checks that nobody else can enter or replace it."""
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
    """The running engines: all, or the one at an address."""
    # Imported here, psutil does not delay the reply to `initialize`.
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


def _each_engine(address: Path, act: Callable[["Process"], None]) -> None:
    import psutil

    for process in engines(address):
        with suppress(psutil.NoSuchProcess):
            act(process)


def launch(address: Path) -> None:
    """Start an engine that belongs to no editor. Return once it listens, or finds that another has the address."""
    command, log = [*WORKER, "--listen", str(address)], log_file()
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        # The shell exits at once, so an editor that kills its server's descendants does not find the engine.
        command, flags = ["/bin/sh", "-c", '"$@" &', "sh", *command], 0
    with log.open("wb" if log.exists() and log.stat().st_size > _LOG_BYTES else "ab") as errors:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
            creationflags=flags,
        )
    assert process.stdout
    with process.stdout as output:
        started = output.readline()
    if sys.platform != "win32":
        process.wait()
    if not started:
        raise EngineLost(f"The engine could not start. {log} may say why.")
    # The holder's socket may have been deleted. A named pipe cannot be.
    if sys.platform != "win32" and started.strip() == b"Taken":
        _each_engine(address, lambda holder: holder.send_signal(protocol.LISTEN_AGAIN))


def model_name(settings: Settings) -> str:
    """The model's name with `auto` decided, so that a client which names the same model finds the same engine."""
    if settings.model != "auto":
        return settings.model
    return default_name(on_gpu=settings.gpu_layers != 0 and _has_gpu())


@cache
def _has_gpu() -> bool:
    probe = [*_PYTHON, "foretype.engine.worker.probe"]
    return subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True).stdout.rstrip().endswith(b"True")
