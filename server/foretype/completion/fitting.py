"""Joins a candidate to the text after the cursor, so that accepting it doubles nothing and loses nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rapidfuzz.distance import LCSseq, Prefix

from foretype.completion.types import Candidate, Step, Suggestion
from foretype.syntax.brackets import ABOVE, Balance, Closer, Kind, Opener
from foretype.syntax.indentation import depth, first_filled, indent
from foretype.syntax.lexing import LETTER, Role
from foretype.workspace.place import Place

_CLOSER = re.compile(r"""\s*+(?:[)\]}>"'`;,:]|</[\w.:-]*>)""")
_CLOSERS = re.compile(rf"(?:{_CLOSER.pattern})*+\s*")
_SEPARATORS = ";,:"
# Text that can open or close nothing, and so needs no lexer.
_PLAIN = re.compile(r"[\w .=+]*")
# A word or a closer, and then an operator or a separator if it is whole.
_STOPPING_POINT = re.compile(rf"""({LETTER}++|[\w)\]}}"'`])(?=(\.|[,:] | [-+*/=<>!&|:]++ )?)""")
_MOST_CLOSERS = 40
_LINES_BELOW = 60


def is_closers(rest: str) -> bool:
    """Whether the rest of a line is only what an editor, or a habit, puts there ahead of time."""
    return bool(_CLOSERS.fullmatch(rest))


def fit(candidate: Candidate, place: Place) -> Suggestion | None:
    """None unless some of the candidate can be accepted with each closer of the buffer still closing its opener."""
    text, rest = candidate.text, place.after.rstrip()
    if not is_closers(rest) or _has_a_string(rest, place):
        return _suggestion(candidate, place, _up_to_the_rest(candidate, rest, place), "", [])
    if _PLAIN.fullmatch(text):
        return _suggestion(candidate, place, text, "", [])
    for attempt in takewhile(str.strip, _attempts(text, place)):
        if joined := _join(attempt, rest, place):
            return _suggestion(candidate, place, joined[0], rest, joined[1])
    return None


def stopping_points(text: str, place: Place, doubted: str = "") -> list[int]:
    """The lengths at which `text` can end: where it reads well, with nothing of its own left open."""
    words = _STOPPING_POINT.finditer(text + doubted[:1])
    ends = sorted({end for word in words for end in (word.end(1), word.end(2)) if 0 < end <= len(text)})
    if not ends or _PLAIN.fullmatch(text):
        return ends
    balance = _balance(text, place, place.after)
    last = min((opener.offset for opener in balance.opened), default=len(text))
    spans = [(closer.opener.offset, closer.stop) for closer in balance.closers if closer.opener]
    return [end for end in ends if end <= last and not any(0 <= start < end < stop for start, stop in spans)]


def is_closed_below(text: str, place: Place) -> bool:
    """Whether the lines under the cursor already close what `text` leaves open."""
    balance = _balance(text, place)
    return any(_surplus(opener, balance, text, place) == 0 for opener in balance.opened)


def _balance(text: str, place: Place, after: str = "") -> Balance:
    return place.nesting.balance(text, place.before, after)


def _has_a_string(rest: str, place: Place) -> bool:
    """Whether what looks like closers, such as `")"`, begins with a whole string of its own."""
    return rest.startswith(("'", '"', "`")) and any(
        closer.opener and closer.opener.offset == 0 for closer in _balance(rest, place).closers
    )


def _attempts(text: str, place: Place) -> Iterator[str]:
    """The text as far as it does no harm below, and then as far as it is a plain insertion."""
    while (harm := min(_harms(text, place), default=None)) is not None:
        text = text[:harm].rstrip()
    yield text
    balance = _balance(text, place, place.after)
    if balance.opened:
        yield (text := text[: max(stopping_points(text, place), default=0)].rstrip())
    ends = [closer.offset for closer in balance.closed] + [balance.comment] * (balance.comment is not None)
    yield text[: max(min(filter(None, ends), default=len(text)), 0)].rstrip() if 0 not in ends else ""


def _harms(text: str, place: Place) -> Iterator[int]:
    """Where the text closes what is closed below, opens what would take a closer from there, or is plainly broken."""
    balance, language = _balance(text, place), place.language
    is_strict = language.grammar and not language.lone_closers
    for closer in balance.closed:
        if closer.text in place.after and (not closer.opener or closer.opener.offset > ABOVE):
            continue
        if not (opener := closer.opener):
            if is_strict and closer.role is Role.CODE and closer.text in ")]":
                yield closer.offset
        elif _is_structure(opener) and (_surplus(opener, balance, text, place) or 0) < 0:
            yield closer.offset
    for opener in balance.opened:
        is_unfinished = opener.kind is Kind.QUOTE and not place.nesting.past(_lines(text, place)).is_in_text
        if (is_strict and is_unfinished) or (_is_structure(opener) and _takes_a_closer(opener, balance, text, place)):
            yield opener.offset


def _is_structure(opener: Opener) -> bool:
    return opener.kind is Kind.ELEMENT or (opener.kind is Kind.BRACKET and opener.role is Role.CODE)


def _takes_a_closer(opener: Opener, balance: Balance, text: str, place: Place) -> bool:
    if depth(first_filled(place.below)) > depth(opener.line) or not _surplus(opener, balance, text, place):
        return False
    outer = [each for each in balance.unclosed if each.offset < 0 and each.closer == opener.closer]
    if opener.closer in ")]":
        return bool(outer) and bool(_closers_below(opener, _scope(opener, balance), text, place))
    return any(line.lstrip().startswith(opener.closer) and depth(line) < depth(opener.line) for line in place.below)


def _surplus(opener: Opener, balance: Balance, text: str, place: Place) -> int | None:
    """How many more of its kind the text leaves open around it than the lines below close. None if they are unseen."""
    scope = _scope(opener, balance)
    if (closers := _closers_below(opener, scope, text, place)) is None:
        return None
    left_open = (each for each in balance.unclosed if each.closer == opener.closer and _is_structure(each))
    return sum(depth(each.line) >= scope for each in left_open) - len(closers)


def _scope(opener: Opener, balance: Balance) -> int:
    """The indentation of the lines that may close it: a block's own, or that of the statement around a call or list."""
    outer = reversed([each for each in balance.unclosed if each.offset <= opener.offset])
    statement = takewhile(lambda each: each.closer in ")]", outer) if opener.closer in ")]" else ()
    return min(depth(each.line) for each in (opener, *statement))


def _closers_below(opener: Opener, scope: int, text: str, place: Place) -> list[Closer] | None:
    """Those of the opener's kind that nothing below opens, down to the end of the scope."""
    lines: list[str] = []
    for line in place.below:
        begins_anew = lines[-1:] == [""] and depth(line) == scope and not _CLOSER.match(line)
        if line.strip() and (depth(line) < scope or begins_anew):
            break
        if len(lines) == _LINES_BELOW:
            return None
        lines.append(line.rstrip())
    if not any(opener.closer in line for line in lines):
        return []
    closers = place.nesting.past(_lines(text, place)).strays(tuple(lines))
    return [closer for closer in closers if closer.text == opener.closer]


def _lines(text: str, place: Place) -> list[str]:
    return (place.before + text).split("\n")


def _join(text: str, rest: str, place: Place) -> tuple[str, list[int]] | None:
    """The text and those closers of the rest that it has not written, and where each of the rest's characters ends."""
    closers, wanted = _CLOSER.findall(rest), _squeezed(rest)
    if len(closers) > _MOST_CLOSERS:
        return None
    for count in reversed(range(len(closers) + 1)):
        written, kept = _squeezed("".join(closers[:count])), "".join(closers[count:])
        if LCSseq.similarity(written, text) < len(written):
            continue
        balance = _balance(text, place, kept)
        if (stops := _written(written, text, balance)) is not None and _may_follow(kept, balance):
            if "\n" in text and kept.lstrip().startswith(("}", "</")):
                kept = f"\n{indent(place.before)}{kept.lstrip()}"
            return text + kept, stops + [len(text) + each.end() for each in re.finditer(r"\S", kept)]
    # An editor also closes what is no opener to the lexer, such as a quote in a regular expression.
    if stops := _in_order(wanted, {each.start(): each[0] for each in re.finditer(r"\\.|.", text)}):
        balance = _balance(text, place)
        # In `"[▮]"`, text that ends the string before the `]` would leave that outside it, if accepted in part.
        if any(each.text in "\"'`" and each.text in rest and each.stop < stops[0] for each in balance.closed):
            return None
        unclosed = balance.unclosed
        is_complete = not any(each.offset >= -len(place.before) and each.closer in rest for each in unclosed)
        return (text, stops) if is_complete else None
    balance = _balance(text, place, rest)
    if not (balance.opened or balance.closed or balance.is_in_comment):
        before, after = (_balance(each, place).closed for each in (rest, text + rest))
        if [closer.opener for closer in before] == [closer.opener for closer in after]:
            return text + rest, [len(text) + each.end() for each in re.finditer(r"\S", rest)]
    return None


def _written(closers: str, text: str, balance: Balance) -> list[int] | None:
    """Where the text writes each of these characters as the buffer meant it: to close what was open at the cursor."""
    marks = {at: text[at] for closer in balance.closed for at in range(closer.offset, min(closer.stop, len(text)))}
    code = text if balance.comment is None else text[: max(balance.comment, 0)] or text
    for at in balance.separators:
        # Any `;` ends a statement, but a comma or a colon within the text is the text's own.
        is_last = not code[at + 1 :].partition("\n")[0].strip() or at - 1 in marks
        if text[at] == ";" or is_last or any(closer.offset > at for closer in balance.closed):
            marks[at] = text[at]
    return _in_order(closers, marks)


def _in_order(characters: str, marks: dict[int, str]) -> list[int] | None:
    remaining = iter(sorted(marks))
    stops = [next((at + 1 for at in remaining if marks[at] == character), 0) for character in characters]
    return stops if all(stops) else None


def _may_follow(kept: str, balance: Balance) -> bool:
    """Whether, after the text, these closers close what was open before it."""
    if not kept:
        return True
    if balance.is_in_comment or any(opener.role is not Role.STRING for opener in balance.opened):
        return False
    kept = _squeezed(kept).lstrip(_SEPARATORS)
    for opener in reversed(balance.unclosed):
        if opener.offset < 0 and opener.closer and kept.startswith(opener.closer):
            kept = kept.removeprefix(opener.closer).lstrip(_SEPARATORS)
        elif opener.kind is Kind.BRACKET and opener.role is Role.CODE:
            break
    return not kept


def _up_to_the_rest(candidate: Candidate, rest: str, place: Place) -> str:
    """In the middle of a line: the text up to where it runs into the rest of that line."""
    text, wanted = candidate.text, rest.lstrip()
    balance = _balance(text, place, rest if candidate.leads_into_rest else "")
    spans = [(closer.opener.offset, closer.stop) for closer in balance.closers if closer.opener]
    ends = [opener.offset for opener in balance.opened] + [closer.offset for closer in balance.closed]
    last = min(ends + [at for at in [balance.comment] if at is not None and at >= 0], default=len(text))

    def is_whole(stop: int) -> bool:
        return stop <= last and not any(0 <= start < stop < end for start, end in spans)

    first = rf"(?<!{LETTER}){word[0]}(?!{LETTER})" if (word := re.match(f"{LETTER}+", wanted)) else re.escape(wanted[0])
    meetings = [match.start() for match in re.finditer(first, text) if is_whole(match.start())]
    if place.language.is_comment(wanted) and not meetings and is_whole(len(text)):
        meetings = [len(text)]
    elif candidate.leads_into_rest:
        # A model that knows the rest may still write all of it again, but part of it is its own text.
        meetings = [at for at in meetings if text[at:].strip() == wanted] or [len(text)] * is_whole(len(text))
    text = text[: max(meetings, key=lambda at: Prefix.similarity(text[at:], wanted), default=0)]
    return text.rstrip() if rest != wanted else text


def _suggestion(candidate: Candidate, place: Place, joined: str, rest: str, stops: Sequence[int]) -> Suggestion | None:
    """`joined` takes the place of `rest`, whose characters end at `stops` in it."""
    # An insertion displays best, so the rest is overwritten only when something must come between or after its closers.
    if rest and joined.endswith(rest) and stops[0] > len(joined) - len(rest):
        joined, rest, stops = joined.removesuffix(rest), "", []
    if not joined.strip():
        return None
    start, end = place.span_of(place.before if candidate.dedents else "", rest)
    steps = () if _PLAIN.fullmatch(joined) else _steps(joined, place, rest, stops)
    return Suggestion(place.location.uri, place.revision, start, end, joined, candidate.probability, steps)


def _steps(text: str, place: Place, rest: str, stops: Sequence[int]) -> tuple[Step, ...]:
    """Accepting part of the text leaves the closers that it has not reached, and closes what that part opens."""
    balance = _balance(text, place, place.after.removeprefix(rest))
    around = {opener.closer for opener in balance.unclosed if opener.offset < 0 and place.below}
    # Each closer, with the lengths of accepted text for which it must stand after the cursor.
    owed = [(piece, range(stop)) for piece, stop in zip(re.findall(r"\s*\S", rest), stops, strict=True)]
    own = [
        (each.text, range(each.opener.offset + 1, each.stop))
        for each in balance.closers
        if each.opener and not each.is_foreign
    ]
    is_enclosed = place.after.removeprefix(rest).strip() or any(closer in around for closer, _ in own)
    owed += [(closer, span) for closer, span in own if is_enclosed or span.stop < max(stops, default=0)]
    owed.sort(key=lambda each: each[1].stop)
    cuts = sorted({edge for _, span in owed for edge in (span.start, span.stop)} | {0, len(text)})
    return tuple(
        Step(text[start:stop], "".join(closer for closer, span in owed if stop in span))
        for start, stop in zip(cuts, cuts[1:] if owed else (), strict=False)
    )


def _squeezed(text: str) -> str:
    return "".join(text.split())
