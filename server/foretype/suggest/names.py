"""Finishes a half-typed name from the file itself, where the model is in doubt."""

import re

from foretype.workspace.document import Document
from foretype.workspace.place import Place
from foretype.workspace.privacy import PLACEHOLDER

_LINES, _CHARACTERS = 1000, 24_000
_SHORTEST_START = 2


def rest_of_name(place: Place, document: Document) -> str:
    """Empty unless exactly one name in the file begins with the word before the cursor."""
    if len(word := place.word) < _SHORTEST_START or word[0].isdigit():
        return ""
    above = document.above(place.line, _LINES, _CHARACTERS)
    below = document.below(place.line, _LINES, _CHARACTERS)
    text = "\n".join((*above, place.before.removesuffix(word), *below)).replace(PLACEHOLDER, " ")
    # A pattern that starts with a literal is found many times faster than one that starts with `\b`.
    rests = set(re.findall(rf"{word}(?<!\w{word})(\w*)", text))
    return rests.pop() if len(rests) == 1 else ""
