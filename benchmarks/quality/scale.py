"""The index on large projects: its time, its memory, a lookup, and what keys wait meanwhile."""

import asyncio
import itertools
import shutil
import sysconfig
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from benchmarks import standins
from benchmarks.overhead import INSTANT
from foretype.context.builder import ContextBuilder
from foretype.context.corpus import Corpus
from foretype.context.sources.project import ProjectWindows
from foretype.evaluation.editor import editor_for, steady_keys
from foretype.evaluation.holes import Hole, dig_holes, read_project
from foretype.evaluation.scores import table
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.files import source_files
from foretype.workspace.index import Indexer
from foretype.workspace.tabs import Workspace
from tests.scripted import ScriptedEngine

_KEYS = 100


def large_project(count: int) -> Path:
    """Python's library and the installed packages, over again until there are enough files."""
    root = standins.BUILD / "projects" / f"{count}-files"
    if not root.exists():
        stdlib, packages = Path(sysconfig.get_path("stdlib")), Path(np.__file__).parents[1]
        files = [(stdlib, path) for path in source_files(stdlib) if path.endswith(".py")]
        # Git ignores the virtual environment, so it has no source files by Foretype's rules.
        files += [(packages, path.relative_to(packages)) for path in sorted(packages.rglob("*.py"))]
        for number, (folder, path) in zip(range(count), itertools.cycle(files)):
            copy = root / f"{folder.name}-{number // len(files)}" / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            if number < len(files):
                shutil.copyfile(folder / path, copy)
            else:
                copy.hardlink_to(root / f"{folder.name}-0" / path)
    return root


async def report() -> str:
    columns = []
    for count in (10_000, 100_000):
        root = large_project(count)
        # In a process of its own, so that its memory is its own.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            indexing = pool.submit(_index_alone, root).result()
        waits = {"while indexing": await _keys(root, {}), "with no index": await _keys(root, {"sources": ["tabs"]})}
        keys = {
            f"A key {when}, median and worst (ms)": f"{np.median(ms):.1f} and {max(ms):.1f}"
            for when, ms in waits.items()
        }
        columns.append({"Files": f"{count:,}", **indexing, **keys})
    return table([[heading, *(column[heading] for column in columns)] for heading in columns[0]])


def _index_alone(root: Path) -> dict[str, str]:
    holes = dig_holes(read_project(root / "site-packages-0", seed=0), 200, seed=0)
    workspace, notices, process = Workspace([root.as_uri()]), [], psutil.Process()
    indexer = Indexer(workspace, notices.append)
    index, before = indexer.index, process.memory_info().rss

    async def build() -> float:
        indexer.follow(f"{root}/site-packages-0/a.py")
        started = time.perf_counter()
        await indexer.caught_up(patience=600)
        return time.perf_counter() - started

    seconds, windows, lookups = asyncio.run(build()), ProjectWindows(index), []
    megabytes = (process.memory_info().rss - before) / 1e6
    for hole in holes:
        workspace.open(uri := (root / "site-packages-0" / hole.path).as_uri(), "", hole.before + hole.after)
        place = workspace.place(uri, Position(hole.before.count("\n"), 0), reach=300)
        list(windows.prepare(place))
        started = time.perf_counter()
        list(windows.excerpts(place))
        lookups.append((time.perf_counter() - started) * 1000)
        workspace.close(uri)
    print(*notices)
    return {
        "Time to index (s)": f"{seconds:.1f}",
        "Memory that it takes (MB)": f"{megabytes:.0f}",
        "A lookup, median and p95 of 200 (ms)": "{:.1f} and {:.1f}".format(*np.percentile(lookups, [50, 95])),
        **_ngrams(indexer, root / "site-packages-0", holes),
    }


def _ngrams(indexer: Indexer, folder: Path, holes: list[Hole]) -> dict[str, str]:
    """The memory of all the text that they take at one place, and the time of the search that each token needs."""
    engine, process, workspace = ScriptedEngine(), psutil.Process(), indexer.workspace
    corpus = Corpus(engine, ContextBuilder(indexer, Settings(), Format(engine.describe().vocabulary, "auto")))
    workspace.open(uri := (folder / holes[0].path).as_uri(), "", holes[0].before + holes[0].after)
    place, before = workspace.place(uri, Position(holes[0].before.count("\n"), 0), reach=300), process.memory_info().rss
    corpus.follow(place)
    list(corpus.fill(place))
    searches = []
    for hole in holes:
        typed = (hole.before + hole.text[: len(hole.text) // 2]).encode()
        started = time.perf_counter()
        engine.guide.match(typed)
        searches.append((time.perf_counter() - started) * 1000)
    return {
        "Memory that the n-grams add (MB)": f"{(process.memory_info().rss - before) / 1e6:.0f}",
        "Their search for a token, median and p95 (ms)": "{:.2f} and {:.2f}".format(*np.percentile(searches, [50, 95])),
    }


async def _keys(root: Path, settings: dict[str, object]) -> list[float]:
    """Over LSP without the model, ten a second from the start."""
    text, waits = (root / "site-packages-0/pygls/workspace/workspace.py").read_text(), []
    before, typed = text[: len(text) // 2], text[len(text) // 2 :]
    async with editor_for(root, {"model": str(standins.qwen("toy")), **settings}, INSTANT) as editor:
        await editor.ask(buffer := editor.open("typed.py", before))
        for key in steady_keys(typed)[:_KEYS]:
            await asyncio.sleep(0.1)
            pressed = time.perf_counter()
            editor.press(buffer, key)
            await editor.ask(buffer)
            waits.append((time.perf_counter() - pressed) * 1000)
    return waits
