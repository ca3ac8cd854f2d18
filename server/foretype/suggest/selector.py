"""Asks every source for its wishes."""

import time
from collections.abc import Iterator
from math import inf

from foretype.compression.judge import Judge
from foretype.context import heading, quoting, surroundings
from foretype.context.recipes import recipe
from foretype.context.reranking import Reranking
from foretype.context.scene import Found, Scene
from foretype.prompt.counting import TokenCounter
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.suggest.pace import Pace
from foretype.suggest.selection import Selection, select
from foretype.workspace.index import Index
from foretype.workspace.place import Place


class Selector:
    def __init__(self, index: Index, pace: Pace, settings: Settings, format: Format, count: TokenCounter) -> None:
        self.index, self.settings, self.format, self.count = index, settings, format, count
        self._sources, self._shares = recipe(index, settings)
        self._pace = pace
        self.reads_disk = not self._sources.keys().isdisjoint(("definitions", "project"))

    def tabs(self, place: Place) -> frozenset[int]:
        """Changes whenever one of the other tabs does."""
        return frozenset(tab.revision for tab in self.index.project.workspace.neighbours(place.location.uri))

    def is_true(self, selection: Selection) -> bool:
        """Whether the project still has the text that was taken from it."""
        return all(map(self.index.project.still_has, selection.excerpts))

    def serves(self, selection: Selection, place: Place) -> bool:
        """Whether it covers the cursor, and nothing has happened that would call for another."""
        return selection.covers(place) and selection.tabs == self.tabs(place) and self.is_true(selection)

    def find(self, place: Place, patience: float = inf) -> Found:
        """What is not prepared within `patience` seconds is left for another time."""
        found: Found = {}
        for _ in self._gather(place, found, time.monotonic() + patience):
            pass
        return found

    async def find_gently(self, place: Place) -> Found:
        """Lets other requests through meanwhile."""
        found: Found = {}
        await self._pace.run(self._gather(place, found, inf))
        return found

    def select(self, place: Place, budget: int, found: Found) -> Selection:
        """The excerpts may have been found a few keys ago."""
        scene, still_has = Scene(place, self.format, self.count, budget), self.index.project.still_has
        own = (*heading.wishes(scene), *surroundings.wishes(scene))
        current = {name: filter(still_has, found[name]) for name in self._shares if name in found}
        return select(scene, (*own, *quoting.wishes(scene, current, self._shares, own)), self.tabs(place))

    async def rerank(self, place: Place, budget: int, judge: Judge) -> Found:
        found = await self.find_gently(place)
        if (document := self.index.project.workspace.document(place.location.uri)) is None:
            return found
        reranking = Reranking(judge, lambda text: self.count((text,)), place, budget)
        return await reranking.of(found, document, self.select(place, budget, found).first_line)

    def _gather(self, place: Place, found: Found, deadline: float) -> Iterator[None]:
        # The last is the quickest to prepare.
        for name, source in reversed(self._sources.items()):
            for _ in source.prepare(place):
                if time.monotonic() > deadline:
                    break
                yield
            found[name] = []
            for excerpt in source.excerpts(place):
                found[name].append(excerpt)
                yield
