"""What passes between an engine and its clients: MessagePack behind its length, on a Unix socket or a named pipe."""

import asyncio
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, cast

from msgspec import Struct, msgpack

from foretype.engine.interface import (
    Calibration,
    Description,
    Line,
    Observation,
    Passage,
    Priority,
    Progress,
    Prompt,
    Scores,
    Trial,
)
from foretype.settings import Settings

# The largest prompt that every engine has room for.
USUAL_PROMPT_TOKENS = 2048
_HEADER_BYTES = 4
Incoming = TypeVar("Incoming")


class Load(Struct, frozen=True):
    """The settings that are fixed once a model is loaded."""

    model: str
    gpu_layers: int
    threads: int
    # Zero leaves the prompt's size to the worker, which knows the device.
    prompt_tokens: int

    @classmethod
    def of(cls, settings: Settings) -> "Load":
        unusual = settings.prompt_tokens if settings.prompt_tokens > USUAL_PROMPT_TOKENS else 0
        return cls(settings.model, settings.gpu_layers, settings.threads, unusual)

    def differences(self, other: "Load") -> list[str]:
        """The settings that differ from another load of the same file, under whatever name."""
        return [name for name in self.__struct_fields__[1:] if getattr(self, name) != getattr(other, name)]


class Join(Struct, tag=True):
    """A client's first message."""

    load: Load
    # Zero keeps the model for as long as this client stays.
    idle_minutes: float
    id: ClassVar = -1


class Generate(Struct, tag=True):
    id: int
    prompt: Prompt
    confidence: float
    priority: Priority
    max_prefill: int | None
    lead: str


class Anticipate(Struct, tag=True):
    id: int
    prompt: Prompt
    confidence: float
    lead: str
    priority: ClassVar = Priority.NEXT_KEY


class Prefill(Struct, tag=True):
    id: int
    prompt: Prompt
    priority: ClassVar = Priority.CONTEXT


class Score(Struct, tag=True):
    id: int
    passages: tuple[Passage, ...]
    priority: Priority


class Observe(Struct, tag=True):
    id: int
    trial: Trial
    priority: ClassVar = Priority.IDLE


class SetText(Struct, tag=True):
    name: str
    text: str


class SetCalibration(Struct, tag=True):
    calibration: Calibration


class Cancel(Struct, tag=True):
    id: int


class Loading(Struct, tag=True):
    progress: Progress


class Loaded(Struct, tag=True):
    description: Description
    load: Load


class Observed(Struct, tag=True):
    id: int
    result: list[Observation]


class Done(Struct, tag=True):
    id: int
    result: Line | list[Scores] | None


class Working(Struct, tag=True):
    """Tells a client that waits that the engine has not hung."""


class Resting(Struct, tag=True):
    """A last message: nothing is wrong, and the next client starts another engine."""


class Failed(Struct, tag=True):
    """A last message: the engine cannot go on."""

    reason: str
    # Whether another engine might do better.
    passing: bool


Job = Generate | Anticipate | Prefill | Score | Observe
Request = Join | Job | Cancel | SetText | SetCalibration
Reply = Loading | Loaded | Done | Observed | Working | Resting | Failed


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
