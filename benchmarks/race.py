"""Foretype over LSP and its rivals on llama-server, through one replay."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from benchmarks.projects import PROJECTS, Project
from foretype.engine import calibration
from foretype.engine.opening import open_engine
from foretype.evaluation.connection import SERVER
from foretype.evaluation.editor import editor_for
from foretype.evaluation.holes import copy_of, dig_holes, read_project
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import Scored
from foretype.prompt.formats import Format
from foretype.settings import Settings


def ours(model: Path, server: Sequence[str] = SERVER) -> Callable:
    return partial(editor_for, settings={"model": str(model)}, server=server)


async def calibrate(start: Callable, model: Path) -> None:
    """As on the user's first day: an editor is left idle in one of the tuning projects, until the model is measured."""
    files = read_project(PROJECTS["tuning"][0].fetch(), seed=0)
    with copy_of(files) as root:
        # The editor comes first, so that the engine is the one that its server starts.
        async with start(root) as editor, open_engine(Settings(model=str(model))) as engine:
            await editor.ask(await editor.arrive(dig_holes(files, 1, seed=0)[0]))
            while not calibration.load(
                described := engine.describe(), Format(described.vocabulary, "auto").name
            ).tokens:
                await asyncio.sleep(1)


async def race(
    starters: dict[str, Callable], projects: Sequence[Project], places: int, typist: Typist, keys: int | None = None
) -> dict[str, list[Scored]]:
    """They take turns on each project, so a slow spell of the machine falls on all of them."""
    scored: dict[str, list[Scored]] = {name: [] for name in starters}
    for project in projects:
        files = read_project(project.fetch(), typist.seed)
        holes = dig_holes(files, places, typist.seed)
        typed = [replace(hole, text=hole.text[:keys]) for hole in holes]
        for name, start in starters.items():
            bar = tqdm(typed, f"{project.package}, {name}", unit="place", disable=None)
            takes = [take async for take in typist.replay(files, bar, start)]
            # A suggestion is judged by all that is missing, however little of it was typed.
            scored[name] += [Scored(replace(take, hole=hole)) for take, hole in zip(takes, holes, strict=True)]
    return scored
