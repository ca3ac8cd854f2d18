"""The method for one text, as the editor needs it."""

from asyncio import to_thread
from typing import NamedTuple

from foretype.compression.chunks import split
from foretype.compression.judge import Judge
from foretype.compression.listing import Listing
from foretype.compression.method import select
from foretype.compression.selection import Count, Selection
from foretype.compression.shortlist import shortlist
from foretype.syntax.languages import Language


class Shrunk(NamedTuple):
    # With placeholders.
    text: str
    rows: list[int]


async def shrink(text: str, language: Language, query: str, budget: int, count: Count, judge: Judge) -> Shrunk:
    """At most `budget` tokens of the text, placeholders included. Empty if nothing fits."""
    if count(text) <= budget:
        return Shrunk(text, list(range(text.count("\n"))))
    listing = await to_thread(Listing, text, language)
    selection = Selection([listing], budget, count)
    candidates = await to_thread(shortlist, split(listing), query, count(query), selection)
    await select(candidates, query, selection, judge)
    return Shrunk(selection.text(), sorted(selection.kept[listing]))
