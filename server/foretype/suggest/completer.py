"""The way into suggestions, for the server, the commands and the benchmarks alike."""

import asyncio
from dataclasses import replace

from foretype.context.surroundings import most_lines
from foretype.engine.interface import Engine, Priority
from foretype.prompt.counting import TokenCounter
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.suggest.alternatives import alternatives
from foretype.suggest.anchor import Anchor
from foretype.suggest.anchorage import Anchorage
from foretype.suggest.budgets import Budgets
from foretype.suggest.draft import Draft, Suggestion
from foretype.suggest.drafting import Drafter, Forgotten
from foretype.suggest.errand import Errand
from foretype.suggest.fitting import fit
from foretype.suggest.indexing import Indexer
from foretype.suggest.listener import Listener
from foretype.suggest.miss import Miss, miss_of
from foretype.suggest.names import rest_of_name
from foretype.suggest.offer import Offer
from foretype.suggest.refresher import Refresher
from foretype.suggest.selector import Selector
from foretype.syntax.lexing import lexer_for
from foretype.workspace.document import Position
from foretype.workspace.index import Index
from foretype.workspace.place import Place
from foretype.workspace.project import Project
from foretype.workspace.tabs import Workspace

# Seconds from a hint to the work: most edits are followed by a request, and most tabs by another tab.
_AFTER_EDIT = 0.01
_AFTER_FOCUS = 0.15
# The editor gets the processor to draw the reply.
_AFTER_REPLY = 0.001
# A place reaches this much further up than a new prompt does, so that the prompt lasts while lines are added.
_LINES_TYPED = 50
# The longest that an explicit request waits for the index.
_INDEX_SECONDS = 0.1
# One wrong line spoils a suggestion, so the lines after the first must be at least this likely.
_FURTHER_LINES = 0.5


class Completer:
    """Call `close` before the engine closes. The next engine's completer can then take over the `indexer`."""

    def __init__(
        self,
        workspace: Workspace,
        engine: Engine,
        settings: Settings,
        listener: Listener | None = None,
        indexer: Indexer | None = None,
    ) -> None:
        self._workspace, self.engine, self._listener = workspace, engine, listener or Listener()
        self.indexer = indexer or Indexer(Index(Project(workspace)), self._listener.notice)
        self.pace = self.indexer.pace
        self._count = TokenCounter(engine.describe().vocabulary)
        self._next_key = Errand()
        self._offer: Offer | None = None
        # Why the last request got no suggestion.
        self.miss: Miss | None = None
        self._set_up(settings)

    def configure(self, settings: Settings) -> None:
        self.close()
        self._set_up(settings)

    def close(self) -> None:
        self._next_key.stop()
        self._refresher.stop()
        self.indexer.stop()

    def place(self, uri: str, position: Position) -> Place | None:
        return self._workspace.place(uri, position, self._reach)

    async def catch_up(self, place: Place, patience: float = _INDEX_SECONDS) -> None:
        """Look at the disk again. In a large project, the index may still lack the furthest files afterwards."""
        self._follow_disk(place, now=True)
        await self.indexer.caught_up(patience)

    def explain(self, place: Place) -> Anchor:
        """The prompt that an explicit request here would get."""
        return self._anchorage.for_explicit_request(place, self._selector.find(place))

    def expect(self, uri: str, *, typing: bool) -> None:
        """A request in this document is likely soon."""
        self._next_key.start(self._prepare(uri, typing))

    async def suggest(self, place: Place, *, explicit: bool) -> Suggestion | None:
        """An explicit request waits for the full context, and is never held back for low confidence."""
        if explicit:
            return next(iter(await self.alternatives(place, 1)), None)
        self._next_key.stop()
        with self.pace.held():
            draft = await self._unasked(place, Priority.KEY)
        self._next_key.start(self._look_ahead(place, draft))
        suggestion = fit(draft, place) if draft else None
        self.miss = miss_of(place, draft, suggestion)
        return None if self.miss else suggestion

    async def alternatives(self, place: Place, most: int = 3) -> list[Suggestion]:
        """For an explicit request, the likeliest first. They differ in their first lines."""
        self._next_key.stop()
        await self.catch_up(place)
        anchor = self._anchorage.for_explicit_request(place, await self._selector.find_gently(place))
        drafter = self._drafter(self._anchorage.remember(anchor, place), place, 0, Priority.KEY)
        with self.pace.held():
            found = await alternatives(drafter, most, self._further)
        self.miss, drafts = (found, []) if isinstance(found, Miss) else (None, found)
        self._offer = Offer(drafter, drafts[0]) if drafts else None
        return [suggestion for draft in drafts if (suggestion := fit(draft, place))]

    def _set_up(self, settings: Settings) -> None:
        model = self.engine.describe()
        format = Format(model.vocabulary, settings.format)
        selector = Selector(self.indexer.index, self.pace, settings, format, self._count)
        budgets = Budgets.of(model, settings)
        self._settings, self._selector = settings, selector
        self._reach = most_lines(budgets.full) + _LINES_TYPED
        self._anchorage = Anchorage(selector, budgets)
        self._refresher = Refresher(self.engine, selector, self._anchorage, budgets)
        self._further = max(settings.confidence, _FURTHER_LINES)
        self._offer = None

    async def _unasked(self, place: Place, priority: Priority) -> Draft | None:
        if place.is_inside_a_word:
            return None
        offer = self._offer
        if offer and self._selector.serves(offer.drafter.anchor.selection, place) and (rest := offer.remainder(place)):
            return rest
        drafter = self._drafter(self._anchorage.for_key(place), place, self._settings.confidence, priority)
        try:
            draft = await drafter.draft(max_prefill=self._anchorage.max_prefill)
        except Forgotten:
            drafter = replace(drafter, anchor=self._anchorage.afresh(place))
            draft = await drafter.draft()
        document = self._workspace.document(place.location.uri)
        if draft and draft.cut and not draft.text and document and (name := rest_of_name(place, document)):
            draft = await drafter.draft(name)
        self._offer = Offer(drafter, draft) if draft else None
        return draft

    def _drafter(self, anchor: Anchor, place: Place, confidence: float, priority: Priority) -> Drafter:
        return Drafter(self.engine, anchor, place, confidence, self._settings.block_lines, priority)

    def _follow_disk(self, place: Place, *, now: bool = False) -> None:
        if self._selector.reads_disk:
            self.indexer.follow(place.location.file, now=now)

    async def _prepare(self, uri: str, typing: bool) -> None:
        if not typing and (document := self._workspace.document(uri)) is not None:
            await asyncio.to_thread(lexer_for, document.language)
        await asyncio.sleep(_AFTER_EDIT if typing else _AFTER_FOCUS)
        if not (place := self._workspace.likely_place(uri, self._reach)):
            return
        if typing:
            # Neovim asks 200 ms after a key. By then this is the answer.
            await self._look_ahead(place, await self._unasked(place, Priority.NEXT_KEY))
        else:
            self._follow_disk(place)
            self._refresher.arrive(place)

    async def _look_ahead(self, place: Place, draft: Draft | None) -> None:
        """The engine remembers its predictions, so a request that was foreseen is answered without the model."""
        await asyncio.sleep(_AFTER_REPLY)
        if place.is_inside_a_word:
            return
        anchor = self._anchorage.for_key(place)
        self._follow_disk(place)
        self._refresher.follow(place)
        # Reading the full prompt comes first: it makes more suggestions right.
        if not self._anchorage.is_provisional and self._settings.layout != "standard":
            typed = anchor.typed(place)
            if draft and draft.text and not draft.dedents:
                await self.engine.anticipate(anchor.prompt(typed + draft.text), self._settings.confidence)
            await self.engine.anticipate(anchor.prompt(typed), self._settings.confidence)
        if draft and draft.goes_on and (offer := self._offer):
            longer = await replace(offer.drafter, priority=Priority.NEXT_KEY).lengthened(offer.draft, self._further)
            self._offer = replace(offer, draft=replace(longer, goes_on=False))
            if longer.text != offer.draft.text:
                self._listener.lengthened(place.location.uri)
