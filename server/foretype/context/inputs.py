"""What every source is given, and what a source of excerpts is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from foretype.engine.interface import Prompt
from foretype.prompt.formats import Format
from foretype.prompt.wishes import Section, Wish
from foretype.workspace.excerpt import Excerpt
from foretype.workspace.place import Place

# Each source's excerpts, the best first.
Found = dict[str, list[Excerpt]]


@dataclass(frozen=True)
class PromptInputs:
    place: Place
    format: Format
    budget: int

    def count(self, parts: Prompt) -> int:
        return self.format.vocabulary.count(parts)

    def wish(self, label: str, parts: Prompt, priority: float, section: Section, order: int = 0) -> Wish:
        return Wish(section.name.lower(), label, parts, self.count(parts), float(priority), (section, order))


class Source(Protocol):
    # A key does not wait for a slow source to prepare.
    is_slow: bool = False

    def prepare(self, place: Place) -> Iterator[None]:
        """Do the slow work, about a millisecond a step. It is safe to stop after any step."""
        return iter(())

    def excerpts(self, place: Place) -> Iterable[Excerpt]:
        """The best first, from what has been prepared."""
