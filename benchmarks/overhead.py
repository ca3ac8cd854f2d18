"""Foretype's own costs: time per key without the model, time to start, and the server's memory."""

import asyncio
import itertools
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks import standins
from foretype.evaluation.connection import Connection
from foretype.evaluation.editor import editor_for, steady_keys
from foretype.evaluation.holes import read_project
from foretype.evaluation.scores import table

INSTANT = (sys.executable, str(Path(__file__).with_name("instant.py")), "serve")


async def type_into(sources: dict[str, str], lines: int, keys: int) -> tuple[list[float], list[float]]:
    """The milliseconds of each key, and the server's megabytes after each tenth of them, with 20 tabs open."""
    largest = sorted(sources, key=lambda path: -len(sources[path]))
    code = list(itertools.islice(itertools.cycle("\n".join(sources.values()).split("\n")), lines))
    waits, memory = [], []
    async with editor_for(Path("/project"), {"model": str(standins.qwen("toy"))}, INSTANT) as editor:
        for path in largest[1:21]:
            editor.open(path, sources[path])
        buffer = editor.open(largest[0], "\n".join(code[: lines // 2]) + "\n", "\n" + "\n".join(code[lines // 2 :]))
        await editor.ask(buffer)
        for index, key in enumerate(steady_keys(sources[largest[0]])[:keys], 1):
            await asyncio.sleep(0.01)
            pressed = time.perf_counter()
            editor.press(buffer, key)
            await editor.ask(buffer)
            waits.append((time.perf_counter() - pressed) * 1000)
            if index % (keys // 10) == 0:
                memory.append(psutil.Process(editor.connection.process.pid).memory_info().rss / 1e6)
    return waits, memory


async def seconds_to_initialize() -> float:
    started = time.perf_counter()
    async with Connection() as connection:
        await connection.request("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
        return time.perf_counter() - started


async def report(project: Path) -> str:
    sources, rows = read_project(project, seed=0), [["Without the model", ""]]
    for lines, keys in ((10_000, 10_000), (100_000, 2_000)):
        waits, memory = await type_into(sources, lines, keys)
        median, p99 = np.percentile(waits, [50, 99])
        rows.append([f"Key in {lines:,} lines, median and p99 of {keys:,}", f"{median:.1f} and {p99:.1f} ms"])
        rows.append([f"Memory after {keys // 10:,} and {keys:,} keys", f"{memory[0]:.0f} and {memory[-1]:.0f} MB"])
    start = statistics.median([await seconds_to_initialize() for _ in range(9)])
    return table([*rows, ["Start to the `initialize` reply, median of 9", f"{start:.2f} s"]])
