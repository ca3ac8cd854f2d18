"""Wishes for the snippets of other tabs that are most like the code before the cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from foretype.context.scene import Scene
from foretype.context.snippets import Query, Scan, Snippet
from foretype.prompt.wishes import Priority, Section, Wish
from foretype.workspace.document import Document
from foretype.workspace.excerpt import Excerpt

_QUERY_LINES = 10
_PER_TAB = 2
_MOST = 6
_FEWEST_LINES = 3
# The share of the budget in which snippets outrank the far part of the file itself.
_SHARE = 0.35


class SimilarSnippets:
    def __init__(self) -> None:
        # By URI, the latest last.
        self._scans: dict[str, Scan] = {}

    def scan(self, tabs: Sequence[Document], max_lines: int) -> Iterator[None]:
        """Catch up with the tabs, about a millisecond a step. It is safe to stop after any step."""
        for tab in tabs if max_lines else ():
            scan = self._scans.pop(tab.location.uri, None)
            self._scans[tab.location.uri] = scan if scan and scan.is_of(tab) else Scan(tab, max_lines, scan)
        # One more is kept for the tab that is being typed in.
        self._scans = dict(list(self._scans.items())[-len(tabs) - 1 :])
        for scan in self._current(sorted(tabs, key=len)):
            for _ in scan.steps:
                yield

    def _current(self, tabs: Sequence[Document]) -> list[Scan]:
        return [scan for tab in tabs if (scan := self._scans.get(tab.location.uri)) and scan.is_of(tab)]

    def wishes(self, scene: Scene) -> Iterator[Wish]:
        """From the tabs that `scan` has finished with."""
        query = Query(scene.place.text_from(scene.place.line - _QUERY_LINES))
        snippets = [snippet for scan in self._current(scene.neighbours) for snippet in scan.best(query, _PER_TAB)]
        snippets.sort(key=attrgetter("score"), reverse=True)
        room, seen = scene.budget * _SHARE, set()
        for rank, snippet in enumerate(snippets[:_MOST]):
            wish = _wish(scene, snippet, rank)
            # In a small prompt, part of the best snippet is better than none of it.
            while not rank and wish.tokens > max(room, _spare(scene)) and snippet.stop - snippet.start > _FEWEST_LINES:
                snippet = _narrowed(snippet, query)
                wish = _wish(scene, snippet, rank)
            if wish.excerpt and wish.excerpt.code not in seen:
                seen.add(wish.excerpt.code)
                if wish.tokens <= room:
                    room -= wish.tokens
                    wish = replace(wish, priority=Priority.SNIPPET + snippet.score)
                yield wish


def _wish(scene: Scene, snippet: Snippet, rank: int) -> Wish:
    excerpt = Excerpt.of(snippet.document, snippet.start, snippet.stop)
    path = snippet.document.location.path or "untitled"
    parts = scene.format.snippet(path, excerpt.code, scene.place.language)
    label, priority = f"{path}:{snippet.start + 1}-{snippet.stop}", Priority.WEAK_SNIPPET + snippet.score
    # The best goes last, nearest to the cursor.
    return Wish(label, parts, scene.count(parts), priority, (Section.SNIPPET, -rank), excerpt)


def _spare(scene: Scene) -> float:
    """About what is left of the budget if all the text above the cursor gets in."""
    return scene.budget * 0.75 - len(scene.place.text_from(0)) / 3


def _narrowed(snippet: Snippet, query: Query) -> Snippet:
    """Without one line, from the end that has less to do with the query."""
    lines = snippet.document.lines(snippet.start, snippet.stop)
    half = len(lines) // 2
    if query.shared_with(" ".join(lines[:half])) < query.shared_with(" ".join(lines[-half:])):
        return replace(snippet, start=snippet.start + 1)
    return replace(snippet, stop=snippet.stop - 1)
