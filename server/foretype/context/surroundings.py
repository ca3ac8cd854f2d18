"""Wishes for the file's own text, a few lines each, ranked by their distance from the cursor."""

from collections.abc import Iterator
from dataclasses import replace

from foretype.context.scene import Scene
from foretype.prompt.wishes import Priority, Section, Wish

# Wishes above the cursor start on multiples of this, so that prompts at nearby places start alike.
_LINES = 4
# The shares of the budget that outrank snippets.
_NEAR_SHARE = 0.4
_BELOW_SHARE = 0.2


def most_lines(budget: int) -> int:
    """Lines of code average well over four tokens."""
    return budget // 4


def wishes(scene: Scene) -> Iterator[Wish]:
    yield from _above(scene)
    if scene.format.reads_below:
        yield from _below(scene)


def _above(scene: Scene) -> Iterator[Wish]:
    place, typed = scene.place, scene.place.before
    while (spent := scene.count((typed,))) > scene.budget * 0.75:
        typed = typed[len(typed) // 4 + 1 :]
    yield _wish(scene, range(place.line, place.line + 1), typed, Priority.CURSOR_LINE, Section.ABOVE)

    stop, top = place.line, max(place.top, place.line - most_lines(scene.budget))
    while stop > top and spent < scene.budget and typed == place.before:
        start = max((stop - 1) // _LINES * _LINES, place.top)
        text = "".join(f"{line}\n" for line in place.above[start - place.top : stop - place.top])
        wish = _wish(scene, range(start, stop), text, 1 / (place.line - start + 1), Section.ABOVE)
        spent += wish.tokens
        rank = Priority.NEAR_ABOVE if spent <= scene.budget * _NEAR_SHARE else Priority.FAR_ABOVE
        yield replace(wish, priority=rank + wish.priority)
        stop = start


def _below(scene: Scene) -> Iterator[Wish]:
    place, spent = scene.place, 0
    for offset in range(0, len(place.below), _LINES // 2):
        lines = place.below[offset : offset + _LINES // 2]
        rows = range(place.line + 1 + offset, place.line + 1 + offset + len(lines))
        text = "".join(f"{line}\n" for line in lines)
        wish = _wish(scene, rows, text, Priority.BELOW + 1 / (offset + 2), Section.BELOW)
        if (spent := spent + wish.tokens) > scene.budget * _BELOW_SHARE:
            return
        yield wish


def _wish(scene: Scene, rows: range, text: str, priority: float, section: Section) -> Wish:
    label = "cursor line" if scene.place.line in rows else f"lines {rows.start + 1}-{rows.stop}"
    return replace(scene.wish(label, (text,), priority, section, rows.start), rows=rows)
