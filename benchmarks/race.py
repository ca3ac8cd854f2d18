"""Foretype over LSP and its rivals on llama-server, through one replay."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from benchmarks.projects import Project
from foretype.evaluation.editor import editor_for
from foretype.evaluation.holes import dig_holes, read_project
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import Scored


def ours(model: Path) -> Callable:
    return partial(editor_for, settings={"model": str(model)})


async def race(
    starters: dict[str, Callable], projects: Sequence[Project], places: int, typist: Typist, keys: int | None = None
) -> dict[str, list[Scored]]:
    """They take turns on each project, so a slow spell of the machine falls on all of them."""
    scored: dict[str, list[Scored]] = {name: [] for name in starters}
    for project in projects:
        files = read_project(project.fetch(), typist.seed)
        holes = [replace(hole, text=hole.text[:keys]) for hole in dig_holes(files, places, typist.seed)]
        for name, start in starters.items():
            bar = tqdm(holes, f"{project.package}, {name}", unit="place", disable=None)
            scored[name] += [Scored(take) async for take in typist.replay(files, bar, start)]
    return scored
