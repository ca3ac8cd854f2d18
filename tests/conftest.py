import asyncio
import tempfile

import platformdirs
import pytest
from hypothesis import settings

from benchmarks import standins
from foretype.engine.ipc.process import engines
from foretype.engine.opening import open_engine
from foretype.settings import Settings

MODELS = platformdirs.user_cache_path("foretype", appauthor=False) / "models"

pytest.register_assert_rewrite("tests.scripted")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def config_file(tmp_path, monkeypatch):
    """Keeps the developer's own settings out of the tests."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for variable in ("FORETYPE_MODEL", "FORETYPE_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    path = tmp_path / "config/foretype/config.toml"
    path.parent.mkdir(parents=True)
    return path


@pytest.fixture(autouse=True, scope="session")
def runtime_folder():
    """The tests share engines with each other, and not with the developer's editors."""
    # pytest's own folders are too deep for a socket.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_RUNTIME_DIR", folder)
        yield


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """The tests use the developer's models, but neither read their calibrations nor change them."""
    (folder := tmp_path_factory.mktemp("cache") / "foretype").mkdir()
    MODELS.mkdir(parents=True, exist_ok=True)
    (folder / "models").symlink_to(MODELS)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder.parent))
    return folder


@pytest.fixture
def alone(monkeypatch):
    """No engine is running, and those that the test starts are its own."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield
        for engine in engines():
            engine.kill()


@pytest.fixture(scope="session")
def tiny(runtime_folder):
    async def pull():
        async with open_engine(Settings(model="tiny")) as engine:
            return engine.describe().path

    return asyncio.run(pull())


@pytest.fixture(scope="session")
def tiny_infill(tiny):
    return str(standins.with_infill(tiny))
