"""What passes between the steps of a request, and what comes out of it."""

from dataclasses import dataclass
from enum import Enum

from foretype.workspace.document import Position
from foretype.workspace.place import Place


@dataclass(frozen=True)
class Candidate:
    """The model's text for a place, before it is fitted to the buffer."""

    text: str
    # Of all that the model wrote, so it is a lower bound for text that has since been trimmed or typed through.
    probability: float
    # The model ended the text here, so it means what is after the cursor to follow.
    leads_into_rest: bool = False
    # The indentation before the cursor is too deep for this text.
    dedents: bool = False
    # The text is a whole line, and the model would go on to another.
    goes_on: bool = False
    # The model was too unsure to finish the line.
    is_cut: bool = False
    # A whole block that was written in a pause, however unsure the model was.
    is_attempt: bool = False
    # Other ways to begin, for alternatives.
    forks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """A piece of a suggestion. Once it is accepted, `tail` stands after the cursor, in place of what is overwritten."""

    text: str
    tail: str


@dataclass(frozen=True)
class Suggestion:
    """An edit to one revision of a document. Columns are in the editor's units, and line breaks in `text` are `\\n`."""

    uri: str
    revision: int
    start: Position
    end: Position
    text: str
    probability: float
    # For accepting only part of the text. Empty if what is after the cursor is then right as it is.
    steps: tuple[Step, ...] = ()

    def line_at(self, place: Place) -> str:
        """The cursor's line after accepting, with any lines that are added."""
        erased, overwritten = place.text_between(self.start, self.end)
        return place.before.removesuffix(erased) + self.text + place.after.removeprefix(overwritten)


class Miss(Enum):
    """Why there is no suggestion, in the user's words."""

    INSIDE_A_WORD = "The cursor is inside a word, or directly before one."
    UNSURE = "Low confidence: the model had nothing likely to add here."
    FINISHED = "The model takes the line to be finished."
    ENDLESS = "The model ran on without end."
    COPY = "The model copied the next line."
    REPEAT = "The model would repeat a line for the third time."
    MISPLACED = "The model put an `else` or a closer too deep."
    MISFIT = "The model wrote nothing new that fits the text after the cursor."
    TOO_FAR_LEFT = "The suggestion belongs further left than the cursor, which ghost text cannot show."
