"""Wishes for the snippets of other tabs that are most like the code before the cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from foretype.context.scene import Scene
from foretype.context.snippets import Query, Scan
from foretype.prompt.wishes import Priority, Section, Wish
from foretype.workspace.document import Document

_QUERY_LINES = 10
_PER_TAB = 2
_MOST = 6
# The share of the budget in which snippets outrank the far part of the file itself.
_SHARE = 0.35


class SimilarSnippets:
    def __init__(self) -> None:
        self._scans: dict[str, Scan] = {}

    def scan(self, tabs: Sequence[Document], max_lines: int) -> Iterator[None]:
        """Catch up with the tabs, about a millisecond a step. It is safe to stop after any step."""
        earlier, self._scans = self._scans, {}
        for tab in tabs if max_lines else ():
            scan = earlier.get(tab.location.uri)
            current = scan if scan and scan.key == (tab.revision, max_lines) else Scan(tab, max_lines, scan)
            self._scans[tab.location.uri] = current
        for tab in sorted(tabs if max_lines else (), key=len):
            while next(self._scans[tab.location.uri].steps, True) is None:
                yield

    def wishes(self, scene: Scene) -> Iterator[Wish]:
        """From the tabs that `scan` has finished with."""
        place = scene.place
        query = Query(place.text_from(place.line - _QUERY_LINES))
        snippets = [snippet for scan in self._scans.values() for snippet in scan.best(query, _PER_TAB)]
        snippets.sort(key=attrgetter("score"), reverse=True)
        room, seen = scene.budget * _SHARE, set()
        for rank, snippet in enumerate(snippets[:_MOST]):
            if (code := snippet.code) in seen:
                continue
            seen.add(code)
            path = snippet.document.location.path or "untitled"
            parts = scene.format.snippet(path, code, place.language)
            # The best goes last, nearest to the cursor.
            label = f"{path}:{snippet.start + 1}-{snippet.stop}"
            wish = scene.wish(label, parts, Priority.WEAK_SNIPPET + snippet.score, Section.SNIPPET, -rank)
            if wish.tokens <= room:
                room -= wish.tokens
                wish = replace(wish, priority=Priority.SNIPPET + snippet.score)
            yield wish
