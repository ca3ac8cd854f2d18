"""The way into suggestions, for the server, the commands and the benchmarks alike."""

from collections.abc import Callable
from functools import partial

from foretype.completion import policy
from foretype.completion.fitting import fit
from foretype.completion.generate import Generator, NotPrefilled
from foretype.completion.prefetch import Prefetcher
from foretype.completion.prompt_cache import Anchor, PromptCache
from foretype.completion.types import Candidate, Miss, Suggestion
from foretype.completion.typing_cache import TypingCache
from foretype.context.builder import ContextBuilder
from foretype.context.corpus import Corpus
from foretype.engine.interface import Engine, Priority
from foretype.prompt.budgets import Budgets
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.place import Place


class Completer:
    """Call `close` before the engine closes. The indexer can go on to serve the next engine's completer."""

    def __init__(
        self, indexer: Indexer, engine: Engine, settings: Settings, on_longer: Callable[[str], None] = lambda _: None
    ) -> None:
        """`on_longer` is given a document's URI when asking there again would get more lines."""
        model = engine.describe()
        self.engine, self.settings, self._workspace = engine, settings, indexer.workspace
        self._budgets = budgets = Budgets.of(model, settings)
        self._builder = ContextBuilder(indexer, settings, Format(model.vocabulary, settings.format))
        self._corpus = Corpus(engine, self._builder)
        self._prompt_cache = PromptCache(self._builder, budgets)
        self._typing_cache = TypingCache(self._builder)
        self.prefetcher = Prefetcher(
            engine, self._prompt_cache, self._typing_cache, self._corpus, self.suggest, on_longer
        )

    def close(self) -> None:
        self.prefetcher.stop()
        self._corpus.clear()

    def place(self, uri: str, position: Position) -> Place | None:
        return self._workspace.place(uri, position, self._budgets.reach)

    async def suggest(self, place: Place, priority: Priority = Priority.KEY, ghost: bool = False) -> Suggestion | Miss:
        """One key's whole path: typing cache, prompt, generate, fit, and show or not."""
        with self.prefetcher.making_way(priority):
            if place.is_inside_a_word:
                return Miss.INSIDE_A_WORD
            candidate: Candidate | Miss | None = self._typing_cache.lookup(place)
            if not candidate:
                anchor, max_prefill = self._prompt_cache.lookup(place), self._prompt_cache.max_prefill
                self._prompt_cache.mark_prefilled(anchor, place)
                self._corpus.follow(place)
                generator = self._generator(anchor, place, self.settings.confidence, priority)
                try:
                    candidate = await generator.likeliest(self._workspace.document(place.location.uri), max_prefill)
                except NotPrefilled:
                    self._prompt_cache.clear()
                    return await self.suggest(place, priority, ghost)
                self._typing_cache.store(generator, candidate)
        self.prefetcher.after_reply(place, candidate)
        if isinstance(candidate, Miss):
            return candidate
        return policy.decide(place, candidate, fit(candidate, place), ghost=ghost)

    async def alternatives(self, place: Place, most: int = 3, ghost: bool = False) -> list[Suggestion] | Miss:
        """For an explicit request, which waits for the full context and is never held back for low confidence.

        The likeliest comes first, and all differ in their first lines.
        """
        self.prefetcher.stop_guessing()
        await self.prefetcher.catch_up(place)
        anchor = self._prompt_cache.for_explicit_request(place, await self._builder.find_gently(place))
        self._prompt_cache.mark_prefilled(anchor, place)
        await self.prefetcher.fill_corpus(place)
        generator = self._generator(anchor, place, 0, Priority.KEY)
        found: dict[str, Suggestion] = {}
        misses, decide = [], partial(policy.decide, place, ghost=ghost, explicit=True)
        with self.prefetcher.making_way(Priority.KEY):
            async for candidate in generator.alternatives(policy.further_confidence(self.settings)):
                result = candidate if isinstance(candidate, Miss) else decide(candidate, fit(candidate, place))
                if not found:
                    self._typing_cache.store(generator, candidate if isinstance(result, Suggestion) else result)
                if isinstance(result, Miss):
                    misses.append(result)
                else:
                    found.setdefault(result.text.strip().partition("\n")[0], result)
                if most in (1, len(found)):
                    break
        return list(found.values()) or misses[0]

    def explain(self, place: Place) -> Anchor:
        """The prompt that an explicit request here would get."""
        return self._prompt_cache.for_explicit_request(place, self._builder.find(place))

    def _generator(self, anchor: Anchor, place: Place, confidence: float, priority: Priority) -> Generator:
        return Generator(self.engine, anchor, place, confidence, self.settings.block_lines, priority)
