"""Types the holes back into an editor, asking after each key, and records what came and when."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

from foretype.engine.ipc.process import engines
from foretype.evaluation.editor import Buffer, Key, human_keys, steady_keys
from foretype.evaluation.holes import Hole, copy_of, with_hole


class Contestant(Protocol):
    """An editor with a completer behind it."""

    async def arrive(self, hole: Hole) -> Buffer:
        """Have the hole's tabs open and no others, and the cursor at the hole."""

    def press(self, buffer: Buffer, key: Key) -> None: ...

    async def ask(self, buffer: Buffer) -> Key | None: ...


@dataclass(frozen=True)
class Reply:
    # As the key's `progress`: how much of the hole had been typed.
    progress: int | None
    seconds: float
    text: str


@dataclass(frozen=True)
class Take:
    """The record of typing one hole back."""

    hole: Hole
    # The first reply is the one on arrival, before any key.
    replies: list[Reply]
    # The CPU time of the completer's processes, background work included.
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Typist:
    seconds_per_key: float = 0.1
    human: bool = False
    seed: int = 0

    async def replay(
        self,
        project: Mapping[str, str],
        holes: Iterable[Hole],
        start: Callable[[Path], AbstractAsyncContextManager[Contestant]],
    ) -> AsyncIterator[Take]:
        """`start` is given a temporary copy of the project, in which the hole's text is missing too."""
        with copy_of(project) as root:
            async with start(root) as contestant:
                for hole in holes:
                    with with_hole(root, hole):
                        yield await self._type_back(hole, contestant)

    async def _type_back(self, hole: Hole, contestant: Contestant) -> Take:
        """A key waits for the last one's reply, so a slow completer is never spared by being overtaken."""
        keys = human_keys(hole.text, random.Random(self.seed)) if self.human else steady_keys(hole.text)
        spent = _cpu_seconds()
        buffer, replies = await contestant.arrive(hole), []
        for key in (None, *keys):
            pressed = time.perf_counter()
            if key:
                contestant.press(buffer, key)
            suggestion = await contestant.ask(buffer)
            seconds = time.perf_counter() - pressed
            replies.append(Reply(key.progress if key else 0, seconds, suggestion.text if suggestion else ""))
            await asyncio.sleep(self.seconds_per_key - seconds)
        return Take(hole, replies, sum(now - spent.get(pid, 0) for pid, now in _cpu_seconds().items()))


def _cpu_seconds() -> dict[int, float]:
    seconds = {}
    for process in (*psutil.Process().children(recursive=True), *engines()):
        with suppress(psutil.NoSuchProcess):
            seconds[process.pid] = sum(process.cpu_times()[:2])
    return seconds
