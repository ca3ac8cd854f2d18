"""A `llama-server` built from the same llama.cpp source as our engine, started as llama.vim recommends."""

import asyncio
import socket
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx2

from benchmarks.standins import BUILD


@asynccontextmanager
async def llama_server(model: Path | str, *options: str) -> AsyncIterator[httpx2.AsyncClient]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [BUILD / "llama-server/bin/llama-server", "-m", model, "--host", "127.0.0.1", "--port", str(port)]
    command += ["-b", "1024", "-ub", "1024", "--cache-reuse", "256", "--ctx-size", "4096", "--parallel", "1", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client:
                while not await _is_ready(client):
                    if server.poll() is not None:
                        raise RuntimeError(f"llama-server exited with status {server.returncode}.")
                    await asyncio.sleep(0.1)
                yield client
        finally:
            server.terminate()


async def _is_ready(client: httpx2.AsyncClient) -> bool:
    with suppress(httpx2.TransportError):
        return (await client.get("/health")).is_success
    return False
