"""Typing through: the last candidate answers for as long as the keys follow it, and the model is not asked."""

from dataclasses import replace

from foretype.completion.fitting import is_closers
from foretype.completion.generate import Generator
from foretype.completion.types import Candidate, Miss
from foretype.context.builder import ContextBuilder
from foretype.engine.interface import Priority
from foretype.workspace.place import Place


class TypingCache:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self._last: tuple[Generator, Candidate] | None = None

    def store(self, generator: Generator, candidate: Candidate | Miss) -> None:
        self._last = (generator, candidate) if isinstance(candidate, Candidate) else None

    def lookup(self, place: Place) -> Candidate | None:
        """What is left of the last candidate. None once anything but typing its start has happened to the text."""
        if not self._last:
            return None
        generator, candidate = self._last
        made_at, plan = generator.place, generator.anchor.plan
        same_rest = place.after == made_at.after or (is_closers(place.after) and is_closers(made_at.after))
        if candidate.dedents or not same_rest or place.below != made_at.below:
            return None
        then, now = plan.text_above(made_at), plan.text_above(place)
        if not now.startswith(then) or not (then + candidate.text).startswith(now):
            return None
        text = candidate.text[len(now) - len(then) :]
        return replace(candidate, text=text) if text.strip() and self._builder.serves(plan, place) else None

    async def lengthen(self, confidence: float) -> bool:
        """Add the lines that follow the last candidate, in the background. True if there are any."""
        if not self._last:
            return False
        generator, candidate = self._last
        longer = await replace(generator, priority=Priority.NEXT_KEY).lengthened(candidate, confidence)
        self._last = generator, replace(longer, goes_on=False)
        return longer.text != candidate.text
