"""The model's text for a place, before and after it is fitted to the buffer."""

from dataclasses import dataclass

from foretype.workspace.place import Place


@dataclass(frozen=True)
class Draft:
    text: str
    # The model ended the text here, so it means what is after the cursor to follow.
    leads_into_rest: bool = False
    # The indentation before the cursor is too deep for this text.
    dedents: bool = False
    # It is a whole line, and the model would go on to another.
    goes_on: bool = False
    # The model was too unsure to finish the line.
    cut: bool = False
    forks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """A piece of a suggestion. Once it is accepted, `tail` stands after the cursor, in place of what is overwritten."""

    text: str
    tail: str


@dataclass(frozen=True)
class Suggestion:
    """An edit within the cursor's line. Line breaks in `text` are `\\n`."""

    text: str
    # What it replaces, directly before and after the cursor.
    erases: str = ""
    overwrites: str = ""
    # For accepting only part of it. Empty if what is after the cursor is then right as it is.
    steps: tuple[Step, ...] = ()

    def line_at(self, place: Place) -> str:
        """The cursor's line after accepting, with any lines that are added."""
        return place.before.removesuffix(self.erases) + self.text + place.after.removeprefix(self.overwrites)
