"""Whether a suggestion is shown or hidden.

`decide` has the last word. The generator asks the other rules here as it goes, so that it writes nothing for nothing.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from foretype.completion.types import Candidate, Miss, Suggestion
from foretype.settings import Settings
from foretype.syntax.indentation import depth
from foretype.workspace.place import Place

# One wrong line spoils a suggestion, so the lines after the first must be at least this likely.
_FURTHER_LINES = 0.5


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
