"""The token loop: write the rest of a line for as long as the model is sure of it."""

import re
from collections import defaultdict
from dataclasses import replace
from heapq import nlargest

from foretype.engine.healing import Choice, Lexicon, Predict, Tokens, heal, unconstrained
from foretype.engine.interface import Ending, Line

MAX_LINE_TOKENS = 96
# This many tokens that repeat a short pattern are a loop, not a row of zeros that someone wants.
_LOOP_TOKENS = 30
_FORKS = 5
_LINE_BREAK = re.compile(rb"[\r\n]")
# Half a character, or a control character.
_UNPRINTABLE = re.compile(r"[\ufffd\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_line(predict: Predict, lexicon: Lexicon, prompt: Tokens, taken_back: Tokens, floor: float) -> Line:
    """Continue greedily from `prompt` through the text of `taken_back` to the end of the line."""
    choice, agreement = heal(predict, lexicon, prompt, taken_back)
    written, doubted, confidence, ending = b"", b"", 1.0, None
    forks: dict[bytes, float] = {}
    while not ending:
        (token, shown, probability), *rivals = _likeliest(choice, lexicon)
        for _, other, chance in rivals:
            if other.strip() and not other.startswith(shown or b"\n") and not shown.startswith(other):
                forks[written + other] = confidence * chance
        confidence *= probability
        if shown and confidence < floor:
            doubted, ending = shown, Ending.UNSURE
            break
        written, tokens = written + shown, (*choice.tokens, token)
        if not (text := lexicon.texts[token]):
            ending = Ending.END
        elif _LINE_BREAK.search(text, choice.typed):
            ending = Ending.BREAK
        elif _is_endless(tokens[len(prompt) :]):
            ending = Ending.ENDLESS
        else:
            choice = unconstrained(predict, tokens)
    return replace(_line(written, ending, agreement, doubted), forks=_likeliest_forks(forks))


def _likeliest(choice: Choice, lexicon: Lexicon) -> list[tuple[int, bytes, float]]:
    """A few tokens, the text each adds to the line, and that text's probability: `)` and `)\\n` count as one."""
    totals: dict[bytes, float] = defaultdict(float)
    tokens: dict[bytes, int] = {}
    for token, probability in choice.likeliest():
        shown = _LINE_BREAK.split(lexicon.texts[token][choice.typed :])[0]
        totals[shown] += probability
        tokens.setdefault(shown, token)
    return [(tokens[shown], shown, totals[shown]) for shown in nlargest(_FORKS, totals, key=totals.__getitem__)]


def _likeliest_forks(forks: dict[bytes, float]) -> tuple[str, ...]:
    texts = (fork.decode(errors="replace") for fork in nlargest(_FORKS, forks, key=forks.__getitem__))
    return tuple(text for text in texts if not _UNPRINTABLE.search(text))


def _is_endless(written: Tokens) -> bool:
    tail = written[-_LOOP_TOKENS:]
    loops = len(tail) == _LOOP_TOKENS and any(tail[period:] == tail[:-period] for period in range(1, 8))
    return loops or len(written) >= MAX_LINE_TOKENS


def _line(written: bytes, ending: Ending, agreement: float, doubted: bytes) -> Line:
    text, *unprintable = _UNPRINTABLE.split(written.decode(errors="replace"), maxsplit=1)
    if unprintable and ending is not Ending.ENDLESS:
        return Line(text, Ending.UNSURE, "", agreement)
    return Line(text, ending, doubted.decode(errors="replace"), agreement)
