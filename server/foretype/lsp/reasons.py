"""Why a request had no suggestion, in the user's words."""

from foretype.lsp.status import Status
from foretype.workspace.document import MAX_LINE_LENGTH, Document
from foretype.workspace.place import Place

TOO_SLOW = "Too slow: you had moved on before the model finished."
MODEL_STOPPED = "The model stopped."


def no_model(status: Status) -> str:
    return "The model is still loading." if status.state in ("downloading", "loading") else status.message


def no_place(document: Document | None) -> str:
    if document is None:
        return "This file is excluded."
    return f"This line is binary, over {MAX_LINE_LENGTH:,} characters long, or past the end of the text."


def no_text(place: Place, *, explicit: bool) -> str:
    if explicit:
        return "The model wrote nothing new that fits the text after the cursor."
    if place.is_inside_a_word:
        return "The cursor is inside a word, or directly before one."
    return "Low confidence: the model had nothing likely to add here."
