"""Schedules all the work between keys: prefill, next keys, further lines, blocks, the index, calibration."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

from foretype.background import BackgroundTask
from foretype.completion import policy
from foretype.completion.calibrator import Calibrator
from foretype.completion.generate import Generator, invites_a_block
from foretype.completion.prompt_cache import Anchor, PromptCache
from foretype.completion.types import Candidate, Miss
from foretype.completion.typing_cache import TypingCache
from foretype.compression.ranking import Judge
from foretype.context.corpus import Corpus
from foretype.engine import calibration
from foretype.engine.interface import Calibration, Engine, Priority
from foretype.syntax.lexing import lexer_for
from foretype.workspace.place import Place

# Seconds from a hint to the work: most edits are followed by a request, and most tabs by another tab.
_AFTER_EDIT = 0.01
_AFTER_FOCUS = 0.15
# Seconds after a reply, in which the editor gets the processor to draw it.
_AFTER_REPLY = 0.001
# Seconds without a key that count as a pause, and the most that a block then waits for the full prompt.
PAUSE_SECONDS, _FULL_PROMPT_SECONDS = 0.3, 1.5
# Seconds without a key after which a model that is new here is calibrated.
IDLE_SECONDS = 5.0
# The longest that an explicit request waits for the index.
_INDEX_SECONDS = 0.1
# A name that is called or reached into, whose definition the prompt may now want.
_REACHED_INTO = re.compile(r"\b\w+(?=\.|->|::|\()")


class Prefetcher:
    """Its work for a place is bounded, so the processor goes idle soon after the last key."""

    def __init__(
        self,
        engine: Engine,
        prompt_cache: PromptCache,
        typing_cache: TypingCache,
        corpus: Corpus,
        suggest: Callable[[Place, Priority], Awaitable[object]],
        on_longer: Callable[[str], None],
    ) -> None:
        self._engine, self._prompt_cache, self._typing_cache = engine, prompt_cache, typing_cache
        self._builder, self._indexer = prompt_cache.builder, prompt_cache.builder.indexer
        self._suggest, self._on_longer = suggest, on_longer
        self._guessing, self._prefilling, self._reranking = BackgroundTask(), BackgroundTask(), BackgroundTask()
        self._corpus, self._calibrator = corpus, Calibrator(engine, self._builder, prompt_cache.budgets)
        self._use_calibration(calibration.load(engine.describe(), self._builder.format.name))
        # The prompt that is being prefilled, and the situation that the last one was prefilled for.
        self._anchor: Anchor | None = None
        self._prefilled_for: object = None

    def expect(self, uri: str, *, typing: bool) -> None:
        """The document was edited or focused, so a request in it is likely soon."""
        self._guessing.start(self._after_edit(uri) if typing else self._after_focus(uri))

    def after_reply(self, place: Place, candidate: Candidate | Miss) -> None:
        self._guessing.start(self._look_ahead(place, candidate if isinstance(candidate, Candidate) else None))

    def follow_disk(self, near: str, *, now: bool = False) -> None:
        """Bring the index up to date, from this file outwards. The model is not needed for that."""
        if self._builder.reads_disk:
            self._indexer.follow(near, now=now)

    async def catch_up(self, place: Place, patience: float = _INDEX_SECONDS) -> None:
        """Look at the disk again. In a large project, the index may still lack the furthest files afterwards."""
        self.follow_disk(place.location.file, now=True)
        await self._indexer.caught_up(patience)

    async def fill_corpus(self, place: Place, cited: Iterable[str] = ()) -> None:
        self._corpus.follow(place)
        await self._indexer.slicer.run(self._corpus.fill(place, cited))

    async def calibrate(self) -> None:
        """Observe the model on the files that the n-grams have, unless they hold too little code."""
        await self._indexer.slicer.run(self._calibrator.sample(self._corpus.files))
        while await self._calibrator.observe_one():
            # Each trial takes room in the KV cache, and the user's own prompt must stay there.
            await self._prefill(self._prompt_cache.lookup(self._place))
        if result := self._calibrator.result:
            calibration.store(self._engine.describe(), self._builder.format.name, result)
            self._use_calibration(result)

    def making_way(self, priority: Priority) -> AbstractContextManager[None]:
        """While a key waits for the model, nothing here takes the processor from it."""
        if priority is not Priority.KEY:
            return nullcontext()
        self.stop_guessing()
        return self._indexer.slicer.held()

    def stop_guessing(self) -> None:
        self._guessing.stop()

    def stop(self) -> None:
        for work in (self._guessing, self._prefilling, self._reranking, self._indexer):
            work.stop()

    async def _after_edit(self, uri: str) -> None:
        await asyncio.sleep(_AFTER_EDIT)
        # Neovim's own client asks 200 ms after a key. By then the answer is in the typing cache.
        if place := self._likely_place(uri):
            await self._suggest(place, Priority.NEXT_KEY)

    async def _after_focus(self, uri: str) -> None:
        if (document := self._indexer.workspace.document(uri)) is not None:
            await asyncio.to_thread(lexer_for, document.language)
        await asyncio.sleep(_AFTER_FOCUS)
        if place := self._likely_place(uri):
            # The user was elsewhere, and the engine may have evicted this prompt for others.
            self._prefilled_for = None
            self._schedule_prefill(place)

    async def _look_ahead(self, place: Place, candidate: Candidate | None) -> None:
        """The engine keeps its predictions, so a request that was foreseen is answered without the model."""
        await asyncio.sleep(_AFTER_REPLY)
        anchor, settings = self._prompt_cache.lookup(place), self._builder.settings
        self._prompt_cache.mark_prefilled(anchor, place)
        self._schedule_prefill(place)
        # Prefilling the full prompt comes before guessing, since it makes more suggestions right.
        if not self._prompt_cache.is_provisional and not self._prompt_cache.is_standard:
            typed = anchor.typed(place)
            if candidate and candidate.text and not candidate.dedents:
                await self._engine.anticipate(anchor.prompt(typed + candidate.text), settings.confidence, anchor.lead)
            await self._engine.anticipate(anchor.prompt(typed), settings.confidence, anchor.lead)
        if candidate and candidate.goes_on and await self._typing_cache.lengthen(policy.further_confidence(settings)):
            self._on_longer(place.location.uri)
        if settings.block_lines > 1 and not (candidate and candidate.is_attempt) and invites_a_block(place):
            await self._attempt_block(place)
        if not self._is_calibrated:
            self._guessing.start_later(IDLE_SECONDS, self.calibrate)

    async def _attempt_block(self, place: Place) -> None:
        """Whoever pauses here wants a whole attempt. It goes on from the suggestion that is on screen."""
        await asyncio.sleep(PAUSE_SECONDS)
        await self._prefilling.finished(_FULL_PROMPT_SECONDS)
        anchor, shown = self._prompt_cache.lookup(place), self._typing_cache.lookup(place)
        self._prompt_cache.mark_prefilled(anchor, place)
        generator = Generator(self._engine, anchor, place, 0, self._builder.settings.block_lines, Priority.NEXT_KEY)
        start = shown.text if shown else ""
        if (attempt := await generator.attempt(start.partition("\n")[0])) and len(attempt.text) > len(start):
            self._typing_cache.store(generator, attempt)
            self._on_longer(place.location.uri)

    def _use_calibration(self, measured: Calibration) -> None:
        self._is_calibrated = bool(measured.tokens or self._engine.describe().remote)
        self._engine.set_calibration(measured)
        self._prompt_cache.is_standard |= measured.anchoring_hurts

    def _schedule_prefill(self, place: Place) -> None:
        """The user is here now. A prefill that is under way goes on, if typing has only added to its prompt."""
        self.follow_disk(place.location.file)
        self._place, anchor = place, self._anchor
        is_stale = anchor and not (self._builder.serves(anchor.plan, place) and anchor.leads_to(place))
        if is_stale or not self._prefilling.running:
            self._anchor = None
            self._prefilling.start(self._prefill_best_prompt())

    async def _prefill_best_prompt(self) -> None:
        while self._prompt_cache.is_provisional or self._situation() != self._prefilled_for:
            self._reranking.stop()
            situation, place = self._situation(), self._place
            found = await self._builder.find_gently(place)
            if self._place.location != place.location or abs(self._place.line - place.line) > 1:
                continue
            await self.fill_corpus(self._place, (each.file for excerpts in found.values() for each in excerpts))
            self._anchor = self._prompt_cache.improvement(self._place, found)
            await self._prefill(self._anchor)
            self._anchor, self._prefilled_for = None, situation
            if self._prompt_cache.budgets.reranks:
                self._reranking.start(self._rerank())

    async def _rerank(self) -> None:
        judge = Judge(self._engine, Priority.IDLE)
        found = await self._builder.rerank(self._place, self._prompt_cache.budgets.full, judge)
        await self._prefill(self._prompt_cache.full(self._place, found))

    async def _prefill(self, anchor: Anchor) -> None:
        place = None
        # Keys that came during one prefill are caught up with in the next.
        while place is not self._place:
            place = self._place
            await self._engine.prefill(anchor.prompt(anchor.typed(place)))
        self._prompt_cache.mark_prefilled(anchor, self._place)

    def _situation(self) -> object:
        """What the best prompt depends on: the line, the last name reached into, the other tabs and the index."""
        place = self._place
        reached = _REACHED_INTO.findall(place.before[-200:])[-1:]
        return place.location, place.line, reached, self._builder.tabs(place), self._indexer.index.revision

    def _likely_place(self, uri: str) -> Place | None:
        return self._indexer.workspace.likely_place(uri, self._prompt_cache.budgets.reach)
