"""The earlier cells of a notebook."""

from collections.abc import Iterator
from dataclasses import dataclass

from foretype.context.inputs import Source
from foretype.workspace.excerpt import Excerpt, excerpt_of
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace

_MOST_CELLS = 30
_MOST_LINES = 100


@dataclass(frozen=True)
class EarlierCells(Source):
    workspace: Workspace

    def excerpts(self, place: Place) -> Iterator[Excerpt]:
        for cell in self.workspace.earlier_cells(place.location.uri)[:_MOST_CELLS]:
            yield excerpt_of(cell, range(len(cell))[::-1][:_MOST_LINES])
