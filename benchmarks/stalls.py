"""The longest wait of a key, without the model, beside the heaviest inputs that docs/limits.md allows.

Run it as `python -m benchmarks.stalls [PART OF A ROW'S NAME]`. Other programs lengthen a wait, so the server's own
processor time during a wait is given too. Most systems count that in tens of milliseconds.
"""

import asyncio
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from benchmarks import standins
from benchmarks.overhead import INSTANT
from foretype.evaluation.editor import editor_for, steady_keys
from foretype.evaluation.scores import table

KEYS = 300
TYPED = "".join(f"const total{n} = Shop.price(item_{n}_1, rate);\n" for n in range(30))


@dataclass(frozen=True)
class Load:
    tabs: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    above: str = "import { Shop } from './shop';\n"


def dense(lines: int, width: int) -> str:
    statements = ("".join(f"var item_{row}_{n}=price(rate,[1]);" for n in range(width // 25)) for row in range(lines))
    return "".join(f"{line[: line.rfind(';', 0, width) + 1]}\n" for line in statements)


def large_class(methods: int) -> str:
    return "export class Shop {\n" + "".join(f"  price{n}(a) {{\n    return a;\n  }}\n" for n in range(methods)) + "}"


LOADS = {
    "Nothing": lambda: Load(),
    "A tab of 100 lines of 9,900 characters": lambda: Load({"shop.js": dense(100, 9900)}),
    "A tab of 1,000 such lines": lambda: Load({"shop.js": dense(1000, 9900)}),
    "100 such lines above the cursor": lambda: Load(above=dense(100, 9900)),
    "20 tabs of 1,000 lines of 990 characters": lambda: Load(
        {f"shop{n or ''}.js": dense(1000, 990) for n in range(20)}
    ),
    "A tab of 190,000 short lines": lambda: Load({"shop.js": "item(rate);\n" * 190_000}),
    "An imported class of 15,000 lines": lambda: Load(files={"shop.js": large_class(5000)}),
    "5,000 tabs": lambda: Load({f"tab{n}.js": "price(rate);\n" for n in range(5000)}),
    "200,000 images": lambda: Load(files={f"images/{n}.png": "" for n in range(200_000)}),
    "100,000 source files in one folder": lambda: Load(files={f"src/{n}.js": "" for n in range(100_000)}),
}


async def type_beside(load: Load, root: Path) -> list[str]:
    for path, text in load.files.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
    waits, work = [], []
    async with editor_for(root, {"model": str(standins.qwen("toy"))}, INSTANT) as editor:
        server = psutil.Process(editor.connection.process.pid)
        # The first key of all also pays for imports.
        await editor.ask(editor.open("first.js", "price("), explicit=True)
        for path, text in load.tabs.items():
            editor.open(path, text)
        buffer = editor.open("main.js", load.above)
        # Any reply shows that the tabs have arrived, which is no key's wait.
        await editor.connection.request("foretype/models", {})
        for key in steady_keys(TYPED)[:KEYS]:
            await asyncio.sleep(0.01)
            pressed, worked = time.perf_counter(), sum(server.cpu_times()[:2])
            editor.press(buffer, key)
            await editor.ask(buffer)
            waits.append((time.perf_counter() - pressed) * 1000)
            work.append((sum(server.cpu_times()[:2]) - worked) * 1000)
        megabytes = server.memory_info().rss / 1e6
    return [f"{np.median(waits):.1f} ms", f"{max(waits):.0f} ms", f"{max(work):.0f} ms", f"{megabytes:.0f} MB"]


async def report(only: str = "") -> str:
    rows = [[f"{KEYS} keys beside", "Median", "Longest", "Most processor time", "Memory"]]
    for name in (name for name in LOADS if only in name):
        with tempfile.TemporaryDirectory() as root:
            rows.append([name, *await type_beside(LOADS[name](), Path(root))])
    return table(rows)


if __name__ == "__main__":
    print(asyncio.run(report(*sys.argv[1:])))
