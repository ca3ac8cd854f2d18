"""The engine alone, with `tiny` and with random weights in the default models' shapes."""

import asyncio
import inspect
import statistics
import textwrap
import time
from pathlib import Path

from foretype.engine.ipc.process import address_of, engines
from foretype.engine.opening import open_engine
from foretype.evaluation.scores import table
from foretype.prompt.budgets import Budgets
from foretype.settings import Settings

HEADINGS = [
    "Device",
    "Reading at the start (tokens/s)",
    "Writing at the start (tokens/s)",
    "First and full prompt (tokens)",
    "Background work yields in, median and worst of 30 (ms)",
    "Engine's memory (MB)",
]


async def measure(model: Path) -> list[str]:
    settings, code = Settings(model=str(model)), inspect.getsource(textwrap)
    async with open_engine(settings) as engine:
        description, waits = engine.describe(), []
        # Once it is remembered, this answer costs only the wait for the worker to turn to it.
        await engine.generate(("import ",), 1)
        for attempt in range(30):
            background = asyncio.create_task(engine.prefill((f"{attempt}{code[:4000]}",)))
            await asyncio.sleep(0.1 + attempt * 0.017)
            asked = time.perf_counter()
            await engine.generate(("import ",), 1)
            waits.append((time.perf_counter() - asked) * 1000)
            background.cancel()
        [worker] = engines(address_of(model))
        memory = worker.memory_info().rss / 1e6
    budgets = Budgets.of(description, settings)
    return [
        description.device,
        f"{description.speed.prefill:.0f}",
        f"{description.speed.decode:.0f}",
        f"{budgets.first} and {budgets.full}",
        f"{statistics.median(waits):.1f} and {max(waits):.1f}",
        f"{memory:.0f}",
    ]


async def report(models: dict[str, Path]) -> str:
    columns = [[name, *await measure(path)] for name, path in models.items()]
    return table(list(zip(["", *HEADINGS], *columns, strict=True)))
