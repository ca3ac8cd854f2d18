"""Chooses what goes into a prompt: asks every source for its wishes, and grants those that fit the budget."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf

from foretype.compression.ranking import Judge
from foretype.context import quoting
from foretype.context.inputs import Found, PromptInputs, Source
from foretype.context.reranking import Reranking
from foretype.context.sources import libraries, surroundings
from foretype.context.sources.cells import EarlierCells
from foretype.context.sources.definitions import Definitions
from foretype.context.sources.edits import RecentEdits
from foretype.context.sources.lookup import Outlines
from foretype.context.sources.project import ProjectWindows
from foretype.context.sources.tabs import SimilarSnippets
from foretype.prompt.formats import Format
from foretype.prompt.wishes import Section, Wish, grant
from foretype.settings import Settings
from foretype.workspace.excerpt import Excerpt
from foretype.workspace.index import Index, Indexer
from foretype.workspace.packages import LibraryFile
from foretype.workspace.paths import Location
from foretype.workspace.place import Place

# A plan stops serving once the cursor is nearer than this to its first line.
_FEWEST_LINES_ABOVE = 12
# The share of the budget that each source may claim, in the order that they claim.
SHARES = {
    "cells": 0.4,
    "edits": 0.12,
    "definitions": 0.15,
    "imports": 0.1,
    "libraries": 0.12,
    "project": 0.5,
    "tabs": 0.35,
}
# The sources that the setting `sources` knows by another's name.
_PART_OF = {"imports": "definitions", "libraries": "definitions"}


@dataclass(frozen=True)
class PromptPlan:
    """The choice of what goes into a prompt, which serves for as long as typing stays near."""

    location: Location
    line: int
    # The revisions that the other tabs had.
    tabs: frozenset[int]
    budget: int
    wishes: tuple[Wish, ...]
    granted: tuple[Wish, ...]
    # The file's own text is kept as a range and read afresh for each request, so it is never stale.
    first_line: int
    skipped_characters: int
    lines_below: int

    @property
    def context(self) -> list[Wish]:
        return [wish for wish in self.granted if wish.section < Section.ABOVE]

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        return [wish.excerpt for wish in self.granted if wish.excerpt]

    def has_best_of(self, other: "PromptPlan") -> bool:
        """Whether this plan shows the most telling line of each source's best excerpt in `other`."""
        best = {wish.source: wish.excerpt for wish in other.context if wish.excerpt}
        # A similar tab changes with every line typed, and the project's windows include the tabs' own.
        if "project" in best:
            best.pop("tabs", None)
        # The likeliest import changes with every word typed, which is not worth a prefill.
        best.pop("imports", None)
        shown = {line for excerpt in self.excerpts for _, line in excerpt.lines}
        return all(excerpt.lines[0][1] in shown for excerpt in best.values())

    def covers(self, place: Place) -> bool:
        """Whether the plan's part of the file includes the cursor, and enough lines above it."""
        enough = min(self.first_line + _FEWEST_LINES_ABOVE, self.line) if self.first_line else 0
        return (
            place.location == self.location
            and place.top <= self.first_line
            and place.line >= enough
            and (not self.skipped_characters or len(place.before) > self.skipped_characters + 100)
        )

    def text_above(self, place: Place) -> str:
        return place.text_from(self.first_line)[self.skipped_characters :]


def _plan(inputs: PromptInputs, wishes: tuple[Wish, ...], tabs: frozenset[int]) -> PromptPlan:
    place = inputs.place
    markers = inputs.count(inputs.format.prompt(place, (), "", ""))
    while True:
        granted = tuple(grant(wishes, inputs.budget - markers))
        # The file's own text may have reached an excerpt from it. What that frees lets it reach further.
        rows = {row for wish in granted for row in wish.rows}
        trimmed = tuple(filter(None, (quoting.without(inputs, wish, rows) for wish in wishes)))
        if trimmed == wishes:
            break
        wishes = trimmed
    above = [wish for wish in granted if wish.section is Section.ABOVE]
    below = [wish for wish in granted if wish.section is Section.BELOW]
    return PromptPlan(
        place.location,
        place.line,
        tabs,
        inputs.budget,
        wishes,
        granted,
        first_line=above[0].position[1] if above else place.line,
        skipped_characters=len(place.before) - (len(inputs.format.spelled(above[-1].parts)) if above else 0),
        lines_below=below[-1].rows[-1] - place.line if below else 0,
    )


class ContextBuilder:
    def __init__(self, indexer: Indexer, settings: Settings, format: Format) -> None:
        self.indexer, self.settings, self.format = indexer, settings, format
        self._workspace, self._project = indexer.workspace, indexer.index.project
        self._sources, self._shares = recipe(indexer.index, settings)
        self.reads_disk = not self._sources.keys().isdisjoint(("definitions", "project"))

    def tabs(self, place: Place) -> frozenset[int]:
        """A value that changes whenever one of the other tabs does."""
        return frozenset(tab.revision for tab in self._workspace.neighbours(place.location.uri))

    def is_true(self, plan: PromptPlan) -> bool:
        """Whether the project still has the text that was taken from it for the plan."""
        return all(map(self._still_has, plan.excerpts))

    def serves(self, plan: PromptPlan, place: Place) -> bool:
        """Whether the plan covers the cursor, and nothing has happened that would call for another."""
        return plan.covers(place) and plan.tabs == self.tabs(place) and self.is_true(plan)

    def find(self, place: Place, patience: float = inf) -> Found:
        """What is not prepared within `patience` seconds is left for another time."""
        found: Found = {}
        for _ in self._gather(place, found, time.monotonic() + patience):
            pass
        return found

    async def find_gently(self, place: Place) -> Found:
        """As `find`, but in slices that let keys through."""
        found: Found = {}
        await self.indexer.slicer.run(self._gather(place, found, inf))
        return found

    def select(self, place: Place, budget: int, found: Found) -> PromptPlan:
        """The excerpts may have been found a few keys ago."""
        inputs = PromptInputs(place, self.format, budget)
        own = tuple(surroundings.wishes(inputs))
        current = {name: filter(self._still_has, found[name]) for name in self._shares if name in found}
        return _plan(inputs, (*own, *quoting.wishes(inputs, current, self._shares, own)), self.tabs(place))

    async def rerank(self, place: Place, budget: int, judge: Judge) -> Found:
        found = await self.find_gently(place)
        if (document := self._workspace.document(place.location.uri)) is None:
            return found
        reranking = Reranking(judge, lambda text: self.format.vocabulary.count((text,)), place, budget)
        return await reranking.of(found, document, self.select(place, budget, found).first_line)

    def _still_has(self, excerpt: Excerpt) -> bool:
        if isinstance(excerpt.document, LibraryFile):
            return excerpt.document.is_current(self._workspace)
        return self._project.still_has(excerpt)

    def _gather(self, place: Place, found: Found, deadline: float) -> Iterator[None]:
        # The last source is the quickest to prepare.
        for name, source in reversed(self._sources.items()):
            for _ in () if source.is_slow and deadline < inf else source.prepare(place):
                if time.monotonic() > deadline:
                    break
                yield
            found[name] = []
            for excerpt in source.excerpts(place):
                found[name].append(excerpt)
                yield


def recipe(index: Index, settings: Settings) -> tuple[dict[str, Source], dict[str, float]]:
    workspace, outlines = index.project.workspace, Outlines(index)
    if settings.recipe == "copilot":
        tabs = SimilarSnippets(workspace, 60, query_lines=60, query_lines_below=0, per_tab=1, most=4)
        return {"tabs": tabs}, {"tabs": 0.5}
    sources: dict[str, Source] = {
        "cells": EarlierCells(workspace),
        "edits": RecentEdits(workspace),
        "definitions": Definitions(outlines),
        "imports": libraries.SlowSource(outlines, libraries.imports),
        "libraries": libraries.SlowSource(outlines, libraries.signatures),
        "project": ProjectWindows(index),
        "tabs": SimilarSnippets(workspace, settings.snippet_lines),
    }
    chosen = [name for name in SHARES if _PART_OF.get(name, name) in settings.sources and settings.snippet_lines]
    return {name: sources[name] for name in chosen}, SHARES
