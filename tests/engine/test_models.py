"""Finding, downloading and loading models, with a hub of our own on this machine."""

import asyncio
import errno
import os
import shutil
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from benchmarks import standins
from foretype.engine import download, hardware
from foretype.engine.catalogue import CATALOGUE
from foretype.engine.interface import EngineError, EngineLost, EngineResting, Speed
from foretype.engine.ipc import process
from foretype.engine.ipc.process import engines
from foretype.engine.ipc.protocol import Load
from foretype.engine.opening import open_engine
from foretype.engine.worker import loading, model
from foretype.settings import Settings
from tests.waiting import until


async def load(name, progress=None):
    async with open_engine(Settings(model=str(name)), [].append if progress is None else progress.append) as engine:
        return engine.describe()


@pytest.fixture
def hub(tmp_path, monkeypatch, alone):
    content = standins.mamba().read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            self.send_response(server.status)
            headers = {"X-Repo-Commit": "0" * 40, "ETag": '"abc"', "Content-Length": len(content)}
            for name, value in headers.items() if server.status == 200 else ():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content[: len(content) // 2])
            server.halfway()
            self.wfile.write(content[len(content) // 2 :])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.halfway = [], 200, lambda: None
        server.handle_error = lambda *_: None
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


async def test_a_model_is_downloaded_with_progress_and_then_needs_no_network(hub):
    progress, abandoned = [], CATALOGUE["0.5b"].folder / ".cache/earlier.incomplete"
    abandoned.parent.mkdir(parents=True)
    abandoned.touch()
    await load("0.5b", progress)
    assert not abandoned.exists()
    assert set(hub.requests) == {"/ggml-org/Qwen2.5-Coder-0.5B-Q8_0-GGUF/resolve/main/qwen2.5-coder-0.5b-q8_0.gguf"}
    assert standins.mamba().stat().st_size in {step.total for step in progress}
    hub.requests.clear()
    await until(lambda: not engines())
    await load("0.5b")
    assert hub.requests == []


async def test_a_model_that_is_deleted_while_in_use_is_downloaded_again(hub):
    async with open_engine(Settings(model="0.5b")) as editor:
        CATALOGUE["0.5b"].path.unlink()
        assert Path((await load("0.5b")).path).read_bytes() == standins.mamba().read_bytes()
        assert isinstance(await editor.failure(), EngineResting)


@pytest.mark.parametrize("noticed_by", ["a newcomer", "a key"])
async def test_a_model_that_is_replaced_while_in_use_is_loaded(tiny, tmp_path, alone, noticed_by):
    path = Path(shutil.copy(standins.qwen("toy"), tmp_path / "model.gguf"))
    async with open_engine(Settings(model=str(path))) as editor:
        Path(shutil.copy(tiny, tmp_path / "new.gguf")).replace(path)
        if noticed_by == "a key":
            with suppress(EngineResting):
                await editor.generate(("a",), 1)
            assert isinstance(await asyncio.wait_for(editor.failure(), 30), EngineResting)
        assert (await load(path)).vocabulary.pre_tokenizer == "smollm"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("~nosuchuser/m.gguf", "home directory"),
        ("m\0.gguf", "null"),
        ("~a\0/m.gguf", "null"),
        ("m" * 5000, "too long"),
        ("loop.gguf", "symbolic links"),
        ("caf\udce9.gguf", "utf-8"),
    ],
    ids=["user", "NUL", "NUL in user", "long", "loop", "Latin-1"],
)
async def test_a_name_that_cannot_be_opened_names_the_cause(name, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loop.gguf").symlink_to("loop.gguf")
    Path("caf\udce9.gguf").touch()
    with pytest.raises(EngineError, match=rf"Could not open the model .*{cause}.*\. Use one of auto") as raised:
        await load(name)
    assert str(raised.value).isprintable()
    assert len(str(raised.value)) < 500


@pytest.mark.parametrize("name", ["0.5b", "owner/repo/a.gguf"])
@pytest.mark.parametrize("block", [Path.touch, lambda path: path.symlink_to(path)], ids=["file", "loop"])
async def test_a_cache_folder_that_cannot_be_read_is_named(hub, tmp_path, name, block):
    block(tmp_path / "cache")
    with pytest.raises(EngineError, match=rf"Could not open {tmp_path}/cache/.*Make the cache folder readable"):
        await load(name)
    assert hub.requests == []


async def test_auto_is_the_same_engine_as_the_model_that_it_stands_for(hub):
    async with open_engine(Settings(gpu_layers=0)), open_engine(Settings(model="0.5b", gpu_layers=0)):
        assert len(engines()) == 1


async def test_an_interrupted_download_leaves_no_model_and_is_made_again(hub):
    hub.halfway = lambda: [engine.kill() for engine in engines()]
    with pytest.raises(EngineLost):
        await load("0.5b")
    assert not CATALOGUE["0.5b"].path.exists()
    hub.halfway = lambda: None
    assert Path((await load("0.5b")).path).read_bytes() == standins.mamba().read_bytes()


async def test_a_full_disk_is_named_and_leaves_no_model(hub, monkeypatch):
    monkeypatch.setattr(process, "WORKER", ("/bin/sh", "-c", 'ulimit -f 100; exec "$@"', "sh", *process.WORKER))
    with pytest.raises(EngineError, match=r"Could not download .*File too large"):
        await load("0.5b")
    assert not list(CATALOGUE["0.5b"].folder.rglob("*.gguf"))


def test_a_conversion_that_fails_leaves_no_model(hub, monkeypatch):
    def fill_the_disk(folder, target):
        target.write_bytes(b"GGUF")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(download, "_fetch", lambda model, file, _: model.folder / file)
    monkeypatch.setattr(download, "convert", fill_the_disk)
    with pytest.raises(EngineError, match="No space left"):
        download.download(CATALOGUE["tiny"], lambda _: None)
    assert [path.name for path in CATALOGUE["tiny"].folder.iterdir() if path.suffix != ".lock"] == []


@pytest.mark.parametrize(
    ("status", "cause"), [(403, r"refused the request \(403\)"), (404, r"has no such file \(404\)")]
)
async def test_a_failed_download_names_the_cause_and_the_next_step(hub, status, cause):
    hub.status = status
    with pytest.raises(EngineError, match=rf"Could not download a.gguf: .*{cause}.\n.*set model"):
        await load("owner/repo/a.gguf")


async def test_a_hub_that_is_down_is_named(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(EngineError, match=r"the connection to 127.0.0.1:\d+ failed"):
        await load("0.5b")


@pytest.mark.parametrize(("length", "cause"), [(0, "magic"), (3_000_000, "corrupted or incomplete")])
async def test_a_damaged_file_names_the_cause_and_the_next_step(tiny, tmp_path, length, cause):
    (damaged := tmp_path / "cut.gguf").write_bytes(Path(tiny).read_bytes()[:length])
    with pytest.raises(EngineError, match=rf"Could not load .*cut.gguf: .*{cause}.*\n.*download it again"):
        await load(damaged)


def test_the_default_model_follows_the_device(monkeypatch):
    assert process.model_name(Settings()) == ("1.5b" if loading.llama.llama_supports_gpu_offload() else "0.5b")
    monkeypatch.setattr(process, "_has_gpu", lambda: True)
    assert [process.model_name(Settings(gpu_layers=layers)) for layers in (0, -1)] == ["0.5b", "1.5b"]


def test_fewer_layers_go_to_a_gpu_that_cannot_hold_them_all(tiny, monkeypatch):
    open_file = loading._open_file

    def open_with_room_for_twenty(path, n_gpu_layers=0, **options):
        return open_file(path, n_gpu_layers=0, **options) if 0 <= n_gpu_layers <= 20 else None

    monkeypatch.setattr(loading.llama, "llama_supports_gpu_offload", lambda: True)
    monkeypatch.setattr(loading, "_open_file", open_with_room_for_twenty)
    description = model.Model(Load.of(Settings(model=tiny)), lambda _: None).description
    assert description.device == "GPU (16 of 30 layers)"
    assert "does not fit" in description.notices[0]


@pytest.fixture
def programs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(hardware, "_DEVICES", tmp_path)

    def install(name, output=""):
        (tmp_path / name).write_text(f"#!{sys.executable}\nprint({output!r})")
        (tmp_path / name).chmod(0o755)

    return install


@pytest.mark.parametrize("gpu_layers", [-1, 0])
def test_a_gpu_that_goes_unused_is_reported_with_the_fix(tiny, programs, monkeypatch, gpu_layers):
    programs("nvidia-smi", "GPU 0: Example")
    monkeypatch.setattr(loading.llama, "llama_supports_gpu_offload", lambda: False)
    notices = model.Model(Load.of(Settings(model=tiny, gpu_layers=gpu_layers)), lambda _: None).description.notices
    assert sum("make install BACKEND=cuda" in notice for notice in notices) == bool(gpu_layers)


def test_the_build_follows_the_gpu_and_its_toolkit(programs, tmp_path):
    assert hardware.backend_to_build() is hardware.CPU
    (tmp_path / "card0/device").mkdir(parents=True)
    (tmp_path / "card0/device/vendor").write_text("0x1002\n")
    assert hardware.backend_to_build() is hardware.CPU
    programs("glslc")
    assert hardware.backend_to_build() is hardware.VULKAN
    programs("nvidia-smi", "GPU 0: Example")
    programs("nvcc")
    assert hardware.backend_to_build() is hardware.CUDA


def test_a_slow_model_is_reported_with_a_smaller_one(tmp_path):
    with (path := tmp_path / "big.gguf").open("wb") as file:
        file.truncate(8_100_000_000)
    [notice] = model._speed_notices(path, Speed(prefill=30, decode=3))
    assert notice.endswith("Set model to 0.5b.")
    assert not list(model._speed_notices(path, Speed(prefill=300, decode=30)))
