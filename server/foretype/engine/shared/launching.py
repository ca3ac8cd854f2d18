"""Starts an engine that belongs to no editor."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from foretype.engine.catalogue import default_name
from foretype.engine.interface import EngineLost
from foretype.engine.shared.address import ask_to_listen, log_file
from foretype.settings import Settings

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


def launch(address: Path) -> None:
    """Return once it listens, or has found that another holds the address."""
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
    if started.strip() == b"Taken":
        ask_to_listen(address)


def model_name(settings: Settings) -> str:
    """With `auto` decided, so that a client which names the same model finds the same engine."""
    if settings.model != "auto":
        return settings.model
    return default_name(on_gpu=settings.gpu_layers != 0 and _has_gpu())


@cache
def _has_gpu() -> bool:
    probe = [*_PYTHON, "foretype.engine.worker.probe"]
    return subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True).stdout.rstrip().endswith(b"True")
