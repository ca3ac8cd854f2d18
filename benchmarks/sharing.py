"""Several editors on one engine."""

import asyncio
import itertools
from collections.abc import Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import psutil

from benchmarks.projects import Project
from benchmarks.race import ours
from foretype.engine.interface import Passage
from foretype.engine.ipc.process import address_of, engines
from foretype.engine.opening import open_engine
from foretype.evaluation.holes import dig_holes, read_project
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import Scored
from foretype.settings import Settings


def among_others(model: Path, others: int):
    """Each of the other editors has its tabs open at a place of its own, has had its prompt read, and is left alone."""

    @asynccontextmanager
    async def start(root: Path):
        async with AsyncExitStack() as stack:
            for hole in dig_holes(read_project(root, seed=0), others, seed=99):
                editor = await stack.enter_async_context(ours(model)(root))
                await editor.ask(await editor.arrive(hole), explicit=True)
            editor = await stack.enter_async_context(ours(model)(root))
            [engine] = engines(address_of(model))
            while await asyncio.to_thread(engine.cpu_percent, 0.5):
                pass
            yield editor

    return start


def beside_compression(model: Path):
    """Another client has text scored without a pause, as `foretype compress` does."""

    async def score(engine, files):
        for number, text in enumerate(itertools.cycle(files.values())):
            await engine.score([Passage(f"{number}\n", text[:5000])])

    @asynccontextmanager
    async def start(root: Path):
        async with ours(model)(root) as editor, open_engine(Settings(model=str(model))) as engine:
            scoring = asyncio.create_task(score(engine, read_project(root, seed=0)))
            yield editor
            assert not scoring.done()
            scoring.cancel()

    return start


async def together(model: Path, typists: int, projects: Sequence[Project], places: int) -> list[Scored]:
    """The figures of one typist. The others type elsewhere in the project, for as long as that one does."""
    scored = []
    for project in projects:
        files = read_project(project.fetch(), seed=0)

        async def type_at(holes, files=files):
            return [Scored(take) async for take in Typist().replay(files, holes, ours(model))]

        others = [asyncio.create_task(type_at(dig_holes(files, places * 20, seed))) for seed in range(1, typists)]
        scored += await type_at(dig_holes(files, places, seed=0))
        assert not any(other.done() for other in others)
        for other in others:
            other.cancel()
        await asyncio.gather(*others, return_exceptions=True)
    return scored


async def idle(model: Path, project: Project, seconds: int = 60) -> list[list[str]]:
    async with among_others(model, 4)(project.fetch()):
        groups = {"Five servers": psutil.Process().children(), "One engine": engines(address_of(model))}
        await asyncio.sleep(5)
        before = {name: _cpu_seconds(group) for name, group in groups.items()}
        await asyncio.sleep(seconds)
        return [
            ["", "Memory (MB)", f"CPU time in {seconds} idle seconds (s)"],
            *(
                [name, f"{_megabytes(group):.0f}", f"{_cpu_seconds(group) - before[name]:.2f}"]
                for name, group in groups.items()
            ),
        ]


def _cpu_seconds(processes) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _megabytes(processes) -> float:
    return sum(process.memory_info().rss for process in processes) / 1e6
