"""The snippets of other tabs that are most like the code around the cursor, by Jaccard similarity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from zlib import crc32

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from foretype.context.inputs import Source
from foretype.syntax.indentation import depth
from foretype.workspace.document import Document
from foretype.workspace.excerpt import PAGE_CHARACTERS, Excerpt, excerpt_of, outward, quotable, read_lines
from foretype.workspace.place import Place
from foretype.workspace.postings import WORD
from foretype.workspace.tabs import MAX_NEIGHBOURS, Workspace

# Words are hashed to this many numbers, so that a whole tab is scored by one lookup in a table.
_HASHES = 1 << 21
_KEYWORDS = frozenset(
    """an and as be bool break case class const continue def do elif else end false False fn for from func function
    if import in int is it let new nil None not null of or private pub public return self static str string that
    the then this to true True var void while with""".split()  # noqa: SIM905
)
# What finding a snippet's ends costs, in characters.
_PER_SNIPPET = 200
# The most text that is scanned in all tabs together, since each search goes through every word of it.
_MOST_CHARACTERS, _MOST_LINES = 4_000_000, 200_000

Words = NDArray[np.int32]


@dataclass
class SimilarSnippets(Source):
    workspace: Workspace
    max_lines: int
    query_lines: int = 10
    # The rest of the cursor's line is the first of these.
    query_lines_below: int = 4
    per_tab: int = 2
    most: int = 6
    # One scan more than there are neighbours is kept, for the tab that is being typed in.
    _scans: LRUCache[str, "Scan"] = field(default_factory=lambda: LRUCache(MAX_NEIGHBOURS + 1))

    def prepare(self, place: Place) -> Iterator[None]:
        tabs = list(_within_limits(self.workspace.neighbours(place.location.uri)))
        for tab in tabs if self.max_lines else ():
            if not (scan := self._scans.get(tab.location.uri)) or not scan.is_of(tab):
                self._scans[tab.location.uri] = Scan(tab, self.max_lines, scan)
        for scan in self._current(sorted(tabs, key=len)):
            for _ in scan.steps:
                yield

    def excerpts(self, place: Place) -> Iterator[Excerpt]:
        below = "\n".join((place.after, *place.below)[: self.query_lines_below])[: PAGE_CHARACTERS // 4]
        query = Query(f"{place.text_from(place.line - self.query_lines)[-PAGE_CHARACTERS:]}\n{below}")
        scans = self._current(self.workspace.neighbours(place.location.uri))
        snippets = [snippet for scan in scans for snippet in scan.best(query, self.per_tab)]
        for _, tab, rows in sorted(snippets, key=itemgetter(0), reverse=True)[: self.most]:
            shared = {row: query.shared_with(line) for row, line in quotable(tab, rows)}
            likest = max(shared, key=shared.__getitem__, default=rows.start)
            yield excerpt_of(tab, outward(rows, likest + 1))

    def _current(self, tabs: Sequence[Document]) -> list["Scan"]:
        return [scan for tab in tabs if (scan := self._scans.get(tab.location.uri)) and scan.is_of(tab)]


def _within_limits(tabs: Sequence[Document]) -> Iterator[Document]:
    characters, lines = _MOST_CHARACTERS, _MOST_LINES
    for tab in tabs:
        if tab.size <= characters and len(tab) <= lines:
            characters, lines = characters - tab.size, lines - len(tab)
            yield tab


def words(text: str) -> Words:
    distinct = set(WORD.findall(text)) - _KEYWORDS
    return np.array([crc32(word.encode()) % _HASHES for word in distinct], np.int32)


class Query:
    def __init__(self, text: str) -> None:
        hashes = words(text)
        self.size = len(hashes)
        self.table = np.zeros(_HASHES, np.bool_)
        self.table[hashes] = True

    def shared_with(self, text: str) -> int:
        return int(self.table[words(text)].sum())


class Scan:
    """The snippets of one revision of a document, found a step at a time so that a large file delays no key."""

    def __init__(self, document: Document, max_lines: int, earlier: "Scan | None" = None) -> None:
        self._revision = document.revision
        self._document = document
        # Words by the hash of a snippet's text, so that an edit costs only the snippets that it touches.
        self._known: dict[int, Words] = earlier._known if earlier else {}
        # The snippets' rows, which are empty until the last step.
        self._spans: list[tuple[int, int]] = []
        self.steps = self._scan(max_lines)

    def is_of(self, document: Document) -> bool:
        return document.revision == self._revision

    def best(self, query: Query, count: int) -> Iterator[tuple[float, Document, range]]:
        """The score, tab and rows of up to `count` snippets that share words with the query and do not overlap."""
        if not self._spans:
            return
        shared = np.add.reduceat(query.table.take(self._words), self._offsets, dtype=np.int32)
        scores = shared / (self._sizes + query.size - shared)
        for _ in range(count):
            if not scores[best := int(scores.argmax())]:
                return
            start, stop = self._spans[best]
            yield float(scores[best]), self._document, range(start, stop)
            scores[(self._starts < stop) & (self._stops > start)] = 0

    def _scan(self, max_lines: int) -> Iterator[None]:
        lines = yield from read_lines(self._document)
        spans, keys, work = [], [], 0
        for start, stop in cut(lines, max_lines):
            text = "\n".join(lines[start:stop])
            if (key := hash(text)) not in self._known:
                self._known[key] = words(text)
            if self._known[key].size:
                spans.append((start, stop))
                keys.append(key)
            if (work := work + len(text) + _PER_SNIPPET) >= PAGE_CHARACTERS:
                work = 0
                yield
        self._known = {key: self._known[key] for key in keys}
        yield
        if spans:
            self._words = np.concatenate([self._known[key] for key in keys])
            yield
            self._sizes = np.array([self._known[key].size for key in keys])
            self._offsets = self._sizes.cumsum() - self._sizes
            self._starts, self._stops = np.array(spans).T
        self._spans = spans


def cut(lines: Sequence[str], max_lines: int) -> Iterator[tuple[int, int]]:
    """Spans of at most `max_lines`. Each ends at its best boundary, and the next starts at one inside it."""

    def boundary(low: int, high: int) -> int:
        return min(range(high, low, -1), key=lambda row: _awkwardness(lines, row), default=high)

    start = 0
    while len(lines) - start > max_lines:
        stop = boundary(start + max_lines // 2, start + max_lines)
        yield start, stop
        start = boundary(start + (stop - start) // 4, start + (3 * (stop - start) + 3) // 4)
    yield start, len(lines)


def _awkwardness(lines: Sequence[str], row: int) -> tuple[bool, bool, int]:
    """A cut is best before a line that starts something, after a blank line, and least indented."""
    line = lines[row]
    return line.lstrip()[:1] in ")]}", bool(lines[row - 1].strip()), depth(line)
