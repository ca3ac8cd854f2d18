"""What every source is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from foretype.engine.interface import Prompt
from foretype.prompt.counting import TokenCounter
from foretype.prompt.formats import Format
from foretype.prompt.wishes import Section, Wish
from foretype.workspace.document import Document
from foretype.workspace.place import Place


@dataclass(frozen=True)
class Scene:
    place: Place
    neighbours: Sequence[Document]
    format: Format
    count: TokenCounter
    budget: int

    def wish(self, label: str, parts: Prompt, priority: float, section: Section, order: int = 0) -> Wish:
        return Wish(label, parts, self.count(parts), float(priority), (section, order))
