"""Runs a session, kills its engine now and then, and looks at what is left."""

import asyncio
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.soak.session import Session
from foretype.engine.ipc.process import engines

_CHECKS = 100


@dataclass(frozen=True)
class Result:
    done: Counter
    outcomes: Counter
    requests: int
    not_answered_once: int
    differing_documents: int
    # After each hundredth of the operations. The engine's is zero where none was running.
    server_megabytes: list[float]
    engine_megabytes: list[float]
    processes_left: int


async def soak(operations: int, kills: int, seed: int) -> Result:
    """Every engine in the runtime folder is taken to be its own."""
    differing, server_sizes, engine_sizes = 0, [], []
    with tempfile.TemporaryDirectory() as root:
        async with Session(Path(root), seed) as session:
            server = psutil.Process(session.process.pid)
            await session.begin()
            doomed = set(session.chance.sample(range(operations), kills))
            for number in range(operations):
                await (_kill(session) if number in doomed else session.act())
                if (number + 1) % (operations // _CHECKS) == 0:
                    differing += len(await session.differing())
                    server_sizes.append(server.memory_info().rss / 1e6)
                    engine_sizes.append(sum(engine.memory_info().rss for engine in engines()) / 1e6)
            if session.unanswered:
                await asyncio.wait(session.unanswered, timeout=120)
            children = server.children(recursive=True)
    for _ in range(60):
        if not (left := [*engines(), *filter(psutil.Process.is_running, (server, *children))]):
            break
        await asyncio.sleep(0.5)
    requests = session.last_id + 1
    wrong = sum(session.answers_to[id] != 1 for id in {*range(requests), *session.answers_to})
    return Result(session.done, session.outcomes, requests, wrong, differing, server_sizes, engine_sizes, len(left))


async def _kill(session: Session) -> None:
    """At work or still loading, and with a request under way. The user then asks again, and waits."""
    if session.uri not in session.texts:
        session.open()
    session.notify("workspace/didChangeConfiguration", {"settings": {"foretype": {"prompt_tokens": 256}}})
    session.insist()
    while not (running := engines()):
        await asyncio.sleep(0.01)
    await asyncio.sleep(session.chance.random() / 20)
    running[0].kill()
    session.done["kill"] += 1
    await asyncio.sleep(0.1)
    await session.insist()
