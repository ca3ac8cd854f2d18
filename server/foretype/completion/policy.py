"""Whether a suggestion is shown or hidden.

`decide` has the last word. The generator asks the other rules here as it goes, so that it writes nothing for nothing.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from foretype.completion.types import Candidate, Miss, Suggestion
from foretype.engine.interface import Line, StopReason
from foretype.settings import Settings
from foretype.syntax.indentation import depth
from foretype.syntax.lexing import LETTER
from foretype.workspace.place import Place

# One wrong line spoils a suggestion, so the lines after the first must be at least this likely.
_FURTHER_LINES = 0.5
# Reading and accepting a suggestion costs about this many keys. A shorter one is worth a little if it ends the line.
_ACCEPTING, _LEAST_GAIN = 3, 0.5
# Where `confidence` is one half, a wrong suggestion counts as this many keys lost.
_MISTAKE = 4
# The end of a word is left to the editor's own menu, unless it has this many characters.
_SHORTEST_TAIL = 5


def decide(
    place: Place, candidate: Candidate, fitted: Suggestion | None, *, ghost: bool, explicit: bool = False
) -> Suggestion | Miss:
    """`ghost` is whether the editor shows suggestions as ghost text, and not in a menu."""
    if not candidate.text.strip():
        return Miss.UNSURE if candidate.is_cut else Miss.FINISHED
    if not fitted:
        return Miss.MISFIT
    if not explicit and is_third_in_a_row(fitted.line_at(place), place.above):
        return Miss.REPEAT
    # Ghost text is drawn from the cursor on, so it cannot show that indentation will go.
    return Miss.TOO_FAR_LEFT if ghost and fitted.start < place.cursor else fitted


def best_length(line: Line, lengths: Iterable[int], place: Place, confidence: float) -> int:
    """How much of the line saves the most keys for the risk of being wrong. Zero if no part is worth showing."""
    risk = _MISTAKE * confidence / max(1 - confidence, 1e-6)

    def worth(length: int) -> float:
        text = line.text[:length]
        if place.word and length < _SHORTEST_TAIL and re.fullmatch(f"{LETTER}+", text):
            return 0
        chance = line.probability_of(length)
        ends_line = length == len(line.text) and line.stop_reason is not StopReason.UNSURE
        return chance * max(len(text.strip()) - _ACCEPTING, _LEAST_GAIN * ends_line) - (1 - chance) * risk

    return max((length for length in lengths if worth(length) > 0), key=worth, default=0)


def further_confidence(settings: Settings) -> float:
    return max(settings.confidence, _FURTHER_LINES)


def copies_next_line(line: str, below: Sequence[str]) -> bool:
    return any(depth(line) == depth(following) and _gist(line) == _gist(following) for following in _filled(below, 1))


def is_third_in_a_row(line: str, above: Sequence[str]) -> bool:
    return _filled(reversed(above), 2) == [line, line]


def _filled(lines: Iterable[str], count: int) -> list[str]:
    return list(islice(filter(str.strip, lines), count))


def _gist(line: str) -> str:
    """The line without what a model changes when it copies: spaces, the kind of quote and small punctuation."""
    return re.sub(r"""[\s"'.,;]""", "", line)
