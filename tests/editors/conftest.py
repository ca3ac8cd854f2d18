import os
import sys
from pathlib import Path

import pytest

from tests.editors.programs import HELIX
from tests.editors.terminal import Terminal


@pytest.fixture
def home(tiny, tmp_path, monkeypatch, config_file):
    """An empty home folder, with `foretype` and `hx` on PATH, and `tiny` as the model."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv(
        "PATH", os.pathsep.join([str(Path(sys.executable).parent), str(HELIX.parent), os.environ["PATH"]])
    )
    for name in ("XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "NVIM_APPNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("FORETYPE_MODEL", tiny)
    config_file.write_text("threads = 1\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def terminal(home):
    with Terminal() as terminal:
        yield terminal
