"""Wishes: pieces of text that ask for a place in the prompt, and which of them the budget grants."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from operator import attrgetter

from foretype.engine.interface import Prompt
from foretype.workspace.excerpt import Excerpt


class Section(IntEnum):
    """The parts of a prompt, in document order."""

    LANGUAGE = auto()
    PATH = auto()
    SNIPPET = auto()
    CELL = auto()
    ABOVE = auto()
    BELOW = auto()


class Priority(IntEnum):
    """The lowest is dropped first. A source ranks its own wishes by fractions above these."""

    WEAK_SNIPPET = 1
    FAR_ABOVE = 2
    LANGUAGE = 3
    SNIPPET = 4
    BELOW = 5
    PATH = 6
    NEAR_ABOVE = 7
    CURSOR_LINE = 8


@dataclass(frozen=True)
class Wish:
    source: str
    label: str
    parts: Prompt
    tokens: int
    priority: float
    # A section, and the order within it. For the file's own text, the order is the line number.
    position: tuple[Section, int]
    # What the wish shows: rows of the cursor's file, or else an excerpt from elsewhere, which can change.
    rows: range = range(0)
    excerpt: Excerpt | None = None

    @property
    def section(self) -> Section:
        return self.position[0]


def grant(wishes: Iterable[Wish], budget: int) -> list[Wish]:
    """Drop the lowest priorities until the rest fit, and return those in document order."""
    kept = sorted(wishes, key=attrgetter("priority"), reverse=True)
    spent = sum(wish.tokens for wish in kept)
    while kept and spent > budget:
        spent -= kept.pop().tokens
    return sorted(kept, key=attrgetter("position"))
