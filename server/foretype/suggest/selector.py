"""Asks every source for its wishes."""

import asyncio
import time
from collections.abc import Iterator, Mapping, Sequence

from foretype.compression.judge import Judge
from foretype.context import heading, quoting, surroundings
from foretype.context.recipes import recipe
from foretype.context.reranking import Reranking
from foretype.context.scene import Scene
from foretype.prompt.counting import TokenCounter
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.suggest.selection import Selection, select
from foretype.workspace.excerpt import Excerpt
from foretype.workspace.index import Index
from foretype.workspace.place import Place

_SLICE_SECONDS = 0.001


class Selector:
    def __init__(self, index: Index, settings: Settings, format: Format, count: TokenCounter) -> None:
        self.index, self.settings, self.format, self.count = index, settings, format, count
        self._sources, self._shares = recipe(index, settings)
        self.reads_disk = not self._sources.keys().isdisjoint(("definitions", "project"))
        self._found: tuple[Place, dict[str, list[Excerpt]]] | None = None

    def tabs(self, place: Place) -> frozenset[int]:
        """Changes whenever one of the other tabs does."""
        return frozenset(tab.revision for tab in self.index.project.workspace.neighbours(place.location.uri))

    def is_true(self, selection: Selection) -> bool:
        """Whether the project still has the text that was taken from it."""
        return all(map(self.index.project.still_has, selection.excerpts))

    def serves(self, selection: Selection, place: Place) -> bool:
        """Whether it covers the cursor, and nothing has happened that would call for another."""
        return selection.covers(place) and selection.tabs == self.tabs(place) and self.is_true(selection)

    async def catch_up(self, place: Place) -> None:
        """Find the excerpts for this place, and let other requests through meanwhile."""
        pause = time.monotonic() + _SLICE_SECONDS
        for _ in self._gather(place, float("inf")):
            if time.monotonic() > pause:
                # With no real pause, the thread that reads the editor's messages would never get the interpreter.
                await asyncio.sleep(0.0005)
                pause = time.monotonic() + _SLICE_SECONDS

    def select(self, place: Place, budget: int, patience: float = float("inf")) -> Selection:
        """What is not prepared within `patience` seconds is left for a later selection."""
        if not self._found or self._found[0] is not place:
            for _ in self._gather(place, time.monotonic() + patience):
                pass
        assert self._found
        return self._select(Scene(place, self.format, self.count, budget), self._found[1])

    async def rerank(self, place: Place, budget: int, judge: Judge) -> Selection:
        """A selection that the model has had a say in."""
        await self.catch_up(place)
        by_words, document = self.select(place, budget), self.index.project.workspace.document(place.location.uri)
        if not self._found or not document:
            return by_words
        reranking = Reranking(judge, lambda text: self.count((text,)), place, budget)
        found = await reranking.of(self._found[1], document, by_words.first_line)
        return self._select(Scene(place, self.format, self.count, budget), found)

    def _select(self, scene: Scene, found: Mapping[str, Sequence[Excerpt]]) -> Selection:
        own = (*heading.wishes(scene), *surroundings.wishes(scene))
        return select(scene, (*own, *quoting.wishes(scene, found, self._shares, own)), self.tabs(scene.place))

    def _gather(self, place: Place, deadline: float) -> Iterator[None]:
        found: dict[str, list[Excerpt]] = {name: [] for name in self._sources}
        # The last is the quickest to prepare.
        for name, source in reversed(self._sources.items()):
            for _ in source.prepare(place):
                if time.monotonic() > deadline:
                    break
                yield
            for excerpt in source.excerpts(place):
                found[name].append(excerpt)
                yield
        self._found = place, found
