"""The project's n-grams: what followed the last few words wherever else they stand. Asking costs no model time.

Text is matched as bytes, so a half-typed word matches like any other, and without indentation, so depth makes no
difference. Python's own substring search needs no index, and takes under a millisecond for a megabyte.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from foretype.engine.interface import GAP, Calibration, Prompt

# The lengths of a match, in bytes. All the places that match as far as the last length reached have a say.
_LENGTHS = (3, 5, 8, 12, 18, 28, 48)
# Enough text for the longest match once its indentation is gone.
_LOOK_BACK = 400
_MOST_PLACES = 12
_CONTINUATION = 32
# A place in the file that is being typed in counts for this many elsewhere.
_OWN_VOTES = 4
_INDENTATION = re.compile(rb"\n\s+")


class Match(NamedTuple):
    length: int
    # What follows at each place, and that place's votes.
    places: tuple[tuple[bytes, int], ...]


class Ngrams:
    """Never changes, so that one thread can search it while another makes its successor."""

    def __init__(self, own: bytes = b"", others: dict[str, bytes] | None = None, joined: bytes | None = None) -> None:
        self._own, self._others, self._joined = own, others or {}, joined
        self.match = lru_cache(512)(self._match)

    def with_text(self, name: str, text: str) -> "Ngrams":
        """The empty name stands for the file that is being typed in, and empty text takes a name out."""
        data = text.encode()
        if not name:
            return Ngrams(data, self._others, self._joined)
        others = {other: each for other, each in self._others.items() if other != name}
        return Ngrams(self._own, others | {name: data} if data else others)

    def _match(self, before: bytes) -> Match | None:
        if self._joined is None:
            self._joined = GAP.encode().join(self._others.values())
        found: Match | None = None
        # The text that matches further cannot come before the first place that matches less.
        starts = [0, 0]
        for length in _LENGTHS:
            needle, places = before[-length:], []
            for index, (text, votes) in enumerate(((self._own, _OWN_VOTES), (self._joined, 1))):
                ends = list(_ends_of(needle, text, starts[index])) if len(needle) == length else []
                starts[index] = max(ends[0] - _LENGTHS[-1], 0) if ends else len(text)
                places += [(text[end : end + _CONTINUATION].partition(GAP.encode())[0], votes) for end in ends]
            if not places:
                break
            found = Match(length, tuple(places))
        return found


def _ends_of(needle: bytes, text: bytes, start: int) -> Iterator[int]:
    for _ in range(_MOST_PLACES):
        if not (start := text.find(needle, start) + 1):
            return
        # The lines above the cursor match themselves, and nothing follows there.
        if text[(end := start - 1 + len(needle)) : end + 1] not in (b"", GAP.encode()):
            yield end


@dataclass(frozen=True)
class Guide:
    """What steers the model's odds for one client."""

    ngrams: Ngrams = field(default_factory=Ngrams)
    calibration: Calibration = field(default_factory=Calibration)
    # The text before the cursor, which in a FIM prompt is not all at its end.
    before: bytes = b""

    def with_text(self, name: str, text: str) -> "Guide":
        return replace(self, ngrams=self.ngrams.with_text(name, text))

    def at(self, prompt: Prompt, lead: str) -> "Guide":
        typed = prompt[-1] if prompt and isinstance(prompt[-1], str) else ""
        return replace(self, before=(lead + typed)[-_LOOK_BACK:].encode())

    def match(self, written: bytes) -> Match | None:
        return self.ngrams.match(_INDENTATION.sub(b"\n", (self.before + written)[-_LOOK_BACK:])[-_LENGTHS[-1] :])

    def is_in_indentation(self, written: bytes) -> bool:
        return not (self.before + written).rpartition(b"\n")[2].strip()


def evidence(match: Match, unanimity: float, prompt_tokens: int) -> tuple[float, ...]:
    """What an n-gram's weight depends on, in the order of `Calibration.ngram_weights`."""
    is_own = any(votes == _OWN_VOTES for _, votes in match.places)
    is_short_prompt = prompt_tokens < 400
    return (
        1.0,
        math.log(match.length / 12),
        unanimity - 1,
        math.log(len(match.places)),
        float(is_own),
        float(is_short_prompt),
    )
