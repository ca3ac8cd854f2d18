"""Wishes for the file itself: its name, its language, and its lines, ranked by their distance from the cursor."""

from collections.abc import Iterator
from dataclasses import replace

from foretype.context.inputs import PromptInputs
from foretype.prompt.budgets import most_lines
from foretype.prompt.formats import commented, language_line
from foretype.prompt.wishes import Priority, Section, Wish

# Wishes above the cursor start on rows that are multiples of this, so that prompts at nearby places start alike.
_LINES = 4
# The shares of the budget in which the lines above and below the cursor outrank excerpts.
_NEAR_SHARE, _BELOW_SHARE = 0.4, 0.2
_SHORT_FILE_LINES = 10


def wishes(inputs: PromptInputs) -> Iterator[Wish]:
    yield from _heading(inputs)
    yield from _above(inputs)
    if inputs.format.reads_below:
        yield from _below(inputs)


def _heading(inputs: PromptInputs) -> Iterator[Wish]:
    place, path = inputs.place, inputs.place.location.path
    # Formats with file separators have a place of their own for the path.
    named_by_format = bool(path) and inputs.format.separates_files
    if path and not named_by_format:
        yield inputs.wish("path", (commented(f"filepath: {path}", place.language),), Priority.PATH, Section.PATH)

    # A language line is often a shebang, which suggests a script, so it is left out where the text shows the language.
    short = place.line + len(place.below) < _SHORT_FILE_LINES
    has_shebang = (*place.above, place.before)[0].startswith("#!")
    if (short or not path) and not named_by_format and not has_shebang:
        priority = Priority.LANGUAGE if path else Priority.PATH
        yield inputs.wish("language", (language_line(place.language),), priority, Section.LANGUAGE)


def _above(inputs: PromptInputs) -> Iterator[Wish]:
    place, typed = inputs.place, inputs.place.before
    while (spent := inputs.count((typed,))) > inputs.budget * 0.75:
        typed = typed[len(typed) // 4 + 1 :]
    yield _wish(inputs, range(place.line, place.line + 1), typed, Priority.CURSOR_LINE, Section.ABOVE)

    stop, top = place.line, max(place.top, place.line - most_lines(inputs.budget))
    while stop > top and spent < inputs.budget and typed == place.before:
        start = max((stop - 1) // _LINES * _LINES, place.top)
        text = "".join(f"{line}\n" for line in place.above[start - place.top : stop - place.top])
        wish = _wish(inputs, range(start, stop), text, 1 / (place.line - start + 1), Section.ABOVE)
        spent += wish.tokens
        rank = Priority.NEAR_ABOVE if spent <= inputs.budget * _NEAR_SHARE else Priority.FAR_ABOVE
        yield replace(wish, priority=rank + wish.priority)
        stop = start


def _below(inputs: PromptInputs) -> Iterator[Wish]:
    place, spent = inputs.place, 0
    for offset in range(0, len(place.below), _LINES // 2):
        lines = place.below[offset : offset + _LINES // 2]
        rows = range(place.line + 1 + offset, place.line + 1 + offset + len(lines))
        text = "".join(f"{line}\n" for line in lines)
        wish = _wish(inputs, rows, text, Priority.BELOW + 1 / (offset + 2), Section.BELOW)
        if (spent := spent + wish.tokens) > inputs.budget * _BELOW_SHARE:
            return
        yield wish


def _wish(inputs: PromptInputs, rows: range, text: str, priority: float, section: Section) -> Wish:
    label = "cursor line" if inputs.place.line in rows else f"lines {rows.start + 1}-{rows.stop}"
    return replace(inputs.wish(label, (text,), priority, section, rows.start), rows=rows)
