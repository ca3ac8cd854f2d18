"""Our one request at a time to a server, so that a key never queues behind our own background work."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from foretype.engine.interface import Priority

Request = Callable[[], Coroutine[object, None, None]]


@dataclass(eq=False)
class Claim:
    """One piece of work, which may take several requests."""

    priority: Priority
    request: asyncio.Task[None] | None = None


class RequestGate:
    """Requests are short, and one whose answer is no longer needed runs to its end, which keeps the connection."""

    def __init__(self) -> None:
        self._claims: list[Claim] = []
        self._request: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()

    @contextmanager
    def claim(self, priority: Priority) -> Iterator[Claim]:
        """Work of a lower priority sends nothing meanwhile. If this work is cancelled, so is its request."""
        self._claims.append(claim := Claim(priority))
        try:
            yield claim
        except asyncio.CancelledError:
            if claim.request:
                claim.request.cancel()
            raise
        finally:
            self._claims.remove(claim)
            self.wake()

    async def until(self, claim: Claim, answered: Callable[[], bool], request: Request) -> None:
        """Send the request in its turn, unless one that is under way brings the answer first."""
        while not answered():
            if claim.request and claim.request.done():
                claim.request.result()
            if not self._request and self._is_first(claim):
                self._request = claim.request = asyncio.create_task(request())
                self._request.add_done_callback(self._free)
            await self._changed.wait()

    async def give_way(self, claim: Claim) -> None:
        while not self._is_first(claim):
            await self._changed.wait()

    def wake(self) -> None:
        """Tell those who wait that some answer has come."""
        self._changed.set()
        self._changed = asyncio.Event()

    async def close(self) -> None:
        if self._request:
            self._request.cancel()
            await asyncio.wait([self._request])

    def _is_first(self, claim: Claim) -> bool:
        return all(claim.priority <= other.priority for other in self._claims)

    def _free(self, request: asyncio.Task[None]) -> None:
        # Nobody may be left to hear of the request's failure.
        if not request.cancelled():
            request.exception()
        self._request = None
        self.wake()
