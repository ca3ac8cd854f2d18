"""Pauses in function bodies that have been emptied, and judges the block that comes."""

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from benchmarks.projects import Project
from foretype.evaluation.editor import Editor, editor_for
from foretype.evaluation.holes import FUNCTION, Hole, copy_of, dig_holes, read_project, with_hole
from foretype.evaluation.scores import table
from foretype.syntax.blocks import block_under
from foretype.syntax.languages import identify

_PATIENCE = 6


async def block_for(editor: Editor, hole: Hole) -> tuple[str, float]:
    """What is on screen in the end, and the seconds until it was. It asks again whenever the server says to."""
    buffer, started = await editor.arrive(hole), time.perf_counter()
    editor.connection.received.clear()
    shown, seconds = await editor.ask(buffer), time.perf_counter() - started
    while time.perf_counter() - started < _PATIENCE:
        await asyncio.sleep(0.02)
        if any(message["method"] == "foretype/refresh" for message in editor.connection.received):
            editor.connection.received.clear()
            shown, seconds = await editor.ask(buffer), time.perf_counter() - started
    return shown.text if shown else "", seconds


def parses(hole: Hole, body: str) -> bool:
    return not identify("", hole.path).grammar.parse((hole.before + body + hole.after).encode()).has_error


async def report(model: Path, projects: Sequence[Project], places: int) -> str:
    results = []
    for project in projects:
        files = read_project(project.fetch(), seed=0)
        # A file that the grammar misreads as it is cannot show whether a block parses.
        holes = [hole for hole in dig_holes(files, places * 12, seed=4) if is_a_body(hole) and parses(hole, hole.text)]
        with copy_of(files) as root:
            async with editor_for(root, {"model": str(model)}, listens=True) as editor:
                for hole in holes[:places]:
                    with with_hole(root, hole):
                        block, seconds = await block_for(editor, hole)
                    results.append(
                        (bool(block), bool(block) and parses(hole, block), fuzz.ratio(block, hole.text), seconds)
                    )
    came, parsed, similarity, seconds = np.array(results).T
    return table(
        [
            [f"{len(results)} empty bodies", ""],
            ["With a suggestion", f"{came.mean():.0%}"],
            ["With one that parses", f"{parsed.mean():.0%}"],
            ["Edit similarity to the real body, counting none as 0", f"{similarity.mean():.1f}"],
            ["The real body exactly", f"{(similarity == 100).mean():.0%}"],
            ["Median time from arriving", f"{np.median(seconds[came > 0]):.1f} s"],
        ]
    )


def is_a_body(hole: Hole) -> bool:
    """Whether the hole is the whole body of a function."""
    *above, _ = hole.before.split("\n")
    return bool(
        above and FUNCTION.match(above[-1]) and block_under(identify("", hole.path), above, hole.after.split("\n")[1:])
    )
