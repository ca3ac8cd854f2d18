"""Serves on standard input and output."""

import asyncio
import os
from contextlib import suppress
from threading import Event, Thread

from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer


class _Input(asyncio.StreamReader):
    """pygls's own reader goes to a thread and back three times for each message."""

    def pump(self, loop: asyncio.AbstractEventLoop) -> None:
        # After `exit` the loop is closed.
        with suppress(RuntimeError):
            while data := os.read(0, 1 << 16):
                loop.call_soon_threadsafe(self.feed_data, data)
            loop.call_soon_threadsafe(self.feed_eof)

    async def readexactly(self, n: int) -> bytes:
        # The last request's handler must see the documents before the next message changes them.
        await asyncio.sleep(0)
        return await super().readexactly(n)


async def serve_stdio(server: LanguageServer) -> None:
    # Native code can print to descriptor 1, so the protocol gets a descriptor of its own.
    server.protocol.set_writer(StdoutWriter(os.fdopen(os.dup(1), "wb")))
    os.dup2(2, 1)
    reader = _Input()
    Thread(target=reader.pump, args=(asyncio.get_running_loop(),), daemon=True).start()
    await run_async(Event(), reader, server.protocol, error_handler=server.report_server_error)
