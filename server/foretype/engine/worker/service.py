"""The engine's clients, and how long it lives for them."""

import asyncio
import os
from functools import partial
from typing import NoReturn

from foretype.engine.interface import Progress
from foretype.engine.shared import messages as m
from foretype.engine.shared.channel import Channel
from foretype.engine.worker.jobs import Jobs
from foretype.engine.worker.labour import Labour

# Long enough for an editor to restart its server, or for a script's next command.
_LINGER_SECONDS = 3


class Service:
    def __init__(self) -> None:
        self._channels: dict[int, Channel[m.Request]] = {}
        self._joins: dict[int, m.Join] = {}
        self._clients_greeted = 0
        self._jobs = Jobs(is_shared=lambda: len(self._joins) > 1)
        self._labour: Labour | None = None
        # What a newcomer is told.
        self._state: m.Loading | m.Loaded = m.Loading(Progress("Starting"))
        self._stirred = asyncio.Event()

    def greet(self) -> Channel[m.Request]:
        client = self._clients_greeted = self._clients_greeted + 1
        self._channels[client] = Channel(m.Request, partial(self._receive, client), partial(self._leave, client))
        return self._channels[client]

    async def run(self) -> NoReturn:
        """Exiting is what frees the model: nothing less gives back all of a GPU's memory."""
        while True:
            self._stirred.clear()
            if self._labour and self._waiting():
                await self._reassure(self._labour)
                continue
            # A deleted file still serves those who have it loaded. Only a newcomer has it downloaded again.
            if self._labour and self._labour.is_outdated(if_missing=False):
                self._end(m.Resting())
            try:
                await asyncio.wait_for(self._stirred.wait(), self._patience())
            except TimeoutError:
                self._end(m.Resting())

    async def _reassure(self, labour: Labour) -> None:
        steps = labour.steps
        await asyncio.sleep(1)
        # Nothing shows how far llama.cpp is with a file on a slow disk.
        if labour.steps != steps or isinstance(self._state, m.Loading):
            for client in self._waiting():
                self._channels[client].send(m.Working())

    def _waiting(self) -> set[int]:
        return set(self._joins) if isinstance(self._state, m.Loading) else self._joins.keys() & self._jobs.clients()

    def _patience(self) -> float | None:
        minutes = [join.idle_minutes for join in self._joins.values()]
        if not minutes:
            return _LINGER_SECONDS
        return max(minutes) * 60 if all(minutes) else None

    def _receive(self, client: int, request: m.Request) -> None:
        match request:
            case m.Join():
                self._join(client, request)
            case m.Cancel(id):
                self._jobs.remove(client, id)
            case _:
                self._jobs.add(client, request)
        self._stirred.set()

    def _join(self, client: int, join: m.Join) -> None:
        self._joins[client] = join
        if not self._labour:
            post = asyncio.get_running_loop().call_soon_threadsafe
            self._labour = Labour(join.load, self._jobs, lambda reply, to: post(self._report, reply, to))
            self._labour.start()
        elif self._labour.is_outdated(if_missing=True) or all(
            each.load.differences(self._labour.load) for each in self._joins.values()
        ):
            self._end(m.Resting())
        self._channels[client].send(self._state)

    def _leave(self, client: int) -> None:
        del self._channels[client]
        if self._joins.pop(client, None):
            self._jobs.dismiss(client)
            self._stirred.set()

    def _report(self, reply: m.Reply, client: int | None) -> None:
        """From the model's thread, to one client or to all."""
        if isinstance(reply, m.Failed):
            self._end(reply)
        if isinstance(reply, m.Loading | m.Loaded):
            self._state = reply
        for each in self._joins:
            if client in (each, None):
                self._channels[each].send(reply)

    def _end(self, last: m.Resting | m.Failed) -> NoReturn:
        for client in self._joins:
            self._channels[client].send(last)
        # The model's thread may be in the middle of a download or a batch. Nothing there needs saving.
        os._exit(0)
