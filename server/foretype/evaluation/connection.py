"""An editor's end of JSON-RPC with a real server process."""

import asyncio
import itertools
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

Message = dict[str, Any]
SERVER = (sys.executable, "-P", "-m", "foretype", "serve")


class Connection:
    def __init__(self, command: Sequence[str] = SERVER) -> None:
        self._command = command
        self._ids = itertools.count()
        self._replies: dict[int, asyncio.Future[Message]] = {}
        # The server's notifications and requests, and what to answer to its requests by method.
        self.received: list[Message] = []
        self.answers: dict[str, object] = {}

    async def __aenter__(self) -> Self:
        self.process = await asyncio.create_subprocess_exec(
            *self._command,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        self._listener = asyncio.create_task(self._listen())
        return self

    async def __aexit__(self, *_: object) -> None:
        with suppress(ConnectionError):
            await self.request("shutdown")
            self.notify("exit")
        await self._listener
        await self.process.wait()

    def notify(self, method: str, params: object = None) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: object = None) -> asyncio.Future[Message]:
        """The whole reply, with its `result` or `error`."""
        if self._listener.done():
            raise ConnectionError("The server has exited.")
        self.last_id = next(self._ids)
        self._replies[self.last_id] = asyncio.Future()
        self._send({"id": self.last_id, "method": method, "params": params})
        return self._replies[self.last_id]

    def _send(self, message: Mapping[str, object]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    async def _listen(self) -> None:
        assert self.process.stdout
        with suppress(asyncio.IncompleteReadError):
            while True:
                headers = await self.process.stdout.readuntil(b"\r\n\r\n")
                length = int(headers.partition(b"Content-Length:")[2].split()[0])
                self._receive(json.loads(await self.process.stdout.readexactly(length)))
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(ConnectionError("The server has exited."))

    def _receive(self, message: Message) -> None:
        if "method" not in message:
            if not (reply := self._replies.pop(message["id"])).done():
                reply.set_result(message)
            return
        self.received.append(message)
        if "id" in message:
            self._send({"id": message["id"], "result": self.answers.get(message["method"])})
