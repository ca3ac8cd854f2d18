"""How many of the names that the rest of a line uses are in its prompt. Only the model's vocabulary is used."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from benchmarks.quality.cursors import Cursor, anywhere
from benchmarks.quality.installed import Installed
from benchmarks.quality.shares import share
from benchmarks.quality.trial import scenes
from foretype.engine.interface import Engine
from foretype.evaluation.holes import dig_holes, read_project
from foretype.evaluation.scores import table
from foretype.settings import Settings
from foretype.syntax.languages import identify
from foretype.workspace.postings import WORD

# Of each project: the lines that are drawn, and the most cursors that are kept for each kind of name.
_LINES, _CURSORS = 1200, 120


def before_library_names(installed: Installed) -> list[Cursor]:
    """At any character of a line, where the rest of it uses a name that an installed library defines."""
    holes, choose = dig_holes(files := _sources(installed), _LINES, seed=0), random.Random(0)
    judged = installed.library_names([(hole.path, hole.before.count("\n")) for hole in holes])
    cursors = []
    for hole, used in zip(holes, judged, strict=True):
        column = choose.randrange(len(hole.text.partition("\n")[0].rstrip()))
        typed = replace(hole, before=hole.before + hole.text[:column], text=hole.text[column:])
        start = len(typed.before.rpartition("\n")[2])
        if names := frozenset(name for name, end in used if end > start and WORD.fullmatch(name)):
            cursors.append(Cursor(files, typed, names, root=installed.root))
    return cursors[:_CURSORS]


def before_own_names(installed: Installed) -> list[Cursor]:
    cursors = anywhere(_sources(installed), 2 * _CURSORS, seed=0)
    return [replace(cursor, root=installed.root) for cursor in cursors if cursor.names][:_CURSORS]


def _sources(installed: Installed) -> dict[str, str]:
    """The files in the project's own language. Some ship another's scripts too."""
    files, language = read_project(installed.install(), seed=0), installed.project.language.lower()
    return {path: text for path, text in files.items() if identify("", path).name.startswith(language)}


async def report(engine: Engine, projects: Iterable[Installed], settings: Settings) -> str:
    rows = [["Names", "Cursors", "Names", "In the prompt", "Of those new to the file", "In the prompt"]]
    for language in ("Python", "TypeScript"):
        chosen = [each for each in projects if each.project.language == language]
        for whose, draw in (("libraries'", before_library_names), ("project's", before_own_names)):
            cursors = [cursor for each in chosen for cursor in draw(each)]
            rows.append([f"{language}, the {whose}", str(len(cursors)), *await _reached(engine, cursors, settings)])
    return table(rows)


async def _reached(engine: Engine, cursors: Sequence[Cursor], settings: Settings) -> list[str]:
    counts = []
    async for cursor, completer, place in scenes(engine, cursors, settings):
        shown = set(WORD.findall(completer.explain(place).spelled(place)))
        new = cursor.names - set(WORD.findall(cursor.hole.before + " " + cursor.hole.after))
        counts.append([len(names) for names in (cursor.names, cursor.names & shown, new, new & shown)])
    names, reached, new, new_reached = zip(*counts, strict=True)
    return [str(sum(names)), share(reached, names), str(sum(new)), share(new_reached, new)]
