"""Turns every source's excerpts into wishes: one budget among them, and no text twice."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from foretype.context.scene import Scene
from foretype.prompt.comments import commented
from foretype.prompt.wishes import Priority, Section, Wish
from foretype.workspace.excerpt import Excerpt

# The share of the budget in which excerpts outrank the far part of the file itself.
_POOL = 0.5
_FEWEST_LINES = 3
# A shorter line, such as a closer, is nobody's text.
_TELLING = 4


def wishes(
    scene: Scene, found: Mapping[str, Iterable[Excerpt]], shares: Mapping[str, float], shown: Sequence[Wish]
) -> Iterator[Wish]:
    """The sources claim from one pool in turn, each up to its share. What they claim outranks the far lines."""
    near = [wish for wish in shown if wish.priority >= Priority.BELOW]
    rows: dict[str, set[int]] = defaultdict(set, {scene.place.location.file: {row for w in near for row in w.rows}})
    lines = {line.strip() for wish in near for line in scene.format.spelled(wish.parts).split("\n")}
    # Where all of the file fits, the rest of the budget is theirs too.
    pool = max(scene.budget * _POOL, scene.budget * 0.95 - sum(wish.tokens for wish in shown))
    scale = pool / _POOL
    for turn, (source, excerpts) in enumerate(found.items()):
        room = min(scale * shares[source], pool)
        for rank, whole in enumerate(excerpts):
            excerpt = whole.without(rows[whole.file])
            if all(len(line) < _TELLING or line in lines for line in _stripped(excerpt)):
                continue
            order = -rank * len(found) - turn
            wish = _wish(scene, source, excerpt, Priority.WEAK_SNIPPET + 1 / (2 - order), order)
            if (fitted := _within(scene, wish, room)) is not None:
                wish = replace(fitted, priority=wish.priority + Priority.SNIPPET - Priority.WEAK_SNIPPET)
                room, pool = room - wish.tokens, pool - wish.tokens
            assert wish.excerpt
            rows[excerpt.file].update(wish.excerpt.rows)
            lines.update(_stripped(wish.excerpt))
            yield wish


def without(scene: Scene, wish: Wish, rows: Container[int]) -> Wish | None:
    """Less the lines that the prompt has as the file's own text."""
    if not (excerpt := wish.excerpt) or excerpt.file != scene.place.location.file:
        return wish
    if (rest := excerpt.without(rows)) == excerpt:
        return wish
    return _wish(scene, wish.source, rest, wish.priority, wish.position[1]) if rest.lines else None


def _within(scene: Scene, wish: Wish, room: float) -> Wish | None:
    """Its most telling lines, if enough of them fit."""
    while wish.tokens > room:
        assert wish.excerpt
        lines = wish.excerpt.lines
        if (count := int(len(lines) * max(room, 0) / wish.tokens)) < _FEWEST_LINES:
            return None
        wish = _wish(scene, wish.source, replace(wish.excerpt, lines=lines[:count]), wish.priority, wish.position[1])
    return wish


def _wish(scene: Scene, source: str, excerpt: Excerpt, priority: float, order: int) -> Wish:
    path, language = excerpt.document.location.path or "untitled", scene.place.language
    section, parts = Section.SNIPPET, scene.format.snippet(path, excerpt.code, language)
    if source == "cells":
        same = excerpt.document.language == language
        section, parts = Section.CELL, ((excerpt.code if same else commented(excerpt.code, language)) + "\n",)
    label = f"{path}:{min(excerpt.rows, default=0) + 1}-{max(excerpt.rows, default=0) + 1}"
    # The best goes last, nearest to the cursor.
    return Wish(source, label, parts, scene.count(parts), priority, (section, order), excerpt=excerpt)


def _stripped(excerpt: Excerpt) -> list[str]:
    return [line.strip() for _, line in excerpt.lines]
