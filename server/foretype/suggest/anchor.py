"""A prompt frozen shortly before the cursor. What is typed only appends to it, so the model's cache holds."""

from dataclasses import dataclass
from enum import Enum, auto

from foretype.engine.interface import Prompt
from foretype.prompt.formats import Format
from foretype.suggest.fitting import is_closers
from foretype.suggest.selection import Selection
from foretype.workspace.place import Place

# Fill-in-the-middle models saw short middles in training, and the engine's window has room for this much.
_MOST_TYPED = 500


class At(Enum):
    """Where to freeze. The further back, the more can be deleted without reading the suffix again."""

    LINE_START = auto()
    LAST_PIECE = auto()
    CURSOR = auto()


@dataclass(frozen=True)
class Anchor:
    selection: Selection
    format: Format
    above: str
    below: str
    frozen: Prompt

    def typed(self, place: Place) -> str:
        """The text from the anchor to the cursor."""
        return self.selection.text_above(place)[len(self.above) :]

    def prompt(self, typed: str) -> Prompt:
        return (*self.frozen, typed)

    def leads_to(self, place: Place) -> bool:
        """Whether the text that it froze is still there."""
        above = self.selection.text_above(place)
        return above.startswith(self.above) and _suffix(self.selection, self.format, place) == self.below

    def holds(self, place: Place) -> bool:
        """Whether it also ends between two pieces, not far from the cursor."""
        typed = self.format.vocabulary.boundary(self.selection.text_above(place)) - len(self.above)
        return 0 <= typed <= _MOST_TYPED and self.leads_to(place)


def drop_anchor(selection: Selection, format: Format, place: Place, at: At) -> Anchor:
    text = selection.text_above(place)
    if at is not At.CURSOR:
        whole_line = at is At.LINE_START and len(place.before) < _MOST_TYPED // 2
        # Indentation always follows the anchor, so that the model can be asked for less of it.
        end = text.rfind("\n") + 1 if whole_line or not place.before.strip() else len(text)
        text = text[: format.vocabulary.boundary(text[:end])]
    below = _suffix(selection, format, place)
    return Anchor(selection, format, text, below, format.prompt(place, selection.context, text, below))


def _suffix(selection: Selection, format: Format, place: Place) -> str:
    if not format.reads_below:
        return ""
    # Each bracket that the editor closes would change the suffix, so closers are matched against the result.
    rest = "" if is_closers(place.after) else place.after
    return "".join(f"{line}\n" for line in (rest, *place.below[: selection.lines_below]))
