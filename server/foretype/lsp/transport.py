"""Messages on standard input and output, for as long as there is an editor.

pygls's own reader passes over a header that it cannot use without an answer, and cannot stop while its input is open.
"""

import asyncio
import os
import re
import time
from contextlib import suppress
from threading import Event, Thread, Timer

from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest, JsonRpcParseError

from foretype.lsp.protocol import Connection

MAX_MESSAGE_BYTES = 128_000_000
_CHUNK = 1 << 20
# The rest of a body whose length was wrong may stand before the header.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,15})\s*$", re.IGNORECASE)
_OTHER_CHARSET = re.compile(rb"""content-type:.*charset=(?!"?utf-?8\b)""", re.IGNORECASE)
_LONGEST_HEADER = 200
# Twice this much input may wait to be handled. Then the editor's writing waits.
_BACKLOG_BYTES = 16_000_000
# How long a thread that is still at work, or a write that nobody reads, may hold up the exit.
_GRACE_SECONDS = 3.0
_SECONDS_BETWEEN_LOOKS_AT_THE_EDITOR = 2.0


class Stdio(asyncio.ReadTransport):
    """A thread reads, since Windows has no way to wait for standard input in an event loop."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection, self._loop, self._wanted = connection, asyncio.get_running_loop(), Event()
        self._reader = asyncio.StreamReader(_BACKLOG_BYTES)
        self._reader.set_transport(self)
        # Native code can print to descriptor 1, so the protocol gets a descriptor of its own.
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)

    async def serve(self) -> None:
        """Returns when the editor has gone, and raises `SystemExit` when it says `exit`."""
        self._connection.protocol.set_writer(self, include_headers=False)
        self.resume_reading()
        Thread(target=self._pump, daemon=True).start()
        editor = None
        try:
            while True:
                # The last request's handler must begin before the next message changes its document, or cancels it.
                await asyncio.sleep(0)
                try:
                    self._connection.receive(await read_body(self._reader))
                except JsonRpcException as error:
                    self._connection.refuse(None, error)
                if not editor and (editor := self._connection.process_id):
                    self._watch(editor)
        except EOFError:
            _exit_soon(0)
        except SystemExit as exit:
            _exit_soon(int(exit.code or 0))
            raise

    def write(self, data: bytes) -> None:
        try:
            self._output.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
            self._output.flush()
        except OSError:
            self._hang_up()

    def close(self) -> None:
        """The output stays open, for work that reports as it is cancelled."""

    def pause_reading(self) -> None:
        self._wanted.clear()

    def resume_reading(self) -> None:
        self._wanted.set()

    def _pump(self) -> None:
        # After `exit` the loop is closed.
        with suppress(RuntimeError):
            with suppress(OSError):
                while self._wanted.wait() and (data := os.read(0, 1 << 16)):
                    self._loop.call_soon_threadsafe(self._reader.feed_data, data)
            self._loop.call_soon_threadsafe(self._reader.feed_eof)

    def _watch(self, pid: int) -> None:
        """A dead editor's pipe stays open if a program that it started has a copy."""
        # psutil would delay the reply to `initialize`.
        import psutil

        def wait(editor: psutil.Process) -> None:
            with suppress(psutil.NoSuchProcess):
                while editor.is_running() and editor.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(_SECONDS_BETWEEN_LOOKS_AT_THE_EDITOR)
            self._hang_up()

        with suppress(psutil.Error, ValueError):
            Thread(target=wait, args=(psutil.Process(pid),), daemon=True).start()

    def _hang_up(self) -> None:
        """Ends the serving, from any thread."""
        _exit_soon(0)
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._reader.set_exception, EOFError())


async def read_body(reader: asyncio.StreamReader) -> bytes:
    """Raises a `JsonRpcException` for a message that it has passed over, and `EOFError` at the end."""
    length, is_utf8 = None, True
    line = await _line(reader)
    while not line:
        line = await _line(reader)
    while line:
        if match := _LENGTH.search(line):
            length = int(match[1])
        is_utf8 = is_utf8 and not _OTHER_CHARSET.match(line)
        line = await _line(reader)
    if length is None:
        raise JsonRpcParseError("The header has no Content-Length that is a number of bytes.")
    if length > MAX_MESSAGE_BYTES:
        for left in range(length, 0, -_CHUNK):
            await reader.readexactly(min(left, _CHUNK))
        raise JsonRpcInvalidRequest(f"The message is over {MAX_MESSAGE_BYTES:,} bytes long.")
    body = await reader.readexactly(length)
    if not is_utf8:
        raise JsonRpcParseError("The header names a charset other than utf-8.")
    return body


async def _line(reader: asyncio.StreamReader) -> bytes:
    while True:
        # The reader has thrown away a line that was too long for it.
        with suppress(ValueError):
            if not (line := await reader.readline()):
                raise EOFError
            return line[-_LONGEST_HEADER:].strip()


def _exit_soon(status: int) -> None:
    timer = Timer(_GRACE_SECONDS, os._exit, (status,))
    timer.daemon = True
    timer.start()
