"""The snippets of other tabs that are most like the code before the cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from foretype.context.scene import Source
from foretype.context.snippets import Query, Scan
from foretype.workspace.document import Document
from foretype.workspace.excerpt import Excerpt, outward
from foretype.workspace.paging import PAGE_CHARACTERS, excerpt_of, quotable
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace

# In all the tabs that are read, since each search goes through every word of them.
_MOST_CHARACTERS = 4_000_000
_MOST_LINES = 200_000


@dataclass
class SimilarSnippets(Source):
    workspace: Workspace
    max_lines: int
    query_lines: int = 10
    per_tab: int = 2
    most: int = 6
    # By URI, the latest last.
    _scans: dict[str, Scan] = field(default_factory=dict)

    def prepare(self, place: Place) -> Iterator[None]:
        tabs = list(_within_limits(self.workspace.neighbours(place.location.uri)))
        for tab in tabs if self.max_lines else ():
            scan = self._scans.pop(tab.location.uri, None)
            self._scans[tab.location.uri] = scan if scan and scan.is_of(tab) else Scan(tab, self.max_lines, scan)
        # One more is kept for the tab that is being typed in.
        self._scans = dict(list(self._scans.items())[-len(tabs) - 1 :])
        for scan in self._current(sorted(tabs, key=len)):
            for _ in scan.steps:
                yield

    def excerpts(self, place: Place) -> Iterator[Excerpt]:
        query = Query(place.text_from(place.line - self.query_lines)[-PAGE_CHARACTERS:])
        scans = self._current(self.workspace.neighbours(place.location.uri))
        snippets = [snippet for scan in scans for snippet in scan.best(query, self.per_tab)]
        for snippet in sorted(snippets, key=attrgetter("score"), reverse=True)[: self.most]:
            rows = range(snippet.start, snippet.stop)
            shared = {row: query.shared_with(line) for row, line in quotable(snippet.document, rows)}
            likest = max(shared, key=shared.__getitem__, default=snippet.start)
            yield excerpt_of(snippet.document, outward(rows, likest + 1))

    def _current(self, tabs: Sequence[Document]) -> list[Scan]:
        return [scan for tab in tabs if (scan := self._scans.get(tab.location.uri)) and scan.is_of(tab)]


def _within_limits(tabs: Sequence[Document]) -> Iterator[Document]:
    characters, lines = _MOST_CHARACTERS, _MOST_LINES
    for tab in tabs:
        if tab.size <= characters and len(tab) <= lines:
            characters, lines = characters - tab.size, lines - len(tab)
            yield tab
