"""Messages between processes of one user: MessagePack behind its length, on a Unix socket or a named pipe."""

import asyncio
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from msgspec import Struct, msgpack

_HEADER_BYTES = 4
Incoming = TypeVar("Incoming")


class Channel(asyncio.Protocol, Generic[Incoming]):
    def __init__(self, incoming: Any, on_message: Callable[[Incoming], None], on_close: Callable[[], None]) -> None:
        self._decoder: msgpack.Decoder[Incoming] = msgpack.Decoder(incoming)
        self._on_message, self._on_close = on_message, on_close
        self._unread = bytearray()

    def send(self, message: Struct) -> None:
        if not self.transport.is_closing():
            body = msgpack.encode(message)
            self.transport.write(len(body).to_bytes(_HEADER_BYTES) + body)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._unread += data
        while len(self._unread) >= (end := _HEADER_BYTES + int.from_bytes(self._unread[:_HEADER_BYTES])):
            body = self._unread[_HEADER_BYTES:end]
            del self._unread[:end]
            self._on_message(self._decoder.decode(body))

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_close()


if sys.platform == "win32":

    async def listen(address: Path, greet: Callable[[], Channel[Any]]) -> object:
        """By default only a pipe's owner can write to it, and an engine says nothing until it is spoken to."""
        return await cast(Any, asyncio.get_running_loop()).start_serving_pipe(greet, _pipe(address))

    async def dial(address: Path, channel: Channel[Any]) -> None:
        await cast(Any, asyncio.get_running_loop()).create_pipe_connection(lambda: channel, _pipe(address))
        # Any user can take a pipe's name first.
        if not _is_ours(channel.transport.get_extra_info("pipe").handle):
            channel.transport.abort()
            raise PermissionError(f"another user holds {_pipe(address)}")

    def _pipe(address: Path) -> str:
        return rf"\\.\pipe\{address.as_posix()}"

    def _is_ours(pipe: int) -> bool:
        from ctypes import byref, windll, wintypes

        import psutil

        pid = wintypes.ULONG()
        if not windll.kernel32.GetNamedPipeServerProcessId(wintypes.HANDLE(pipe), byref(pid)):
            return False
        try:
            return psutil.Process(pid.value).username() == psutil.Process().username()
        except psutil.Error:
            return False

else:
    # Asks an engine to make its deleted socket again. A process that is still starting ignores this signal.
    LISTEN_AGAIN = signal.SIGURG

    async def listen(address: Path, greet: Callable[[], Channel[Any]]) -> object:
        loop = asyncio.get_running_loop()
        server = await loop.create_unix_server(greet, address)
        address.chmod(0o600)
        loop.add_signal_handler(LISTEN_AGAIN, lambda: address.exists() or loop.create_task(listen(address, greet)))
        return server

    async def dial(address: Path, channel: Channel[Any]) -> None:
        await asyncio.get_running_loop().create_unix_connection(lambda: channel, str(address))
