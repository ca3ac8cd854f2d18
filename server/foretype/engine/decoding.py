"""The token loop: write the rest of a line for as long as the model is sure of it."""

import re
from collections import defaultdict

from foretype.engine.healing import Choice, Lexicon, Predict, Tokens, heal, unconstrained
from foretype.engine.interface import Ending, Line

MAX_LINE_TOKENS = 96
# This many tokens that repeat a short pattern are a loop, not a row of zeros that someone wants.
_LOOP_TOKENS = 30
_LINE_BREAK = re.compile(rb"[\r\n]")
# Half a character, or a control character.
_UNPRINTABLE = re.compile(r"[\ufffd\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_line(predict: Predict, lexicon: Lexicon, prompt: Tokens, taken_back: Tokens, floor: float) -> Line:
    """Continue greedily from `prompt` through the text of `taken_back` to the end of the line."""
    choice, agreement = heal(predict, lexicon, prompt, taken_back)
    written, confidence = b"", 1.0
    while True:
        token, shown, probability = _likeliest(choice, lexicon)
        confidence *= probability
        if shown and confidence < floor:
            return _line(written, Ending.UNSURE, agreement, doubted=shown)
        written += shown
        if not (text := lexicon.texts[token]):
            return _line(written, Ending.END, agreement)
        if _LINE_BREAK.search(text, choice.typed):
            return _line(written, Ending.BREAK, agreement)
        tokens = (*choice.tokens, token)
        if _is_endless(tokens[len(prompt) :]):
            return _line(written, Ending.ENDLESS, agreement)
        choice = unconstrained(predict, tokens)


def _likeliest(choice: Choice, lexicon: Lexicon) -> tuple[int, bytes, float]:
    """A token, the text it adds to the line, and that text's probability: `)` and `)\\n` count as one."""
    totals: dict[bytes, float] = defaultdict(float)
    tokens: dict[bytes, int] = {}
    for token, probability in choice.likeliest():
        shown = _LINE_BREAK.split(lexicon.texts[token][choice.typed :])[0]
        totals[shown] += probability
        tokens.setdefault(shown, token)
    shown = max(totals, key=totals.__getitem__)
    return tokens[shown], shown, totals[shown]


def _is_endless(written: Tokens) -> bool:
    tail = written[-_LOOP_TOKENS:]
    loops = len(tail) == _LOOP_TOKENS and any(tail[period:] == tail[:-period] for period in range(1, 8))
    return loops or len(written) >= MAX_LINE_TOKENS


def _line(written: bytes, ending: Ending, agreement: float, doubted: bytes = b"") -> Line:
    text, *unprintable = _UNPRINTABLE.split(written.decode(errors="replace"), maxsplit=1)
    if unprintable and ending is not Ending.ENDLESS:
        return Line(text, Ending.UNSURE, "", agreement)
    return Line(text, ending, doubted.decode(errors="replace"), agreement)
