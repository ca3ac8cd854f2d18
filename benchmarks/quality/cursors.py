"""Cursors in real code, each with the text that its author wrote next."""

import random
import re
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from foretype.evaluation.holes import Hole, dig_holes
from foretype.syntax.languages import identify
from foretype.syntax.outline import Definition, Outline, outline, parts
from foretype.workspace.postings import WORD


@dataclass(frozen=True)
class Cursor:
    # The project as it is on the disk, and the open tabs as they were opened.
    files: Mapping[str, str]
    hole: Hole
    # The names that the project defines and the rest of the line uses.
    names: frozenset[str]
    # What a tab was changed to since, by its path.
    edited: tuple[tuple[str, str], ...] = ()
    # If the file is a notebook, its cells before the one in `hole`.
    cells: tuple[str, ...] = ()
    # Where the files are already, with the libraries that they use.
    root: Path | None = None

    @property
    def truth(self) -> str:
        return self.hole.text.partition("\n")[0].rstrip()


def anywhere(files: Mapping[str, str], count: int, seed: int) -> list[Cursor]:
    """At any character of a line but its last two. The rest of the line and the next two are missing."""
    choose, defined = random.Random(seed), defined_names(files)
    cursors = []
    for hole in dig_holes(files, count, seed):
        line = hole.text.partition("\n")[0].rstrip()
        column = choose.randrange(max(len(line) - 2, 1))
        used = {word[0] for word in WORD.finditer(line) if word.end() > column}
        # A name that only the missing lines define is not yet in the project.
        here = defined_names({hole.path: hole.before + hole.after})
        names = {name for name in used if name in here or defined.get(name, {}).keys() - {hole.path}}
        typed = replace(hole, before=hole.before + line[:column], text=hole.text[column:])
        cursors.append(Cursor(files, typed, frozenset(names)))
    return cursors


def before_foreign_names(files: Mapping[str, str], count: int, seed: int) -> list[Cursor]:
    return [cursor for cursor, *_ in islice(_before_names(files, seed), count)]


def _before_names(files: Mapping[str, str], seed: int) -> Iterator[tuple[Cursor, str, str]]:
    """Just before a name that one other file alone defines, with the name and that file."""
    defined = defined_names(files)
    for hole in dig_holes(files, 600, seed):
        for word in WORD.finditer(hole.text.partition("\n")[0]):
            homes = defined.get(word[0], ())
            if len(homes) == 1 and hole.path not in homes and len(word[0]) > 5:
                typed = replace(hole, before=hole.before + hole.text[: word.start()], text=hole.text[word.start() :])
                yield Cursor(files, typed, frozenset([word[0]])), word[0], min(homes)
                break


def after_renames(files: Mapping[str, str], count: int, seed: int) -> list[Cursor]:
    """The name has just been changed where it is defined, and a use of it is half typed again."""
    cursors = []
    for cursor, name, home in _before_names(files, seed):
        new = f"{name}_checked" if "_" in name else f"{name}Checked"
        lines = files[home].split("\n")
        row = defined_names({home: files[home]})[name][home]
        lines[row] = re.sub(rf"\b{name}\b", new, lines[row])
        hole, half = cursor.hole, len(name) // 2
        hole = replace(hole, before=hole.before + new[:half], text=new[half:] + hole.text[len(name) :])
        hole = replace(hole, tabs={**hole.tabs, home: files[home]})
        if new in lines[row]:
            cursors.append(Cursor(files, hole, frozenset([new]), edited=((home, "\n".join(lines)),)))
    return cursors[:count]


def in_notebooks(files: Mapping[str, str], count: int, seed: int) -> list[Cursor]:
    """The file alone, cut into a cell at each blank line."""
    cursors = []
    for cursor in anywhere(files, count, seed):
        *cells, before = cursor.hole.before.split("\n\n")
        hole = replace(cursor.hole, before=before, after=cursor.hole.after.partition("\n\n")[0], tabs={})
        cursors.append(
            Cursor({hole.path: ""}, hole, cursor.names & set(WORD.findall("\n".join(cells))), cells=tuple(cells))
        )
    return cursors


def defined_names(files: Mapping[str, str]) -> dict[str, dict[str, int]]:
    """For each name, members included, the files that define it and the row."""
    homes: dict[str, dict[str, int]] = {}

    def note(definition: Definition, path: str, top: int) -> None:
        homes.setdefault(definition.name, {})[path] = top + definition.header.start
        for member in definition.members:
            note(member, path, top)

    for path, text in files.items():
        lines, grammar = text.split("\n"), identify("", path).grammar
        for rows in parts(lines) if grammar else ():
            for definition in _finished(outline(grammar, lines[rows.start : rows.stop])).definitions:
                note(definition, path, rows.start)
    return homes


def _finished(steps: Generator[None, None, Outline]) -> Outline:
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        return finished.value
