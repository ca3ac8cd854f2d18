"""Cuts text that the model did not finish back to something worth accepting."""

import re

from foretype.syntax.brackets import balance
from foretype.workspace.place import Place

# Reading and accepting a suggestion costs about three keys.
_SHORTEST = 4


def trim(text: str, place: Place, doubted: str = "") -> str:
    """End `text` at a word's end, with no bracket or quote of its own left open. `doubted` was to come next."""
    if re.match(r"\w", doubted):
        text = re.sub(r"\w+$", "", text)
    if opened := balance(text, place.language, after=place.before).opened:
        text = text[: opened[0].offset]
    text = re.sub(r"""[^\w)\]}"'`]+$""", "", text)
    return text if len(text.strip()) >= _SHORTEST else ""
