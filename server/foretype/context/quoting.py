"""Turns every source's excerpts into wishes: one budget among them, and no text twice."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from foretype.context.inputs import PromptInputs
from foretype.prompt.formats import commented
from foretype.prompt.wishes import Priority, Section, Wish
from foretype.workspace.excerpt import PAGE_CHARACTERS, Excerpt

# The share of the budget in which excerpts outrank the far part of the file itself.
_POOL = 0.5
_FEWEST_LINES = 3
# A line with fewer characters, such as a closer, does not make an excerpt new.
_TELLING = 4
# Counting tokens is one step, so of each source only this much is counted: about twice what the whole budget holds.
_CHARACTERS_PER_TOKEN = 8


def wishes(
    inputs: PromptInputs, found: Mapping[str, Iterable[Excerpt]], shares: Mapping[str, float], shown: Sequence[Wish]
) -> Iterator[Wish]:
    """The sources claim from one pool in turn, each up to its share. What they claim outranks the far lines."""
    seen = _Seen(inputs, [wish for wish in shown if wish.priority >= Priority.BELOW])
    # Where all of the file fits, the rest of the budget is theirs too.
    pool = max(inputs.budget * _POOL, inputs.budget * 0.95 - sum(wish.tokens for wish in shown))
    scale, left_over = pool / _POOL, []
    for turn, (source, excerpts) in enumerate(found.items()):
        room, allowance = min(scale * shares[source], pool), max(inputs.budget * _CHARACTERS_PER_TOKEN, PAGE_CHARACTERS)
        for rank, whole in enumerate(excerpts):
            order = -rank * len(found) - turn
            dress = partial(_wish, inputs, source, order=order, priority=Priority.SNIPPET + 1 / (2 - order))
            if not (excerpt := seen.news_in(whole)):
                continue
            if (allowance := allowance - len(excerpt.code)) < 0:
                break
            if wish := _within(room, excerpt, dress):
                room, pool = room - wish.tokens, pool - wish.tokens
                yield seen.add(wish)
            else:
                left_over.append((excerpt, partial(dress, priority=Priority.WEAK_SNIPPET + 1 / (2 - order))))
    for whole, dress in left_over:
        if excerpt := seen.news_in(whole):
            yield seen.add(dress(excerpt))


def without(inputs: PromptInputs, wish: Wish, rows: Container[int]) -> Wish | None:
    """The wish without the lines that the prompt has as the file's own text."""
    if not (excerpt := wish.excerpt) or excerpt.file != inputs.place.location.file:
        return wish
    if (rest := excerpt.without(rows)) == excerpt:
        return wish
    return _wish(inputs, wish.source, rest, wish.priority, wish.position[1]) if rest.lines else None


class _Seen:
    """The text that the prompt has so far, by row and by content."""

    def __init__(self, inputs: PromptInputs, own: Sequence[Wish]) -> None:
        self._rows = defaultdict(set, {inputs.place.location.file: {row for wish in own for row in wish.rows}})
        self._lines = {line.strip() for wish in own for line in inputs.format.spelled(wish.parts).split("\n")}

    def news_in(self, excerpt: Excerpt) -> Excerpt | None:
        """The excerpt without the rows that are shown. None if the others only repeat text from elsewhere."""
        rest = excerpt.without(self._rows[excerpt.file])
        return rest if any(len(line) >= _TELLING for line in _stripped(rest) - self._lines) else None

    def add(self, wish: Wish) -> Wish:
        assert wish.excerpt
        self._rows[wish.excerpt.file].update(wish.excerpt.rows)
        self._lines |= _stripped(wish.excerpt)
        return wish


def _within(room: float, excerpt: Excerpt, dress: Callable[[Excerpt], Wish]) -> Wish | None:
    """A wish for the excerpt's most telling lines, if enough of them fit."""
    while (wish := dress(excerpt)).tokens > room:
        if (count := int(len(excerpt.lines) * room / wish.tokens)) < _FEWEST_LINES:
            return None
        excerpt = replace(excerpt, lines=excerpt.lines[:count])
    return wish


def _wish(inputs: PromptInputs, source: str, excerpt: Excerpt, priority: float, order: int) -> Wish:
    path, language = excerpt.document.location.path or "untitled", inputs.place.language
    section, parts = Section.SNIPPET, inputs.format.snippet(path, excerpt.code, language)
    if source == "cells":
        same = excerpt.document.language == language
        section, parts = Section.CELL, ((excerpt.code if same else commented(excerpt.code, language)) + "\n",)
    label = f"{path}:{min(excerpt.rows) + 1}-{max(excerpt.rows) + 1}"
    # The best excerpt goes last, nearest to the cursor.
    return Wish(source, label, parts, inputs.count(parts), priority, (section, order), excerpt=excerpt)


def _stripped(excerpt: Excerpt) -> set[str]:
    return {line.strip() for _, line in excerpt.lines}
