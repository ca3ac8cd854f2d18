"""Prints tables of docs/benchmarks.md. Nothing else should run meanwhile."""

import argparse
import asyncio
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from benchmarks.projects import PROJECTS
from benchmarks.quality import infilling, scale
from benchmarks.quality import libraries as library_names
from benchmarks.quality.context import compared, without
from benchmarks.quality.cursors import after_renames, anywhere, before_foreign_names, in_notebooks
from benchmarks.quality.installed import INSTALLED
from benchmarks.race import race
from foretype.cli.loading import loaded
from foretype.evaluation.editor import editor_for
from foretype.evaluation.holes import read_project
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import figures, figures_table
from foretype.settings import Settings


async def recipe(options, settings):
    setups = {"Foretype": settings, "Copilot's recipe, healed": replace(settings, recipe="copilot")}
    return await _compare(options, anywhere, 125, setups)


async def sources(options, settings):
    """Each source, where it has a chance. A smaller prompt takes less time, and leaves more to the sources."""
    settings = replace(settings, prompt_tokens=512)

    def without_each(*names):
        return {"All sources": settings} | {f"Without {name}": without(settings, name) for name in names}

    tables = (
        await _compare(options, anywhere, 30, without_each("project", "tabs", "definitions")),
        await _compare(options, before_foreign_names, 12, without_each("project", "definitions")),
        await _compare(options, after_renames, 12, without_each("edits")),
        await _compare(options, in_notebooks, 12, without_each("cells")),
    )
    return "\n\n".join(tables)


async def libraries(options, settings):
    async with loaded(settings) as engine:
        return await library_names.report(engine, INSTALLED[options.projects], settings)


async def eagerness(options, settings):
    starters = {
        f"confidence={value}": partial(editor_for, settings={"model": settings.model, "confidence": value})
        for value in (0.3, 0.5, 0.7)
    }
    scored = await race(starters, PROJECTS[options.projects], 3, Typist(seed=4))
    return figures_table({name: figures(takes) for name, takes in scored.items()})


async def index(*_):
    return await scale.report()


async def humaneval(options, settings):
    if not options.data:
        parser.error("humaneval needs --data")
    async with loaded(settings) as engine:
        return await infilling.report(engine, settings, options.data, options.every)


async def _compare(options, scenes, count, setups):
    projects = [read_project(project.fetch(), seed=0) for project in PROJECTS[options.projects]]
    cursors = [cursor for files in projects for cursor in scenes(files, count, seed=0)]
    async with loaded(next(iter(setups.values()))) as engine:
        return await compared(engine, cursors, setups)


PARTS = {part.__name__: part for part in (recipe, sources, libraries, eagerness, index, humaneval)}

parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
parser.add_argument("parts", nargs="+", choices=PARTS, metavar="PART", help=", ".join(PARTS))
parser.add_argument("--model", default="tiny")
parser.add_argument("--projects", choices=PROJECTS, default="reporting")
parser.add_argument("--data", type=Path, help="for humaneval: one of its .jsonl.gz files")
parser.add_argument("--every", type=int, default=1, metavar="N", help="for humaneval: take every Nth task")

if __name__ == "__main__":
    options = parser.parse_args()
    for name in options.parts:
        report = asyncio.run(PARTS[name](options, Settings(model=options.model, prompt_tokens=1024)))
        print(f"## {name}\n\n{report}\n", flush=True)
