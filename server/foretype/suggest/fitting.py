"""Joins a draft to the rest of the cursor's line, so that accepting it doubles nothing and loses nothing."""

import re

from rapidfuzz.distance import Prefix

from foretype.suggest.draft import Draft, Suggestion
from foretype.suggest.trimming import trim
from foretype.syntax.brackets import balance
from foretype.syntax.indentation import indent
from foretype.workspace.place import Place

_CLOSERS = re.compile(r"""[\s)\]}"'`;,:]*""")
_SEPARATORS = ";,:"


def is_closers(rest: str) -> bool:
    """Whether the rest of a line is only what an editor, or a habit, puts there ahead of time."""
    return bool(_CLOSERS.fullmatch(rest))


def fit(draft: Draft, place: Place) -> Suggestion | None:
    rest = place.after.rstrip()
    joined = _join_closers(draft.text, rest, place) if is_closers(rest) else _join_text(draft, rest, place)
    erases = place.before if draft.dedents else ""
    # An insertion displays best, so the rest is overwritten only when something must follow it.
    if joined.endswith(rest):
        text = joined[: len(joined) - len(rest)]
        return Suggestion(text, erases) if text.strip() else None
    return Suggestion(joined, erases, overwrites=rest)


def _join_closers(text: str, rest: str, place: Place) -> str:
    """The text, then each of the rest's closers that the text has not written itself."""
    marks = balance(text, place.language, after=place.before)
    written = {mark.offset + step: character for mark in marks.closed for step, character in enumerate(mark.text)}
    missing, matched = "", -1
    for character in "".join(rest.split()):
        if missing:
            found = None
        elif character in _SEPARATORS:
            found = _separator_in(text, matched + 1, character)
        else:
            found = next((offset for offset in written if offset > matched and written[offset] == character), None)
        if found is None:
            missing += character
        else:
            matched = found
    if not missing:
        return text
    # With the spaces that the buffer has between them.
    missing = str(re.findall(rf"(?:\s*\S){{{len(missing)}}}$", rest)[0])
    if "\n" in text and missing.lstrip().startswith("}"):
        return f"{text}\n{indent(place.before)}{missing.lstrip()}"
    if marks.opened:
        # The buffer's closers would pair with the wrong openers.
        return trim(text, place) + rest if matched < 0 else rest
    return text + missing


def _separator_in(text: str, start: int, separator: str) -> int | None:
    """A separator counts as written if it directly follows the last closer, or ends its line."""
    if start and text.startswith(separator, start):
        return start
    match = re.compile(rf"{separator}(?=\s*(\s(#|//|--).*)?$)", re.MULTILINE).search(text, start)
    return match.start() if match else None


def _join_text(draft: Draft, rest: str, place: Place) -> str:
    """The text up to where it runs into the rest of the line, then that rest."""
    text, wanted = draft.text, rest.lstrip()

    def is_whole(piece: str) -> bool:
        marks = balance(piece, place.language, after=place.before)
        return not marks.opened and not marks.closed

    first = re.escape(wanted[0]) if not (word := re.match(r"\w+", wanted)) else rf"\b{word[0]}\b"
    meetings = [match.start() for match in re.finditer(first, text) if is_whole(text[: match.start()])]
    if wanted.startswith(place.language.comment.start) and not meetings and is_whole(text):
        meetings = [len(text)]
    elif draft.leads_into_rest:
        # A model that knows the rest may still write all of it again, but part of it is its own text.
        meetings = [at for at in meetings if text[at:].strip() == wanted] or ([len(text)] if is_whole(text) else [])
    if not meetings:
        return rest
    meeting = max(meetings, key=lambda at: Prefix.similarity(text[at:], wanted))
    return (text[:meeting].rstrip() if rest != wanted else text[:meeting]) + rest
