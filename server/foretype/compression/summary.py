"""For a request without a query: the outline, and a topic to rank the rest by."""

import re
from collections import Counter
from collections.abc import Sequence

from foretype.compression.listing import Listing
from foretype.compression.selection import Selection
from foretype.syntax.statements import Statement

_TOPIC_WORDS = 10
_WORD = re.compile(r"[^\W\d]\w{2,}")
# A docstring or a comment that describes the file, and is not its licence or its `#!` line.
_DESCRIPTION = re.compile(r"""(?is)\s*(\#(?!\w|!)|//|/\*|--|r?"{3}|r?'{3})(?!.*(copyright|licen[cs]e))""")


def keep_outline(listings: Sequence[Listing], selection: Selection) -> str:
    """Keep the files' descriptions, then signatures, and return the topic: the chief names, or else words."""
    room = selection.room
    uses = Counter(word for listing in listings for word in _WORD.findall("\n".join(listing.lines)))
    for listing in listings:
        for statement in listing.whole.inner[:3]:
            if _DESCRIPTION.match(listing.text(statement.own_rows)):
                selection.offer(listing, statement.own_rows, "outline", leaving=room * 3 / 4)

    def prominence(definition: tuple[Listing, Statement]) -> tuple[bool, int, int]:
        listing, statement = definition
        return statement.name.startswith("_"), len(list(listing.around(statement))), -uses[statement.name]

    definitions = [(listing, each) for listing in listings for each in listing.whole.walk() if each.defines]
    definitions.sort(key=prominence)
    for listing, statement in definitions:
        selection.offer(listing, statement.own_rows, "outline", leaving=room / 3)
    names = list(dict.fromkeys(statement.name for _, statement in definitions if statement.name))
    return ", ".join(names[:_TOPIC_WORDS] or dict(uses.most_common(_TOPIC_WORDS)))
