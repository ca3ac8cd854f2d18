"""Short windows from the whole project, on the lines between code like that around the cursor."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import takewhile
from math import log

import numpy as np

from foretype.context.inputs import Source
from foretype.workspace.document import Document
from foretype.workspace.excerpt import Excerpt, excerpt_of, outward, quotable
from foretype.workspace.index import Index
from foretype.workspace.place import Place
from foretype.workspace.postings import ROW_BITS, WORD, Postings

# The lines above and below the cursor whose words vote.
_QUERY_LINES, _QUERY_LINES_BELOW = 8, 3
# What a word counts for each line that it stands from the cursor, and for standing below it.
_FADE, _BELOW_WEIGHT = 0.7, 0.7
# A word votes for the row that is as far below it as the cursor is, and less for the rows around that.
# The strongest come first, since `np.unique` keeps the first vote for each row.
_BLUR_ROWS = np.array([[0], [-1], [1], [2], [-2], [3], [-3], [4]])
_BLUR = np.array([1, 0.6, 0.6, 0.45, 0.4, 0.35, 0.3, 0.3])
# A word that stands in more places than this has no vote.
_MOST_SPOTS = 1500
# A window's lines around the row that it was found for.
_ABOVE, _BELOW = 3, 5
_MOST_WINDOWS = 8
# A line at the margin that declares a name and opens its body, as `CREATE TABLE name (` does.
_OPENS = re.compile(r"""(?:\w++ )+(?:\w++\.)?["`]?(\w++)["`]? ?[({]\s*$""")
_BODY_LINES = 20


@dataclass(frozen=True)
class ProjectWindows(Source):
    index: Index

    def prepare(self, place: Place) -> Iterator[None]:
        return self.index.follow_buffers(place)

    def excerpts(self, place: Place) -> Iterator[Excerpt]:
        chosen: list[int] = []
        below = set(WORD.findall(" ".join(line[:300] for line in (place.after, *place.below[:_QUERY_LINES_BELOW]))))
        for spot in self._likeliest_spots(place):
            if len(chosen) == _MOST_WINDOWS:
                return
            number, row = divmod(spot, 1 << ROW_BITS)
            if all(abs(spot - other) > _ABOVE + 1 for other in chosen):
                chosen.append(spot)
                if document := self._document(self.index.file(number), place):
                    rows = range(max(row - _ABOVE, 0), min(row + _BELOW, len(document)))
                    yield excerpt_of(document, dict.fromkeys((*_declared(document, rows, below), *outward(rows, row))))

    def _document(self, file: str, place: Place) -> Document | None:
        """A file that is no context for others still is for itself."""
        project = self.index.project
        return project.workspace.document(place.location.uri) if file == place.location.file else project.document(file)

    def _likeliest_spots(self, place: Place) -> list[int]:
        """Each word votes once for a row, and counts for more the rarer it is and the nearer to the cursor."""
        heights, size = _heights(place), len(self.index)
        rows, votes = [], []
        for word, spots in self.index.find(sorted(heights), place.language, _MOST_SPOTS):
            weight = (
                log(1 + size / len(spots)) * _FADE ** abs(heights[word]) * (_BELOW_WEIGHT if heights[word] < 0 else 1)
            )
            spots = self._elsewhere(spots, place) + heights[word]
            voted, first = np.unique(_BLUR_ROWS + spots, return_index=True)
            rows.append(voted)
            votes.append(weight * _BLUR[first // max(len(spots), 1)])
        if not rows:
            return []
        spots, inverse = np.unique(np.concatenate(rows), return_inverse=True)
        scores = np.bincount(inverse, np.concatenate(votes))
        best: list[int] = spots[np.argsort(-scores, kind="stable")[: _MOST_WINDOWS * 12]].tolist()
        return [spot for spot in best if spot >= 0 and spot % (1 << ROW_BITS) < (1 << ROW_BITS) - _ABOVE]

    def _elsewhere(self, spots: Postings, place: Place) -> Postings:
        """The spots that are not next to the cursor, whose lines would always match themselves best."""
        if (number := self.index.buffer_number(place.location.file)) is None:
            return spots
        above_cursor = (number << ROW_BITS) + place.line - spots
        return spots[(above_cursor < -_QUERY_LINES_BELOW) | (above_cursor > _QUERY_LINES + _BELOW)]


def _declared(document: Document, rows: range, names: Container[str]) -> list[int]:
    """The rows of a declaration of one of the names that starts in a window, in a language that has no outlines."""
    for row, line in () if document.language.grammar else quotable(document, rows):
        if (opens := _OPENS.match(line)) and opens[1] in names:
            body = quotable(document, range(row + 1, min(row + _BODY_LINES, len(document))))
            return [row, *(row for row, _ in takewhile(lambda found: found[1][:1].isspace(), body))]
    return []


def _heights(place: Place) -> dict[str, int]:
    """The words around the cursor, and how many lines above it each stands: nearest, and above rather than below."""
    below = reversed(list(enumerate((place.after, *place.below[:_QUERY_LINES_BELOW]))))
    # A half-typed word would be taken for a rare one.
    above = (*place.above[-_QUERY_LINES:], place.before.removesuffix(place.word)[-300:])
    lines = (
        *((-depth, line) for depth, line in below),
        *((len(above) - row, line) for row, line in enumerate(above, 1)),
    )
    return {word: height for height, line in lines for word in WORD.findall(line[:300])}
