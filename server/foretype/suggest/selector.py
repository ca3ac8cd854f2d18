"""Asks every source for its wishes."""

import asyncio
import time
from collections.abc import Iterator

from foretype.context import heading, surroundings
from foretype.context.scene import Scene
from foretype.context.similar import SimilarSnippets
from foretype.prompt.counting import TokenCounter
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.suggest.selection import Selection, select
from foretype.workspace.document import Document
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace


class Selector:
    def __init__(self, workspace: Workspace, settings: Settings, format: Format, count: TokenCounter) -> None:
        self._workspace, self.settings, self.format, self.count = workspace, settings, format, count
        self._similar = SimilarSnippets()

    def neighbours(self, place: Place) -> list[Document]:
        return self._workspace.neighbours(place.location.uri)

    async def catch_up(self, place: Place) -> None:
        """Bring the sources up to date, and let other requests through meanwhile."""
        for _ in self._steps(place):
            # With no real pause, the thread that reads the editor's messages would never get the interpreter.
            await asyncio.sleep(0.0005)

    def select(self, place: Place, budget: int, patience: float = float("inf")) -> Selection:
        """Tabs that are not scanned within `patience` seconds are left for a later selection."""
        deadline = time.monotonic() + patience
        for _ in self._steps(place):
            if time.monotonic() > deadline:
                break
        scene = Scene(place, self.neighbours(place), self.format, self.count, budget)
        sources = (heading.wishes, self._similar.wishes, surroundings.wishes)
        return select(scene, (wish for source in sources for wish in source(scene)))

    def _steps(self, place: Place) -> Iterator[None]:
        return self._similar.scan(self.neighbours(place), self.settings.snippet_lines)
